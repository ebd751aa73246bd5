// Package logging makes the log of every process.
package logging

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"strings"
	"sync"

	"github.com/pendra/pendra/internal/requestid"
	"github.com/pendra/pendra/internal/token"
)

// Format is how a line is written.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// UnmarshalText reads a format in any letter case.
func (f *Format) UnmarshalText(text []byte) error {
	if *f = Format(strings.ToLower(strings.TrimSpace(string(text)))); *f != Text && *f != JSON {
		return fmt.Errorf("the log's format is text or json, not %q", text)
	}
	return nil
}

// Options are the operator's choices.
type Options struct {
	LogLevel  slog.Level `env:"PENDRA_LOG_LEVEL" default:"info" help:"debug, info, warn or error."`
	LogFormat Format     `env:"PENDRA_LOG_FORMAT" default:"text" help:"text, or json for a log collector."`
}

// Flags gives the options to a child process.
func (o Options) Flags() []string {
	return []string{"--log-level=" + o.LogLevel.String(), "--log-format=" + string(o.LogFormat)}
}

// New makes a logger. A line that is logged with a request's context names the request.
func (o Options) New(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: o.LogLevel, ReplaceAttr: scrub}
	if o.LogFormat == JSON {
		return slog.New(traced{slog.NewJSONHandler(out, options)})
	}
	return slog.New(traced{slog.NewTextHandler(out, options)})
}

type traced struct{ slog.Handler }

func (t traced) Handle(ctx context.Context, record slog.Record) error {
	if id := requestid.From(ctx); id != "" {
		record.AddAttrs(slog.String("request", id))
	}
	return t.Handler.Handle(ctx, record)
}

func (t traced) WithAttrs(attrs []slog.Attr) slog.Handler { return traced{t.Handler.WithAttrs(attrs)} }
func (t traced) WithGroup(name string) slog.Handler       { return traced{t.Handler.WithGroup(name)} }

// Compiled on first use, since most processes never log an error.
var (
	address = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b([a-z][a-z0-9+]*://)(?:[^\s"/?#]*@)?([^\s"/?#]*)[^\s"]*`)
	})
	key = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(token.KeyPrefix + `[\w-]{24,}`) })
)

// scrub cuts each address in an error down to its host. Libraries quote addresses whole,
// and a bot's, a webhook's or a private feed's holds its secret.
func scrub(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		attr.Value = slog.StringValue(key().ReplaceAllString(address().ReplaceAllString(err.Error(), "$1$2"), token.KeyPrefix+"…"))
	}
	return attr
}
