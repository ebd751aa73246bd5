package gateway

import (
	"context"
	"encoding/hex"
	"fmt"
	"log/slog"
	"time"
	"uuid"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc/metadata"

	"github.com/pendra/pendra/gateway/store"
	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/requestid"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/ticket"
	"github.com/pendra/pendra/internal/token"
)

const (
	callTimeout = 10 * time.Second
	// outsideCallTimeout stays under the minute for which clients wait by default.
	outsideCallTimeout = 55 * time.Second

	idempotencyKeyName   = "pendra/idempotencyKey"
	maxIdempotencyKeyLen = 256
)

// call serves tools/call for any tool in the catalogue. A refusal is a result, not an error.
func (g *gateway) call(ctx context.Context, tool *contract.Tool, request *mcp.CallToolRequest) *toolResult {
	conn := connectionOf(ctx)
	began := time.Now()
	body, err := g.forward(ctx, conn, tool, request.Params)
	metrics.TimeTool(tool.Name, time.Since(began))
	refused := service.Conclude(ctx, g.log, slog.String("tool", tool.Name), err, database.Explain)
	if refused != nil {
		if body = refusalJSON(refused); refused.Code == refusal.Forbidden {
			g.log.WarnContext(ctx, "call refused", "tool", tool.Name, "role", role.Name(conn.role), "credential", conn.credential.ID)
		}
	}
	// A write that succeeded has committed its own audit row, and a flood gets one row a second.
	wrote, flood := refused == nil && tool.Writes(), refused != nil && refused.Code == refusal.RateLimited
	if !wrote && (!flood || g.limits.worthLogging(conn.credential.ID)) {
		g.audit.add(ctx, auditRow(&conn.credential, role.Name(conn.role), tool.Name, refused))
	}
	return newToolResult(request, body, refused != nil)
}

func (g *gateway) forward(ctx context.Context, conn *connection, tool *contract.Tool, params *mcp.CallToolParamsRaw) ([]byte, error) {
	if err := g.permit(conn, tool); err != nil {
		return nil, err
	}
	request, err := tool.ReadArguments(params.Arguments)
	if err != nil {
		return nil, err
	}
	key, err := idempotencyKey(params.Meta)
	if err != nil {
		return nil, err
	}

	timeout := callTimeout
	if tool.GoesOutside() {
		timeout = outsideCallTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	held := conn.credential
	// The chain's proposals show their run instead of the mark, and a draft's step sets it by itself.
	if tool.ReadsInternet() && held.RunID == nil {
		if err := g.db.RecordInternetRead(ctx, store.RecordInternetReadParams{MemberID: held.MemberID, TeamID: held.TeamID}); err != nil {
			return nil, unrecorded(err)
		}
	}
	response := tool.Response.New().Interface()
	outgoing := metadata.AppendToOutgoingContext(ctx, ticket.Header, conn.ticket, ticket.KeyHeader, key, requestid.Key, requestid.From(ctx))
	if err := g.services[conn.role].Invoke(outgoing, tool.Method, request, response); err != nil {
		return nil, err
	}
	for _, opened := range tool.Opened(response) {
		id, err := uuid.Parse(opened)
		if err != nil {
			return nil, err
		}
		if err := g.db.RecordOpened(ctx, store.RecordOpenedParams{ContextID: conn.context(), RecordID: id, TeamID: held.TeamID}); err != nil {
			return nil, unrecorded(err)
		}
	}
	return tool.WriteResult(response)
}

// unrecorded refuses a read of which the reviewer could not be told.
func unrecorded(cause error) error {
	return fmt.Errorf("%w (%v)", refusal.New(refusal.Unavailable, "", "The read could not be recorded, so it is withheld. Try again in a moment."), cause.Error())
}

func (g *gateway) permit(conn *connection, tool *contract.Tool) error {
	if wait := g.limits.take(conn.credential.ID); wait > 0 {
		return refusal.New(refusal.RateLimited, "", "This key may make %g calls a second. Wait %s, then repeat the call.", g.settings.RateLimit, wait)
	}
	switch {
	case !tool.Allows(conn.role):
		return refusal.New(refusal.Forbidden, "", "%s cannot call %s, which belongs to: %s. Use the tools of this connection.",
			role.Name(conn.role), tool.Name, refusal.Listing(role.Names(tool.Roles)))
	case !conn.includes(tool.Name):
		return refusal.New(refusal.Forbidden, "", "This credential does not include %s.", tool.Name)
	default:
		return nil
	}
}

// idempotencyKey gives a digest, since the client's key may hold what a header cannot.
func idempotencyKey(meta mcp.Meta) (string, error) {
	given := meta[idempotencyKeyName]
	if given == nil || given == "" {
		return "", nil
	}
	key, ok := given.(string)
	if !ok || len(key) > maxIdempotencyKeyLen {
		return "", refusal.New(refusal.InvalidParameter, "_meta", "_meta[%q] must be a string of at most %d bytes.", idempotencyKeyName, maxIdempotencyKeyLen)
	}
	return hex.EncodeToString(token.Hash(key)), nil
}
