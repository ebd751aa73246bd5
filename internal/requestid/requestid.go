// Package requestid names one request in every service that works on it.
package requestid

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"net/http"
	"strings"
)

// Header carries the id in an HTTP answer, and Key between services.
const (
	Header = "X-Request-Id"
	Key    = "pendra-request"
)

const size = 8

type contextKey struct{}

// Begin gives ctx a new id.
func Begin(ctx context.Context) context.Context {
	var raw [size]byte
	binary.LittleEndian.PutUint64(raw[:], rand.Uint64())
	return context.WithValue(ctx, contextKey{}, hex.EncodeToString(raw[:]))
}

// Continue gives ctx the id that another service sent. What is not an id is replaced, so no caller's text reaches a log.
func Continue(ctx context.Context, sent string) context.Context {
	if len(sent) != 2*size || strings.Trim(sent, "0123456789abcdef") != "" {
		return Begin(ctx)
	}
	return context.WithValue(ctx, contextKey{}, sent)
}

// From is empty outside a request.
func From(ctx context.Context) string {
	id, _ := ctx.Value(contextKey{}).(string)
	return id
}

// Assign gives each request a new id, whatever its client sent, and returns it in Header.
func Assign(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := Begin(r.Context())
		w.Header()[Header] = []string{From(ctx)}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}
