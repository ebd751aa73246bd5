package service

import (
	"context"
	"errors"
	"log/slog"

	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/requestid"
)

// Conclude counts and logs the end of a request, and gives the refusal to send if err is not nil.
// call names a tool, method or route, never its arguments. A foreseen refusal's message stays out of the log, since it may quote them.
func Conclude(ctx context.Context, log *slog.Logger, call slog.Attr, err error, explain Explain) (refused *refusal.Error) {
	if err != nil {
		refused = explain(err)
	}
	switch {
	case refused != nil && refused.Code == refusal.Unavailable && errors.Is(ctx.Err(), context.Canceled):
		return refused // The caller has gone, which is no fault.
	case refused != nil && (refused.Code == refusal.Internal || refused.Code == refusal.Unavailable):
		log.LogAttrs(ctx, slog.LevelError, "call failed", call, slog.Any("error", err))
		refused = refused.Of(requestid.From(ctx))
	default:
		log.LogAttrs(ctx, slog.LevelDebug, "call answered", call, slog.String("outcome", metrics.Outcome(refused)))
	}
	metrics.CountRequest(refused)
	return refused
}
