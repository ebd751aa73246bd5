package pgcluster

import (
	"bytes"
	"context"
	"log/slog"
	"regexp"
	"strings"
)

// logLine matches the first line of a message: the SQLSTATE from log_line_prefix, the severity and the text.
var logLine = regexp.MustCompile(`^([0-9A-Z]{5}) ([A-Z]+[1-5]?): +(.*)`)

// serverLog is the server's stderr. PostgreSQL ranks its routine messages above its warnings, so they are sorted here.
type serverLog struct {
	log     *slog.Logger
	partial []byte
}

func (l *serverLog) Write(p []byte) (int, error) {
	l.partial = append(l.partial, p...)
	for {
		line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		l.forward(string(line))
		l.partial = rest
	}
}

func (l *serverLog) forward(line string) {
	if line == "" || line[0] == '\t' { // continues a message, perhaps a statement
		return
	}
	match := logLine.FindStringSubmatch(line)
	if match == nil {
		l.log.Warn("postgres: " + line)
		return
	}
	code, severity, text := match[1], match[2], match[3]
	if severity == "STATEMENT" { // no setting keeps a PANIC from quoting it
		return
	}
	l.log.Log(context.Background(), levelOf(code, severity, text), "postgres: "+text, "sqlstate", code)
}

func levelOf(code, severity, text string) slog.Level {
	const success, shuttingDown, startingUp, connectionClass = "00000", "57P01", "57P03", "08"
	switch {
	case severity == "PANIC":
		return slog.LevelError
	case severity == "LOG" && code == success && !strings.Contains(text, "terminated by signal"),
		code == shuttingDown, code == startingUp, strings.HasPrefix(code, connectionClass):
		return slog.LevelDebug
	}
	return slog.LevelWarn
}
