//go:build postgres

package backups

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestOntoANewerPostgreSQL(t *testing.T) {
	older, newer := os.Getenv("OLDER_POSTGRES"), os.Getenv("NEWER_POSTGRES")
	if older == "" || newer == "" {
		t.Fatal("OLDER_POSTGRES and NEWER_POSTGRES must name the bin folders of two major versions")
	}
	t.Setenv("PENDRA_POSTGRES_BIN", older)
	f := newFilled(t)
	major := func() int {
		version, err := strconv.Atoi(strings.TrimSpace(string(contentOf(t, filepath.Join(f.data(), "postgres/data/PG_VERSION")))))
		must(t, err)
		return version
	}
	first := major()
	f.stop()
	before := filesOf(t, f.data())
	says(t, refused(t, f.data(), []string{"PENDRA_POSTGRES_BIN=" + newer}, "up"), "needs PostgreSQL "+strconv.Itoa(first), "pendra backup --move")
	same(t, "the folder", filesOf(t, f.data()), before)

	checkSameAfterAMove(t, f, func() { t.Setenv("PENDRA_POSTGRES_BIN", newer) })
	if major() <= first {
		t.Errorf("it went from PostgreSQL %d to %d", first, major())
	}
}
