package logging_test

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/logging"
	"github.com/pendra/pendra/internal/requestid"
	"github.com/pendra/pendra/internal/token"
)

func TestAnErrorLosesItsSecretsAndKeepsItsCause(t *testing.T) {
	for want, err := range map[string]error{
		`Post "https://api.telegram.org": EOF`:  &url.Error{Op: "Post", URL: "https://api.telegram.org/bot1:SECRET/getMe", Err: errors.New("EOF")},
		"read HTTP://feeds.example:8080 failed": errors.New("read HTTP://me:SE@CRET@feeds.example:8080?token=SECRET failed"),
		"open postgres://db":                    errors.New("open postgres://pendra:SECRET@db/pendra"),
		"sent pendra_… as pendra_queue":         errors.New("sent " + token.KeyPrefix + token.New() + " as pendra_queue"),
	} {
		var out strings.Builder
		logging.Options{LogFormat: logging.JSON}.New(&out).Error("failed", "error", err)
		var line struct{ Error string }
		if err := json.Unmarshal([]byte(out.String()), &line); err != nil || line.Error != want {
			t.Errorf("logged %s (%v), want %q", &out, err, want)
		}
	}
}

func TestALineNamesOnlyARealRequestID(t *testing.T) {
	for sent, kept := range map[string]bool{"0123456789abcdef": true, "0123 my draft ef": false, "abc": false} {
		var out strings.Builder
		ctx := requestid.Continue(t.Context(), sent)
		logging.Options{LogLevel: slog.LevelInfo}.New(&out).With("service", "writer").InfoContext(ctx, "served")
		if id := requestid.From(ctx); (id == sent) != kept || len(id) != 16 || !strings.HasSuffix(out.String(), "service=writer request="+id+"\n") {
			t.Errorf("for %q, logged %s", sent, &out)
		}
	}
}
