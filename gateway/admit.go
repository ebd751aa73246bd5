package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
)

const (
	keyHeader     = "X-Pendra-Mcp-Key"
	roleHeader    = "X-Pendra-Agent"
	accountHeader = "X-Pendra-Account"
)

type connectionKey struct{}

func connectionOf(ctx context.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// admit lets a request through only as one role of a credential that works.
func (g *gateway) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refused := g.checkAddress(r); refused != nil {
			writeRefusal(w, http.StatusForbidden, refused)
			return
		}
		conn, err := g.door.open(r.Context(), presented{
			key:     presentedKey(r.Header),
			role:    strings.TrimSpace(r.Header.Get(roleHeader)),
			account: strings.ToLower(strings.TrimSpace(r.Header.Get(accountHeader))),
		})
		if err != nil {
			g.turnAway(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), connectionKey{}, conn)))
	})
}

// checkAddress keeps web pages from using the gateway, by DNS rebinding or from another origin.
func (g *gateway) checkAddress(r *http.Request) *refusal.Error {
	if !service.KnownHost(r.Host, g.settings.MCPURL) {
		return refusal.New(refusal.Forbidden, "Host", "This gateway does not answer to the name %.100q. The operator sets its public address in PENDRA_MCP_URL.", r.Host)
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		from, err := url.Parse(origin)
		if err != nil || from.Host != r.Host && !strings.HasPrefix(g.settings.MCPURL, origin+"/") {
			return refusal.New(refusal.Forbidden, "Origin", "Web pages of another origin cannot call this gateway.")
		}
	}
	return nil
}

func presentedKey(header http.Header) string {
	if key := strings.TrimSpace(header.Get(keyHeader)); key != "" {
		return key
	}
	scheme, key, _ := strings.Cut(strings.TrimSpace(header.Get("Authorization")), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(key)
}

func (g *gateway) turnAway(w http.ResponseWriter, r *http.Request, err error) {
	denied, ok := errors.AsType[*denial](err)
	if !ok {
		w.Header().Set("Retry-After", "1")
		writeRefusal(w, http.StatusServiceUnavailable, service.Conclude(r.Context(), g.log, slog.String("route", r.Pattern), err, database.Explain))
		return
	}
	if denied.holder != nil && g.limits.worthLogging(denied.holder.ID) {
		g.audit.add(r.Context(), auditRow(denied.holder, "", "connect", denied.refusal))
	}
	if denied.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", g.challenge(r))
	}
	writeRefusal(w, denied.status, denied.refusal)
}

func writeRefusal(w http.ResponseWriter, status int, refused *refusal.Error) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(refusalJSON(refused))
}

func refusalJSON(refused *refusal.Error) []byte {
	body, _ := json.Marshal(struct { // Strings and a bool always encode.
		Status    string `json:"status"`
		Code      string `json:"code"`
		Field     string `json:"field"`
		Message   string `json:"message"`
		Retryable bool   `json:"retryable"`
	}{"error", refusal.Name(refused.Code), refused.Field, strings.TrimSpace(refused.Message), refused.Retryable})
	return body
}
