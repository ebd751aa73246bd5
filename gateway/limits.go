package gateway

import (
	"bytes"
	"encoding/json/jsontext"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/throttle"
)

const (
	maxBatch = 20
	// firstWithoutBatches is the revision of MCP from which the SDK refuses every batch itself.
	firstWithoutBatches = "2025-06-18"
)

// throttled bounds what no key's rate limit counts: wrong keys, lists, uploads and the guide.
func (g *gateway) throttled(next http.Handler) http.Handler {
	refused := refusal.New(refusal.RateLimited, "", "One address may send %d requests a second. Wait a second, then repeat the call.", throttle.PerSecond(g.settings.RateLimit))
	return throttle.ByAddress(next, g.settings.RateLimit, func(w http.ResponseWriter, _ *http.Request) {
		writeRefusal(w, http.StatusTooManyRequests, refused)
	}, "/guide")
}

// limitBatches keeps one request from asking for the list of tools 80,000 times. Any other fault is the SDK's to name.
func limitBatches(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") < firstWithoutBatches {
			var read bytes.Buffer
			if isLongBatch(io.TeeReader(io.LimitReader(r.Body, mcp.DefaultMaxRequestBodyBytes), &read)) {
				writeRefusal(w, http.StatusRequestEntityTooLarge, refusal.New(refusal.TooLong, "", "A batch can have %d messages. Send them in several requests.", maxBatch))
				return
			}
			r.Body = io.NopCloser(io.MultiReader(&read, r.Body))
		}
		next.ServeHTTP(w, r)
	})
}

func isLongBatch(body io.Reader) bool {
	decoder := jsontext.NewDecoder(body, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '[' {
		return false
	}
	for range maxBatch {
		if decoder.SkipValue() != nil {
			return false
		}
	}
	next := decoder.PeekKind()
	return next != ']' && next != 0
}
