package pgcluster

import (
	"bytes"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTheLogHasTroubleButNoStatements(t *testing.T) {
	const stderr = `00000 LOG:  routine
57P03 FATAL:  routine while starting
01000 WARNING:  wraparound
00000 LOG:  server process was terminated by signal 9
53100 PANIC:  disk full
53100 STATEMENT:  INSERT confidential
	VALUES (confidential)
postgres: a library is missing
`
	var log bytes.Buffer
	_, err := io.Copy(&serverLog{log: slog.New(slog.NewTextHandler(&log, nil))}, iotest.OneByteReader(strings.NewReader(stderr)))
	must(t, err)

	wantMention(t, &log, `WARN msg="postgres: wraparound"`, "signal 9", `ERROR msg="postgres: disk full"`, "a library is missing")
	if got := log.String(); strings.Contains(got, "routine") || strings.Contains(got, "confidential") {
		t.Errorf("logged too much:\n%s", got)
	}
}
