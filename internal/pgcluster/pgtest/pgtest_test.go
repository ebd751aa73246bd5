package pgtest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestStartGivesAServerThatStopRemoves(t *testing.T) {
	url, stop, err := Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if _, err := conn.Exec(t.Context(), "CREATE ROLE tester"); err != nil {
		t.Fatal(err)
	}

	stop()
	if conn.Ping(t.Context()) == nil {
		t.Error("the server still answers")
	}
	if _, err := os.Stat(filepath.Dir(conn.Config().Host)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("its folder is still there: %v", err)
	}
}
