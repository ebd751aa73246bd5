package service

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/requestid"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/ticket"
)

// Explain finds the refusal in a handler's error.
type Explain func(error) *refusal.Error

// RoleGuard admits valid requests from holders of one role's tickets. It repeats
// the gateway's checks, so that reaching a socket or a subject is not enough.
func (e Env) RoleGuard(served role.Role, explain Explain) (grpc.UnaryServerInterceptor, error) {
	checker, err := ticket.NewChecker(e.Secrets.TicketChecker)
	if err != nil {
		return nil, err
	}
	return e.guard(explain, func(ctx context.Context, method string) (context.Context, error) {
		held, err := checker.Check(header(ctx, ticket.Header))
		if err != nil {
			return nil, refusal.New(refusal.Forbidden, "", "Refused: %v.", err)
		}
		if tool := contract.AtMethod(method); held.Role != served || tool != nil && !tool.Allows(served) {
			return nil, refusal.New(refusal.Forbidden, "", "A %s ticket is not good for %s here.", role.Name(held.Role), method)
		}
		return ticket.WithCaller(ctx, ticket.Caller{Ticket: held, IdempotencyKey: header(ctx, ticket.KeyHeader)}), nil
	}), nil
}

// AskerGuard admits valid requests with no ticket. It is for NATS, where the subject says which service asked.
func (e Env) AskerGuard(explain Explain) grpc.UnaryServerInterceptor {
	return e.guard(explain, func(ctx context.Context, _ string) (context.Context, error) { return ctx, nil })
}

// guard runs a handler only for a valid request that admit lets in. Every error
// leaves as a refusal, and what was unforeseen is logged here instead.
func (e Env) guard(explain Explain, admit func(ctx context.Context, method string) (context.Context, error)) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (response any, err error) {
		ctx = requestid.Continue(ctx, header(ctx, requestid.Key))
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
			if refused := Conclude(ctx, e.Log, slog.String("method", info.FullMethod), err, explain); refused != nil {
				response, err = nil, refused
			}
		}()
		admitted, err := admit(ctx, info.FullMethod)
		if err != nil {
			e.Log.WarnContext(ctx, "call refused", "method", info.FullMethod, "reason", err)
			return nil, err
		}
		if err := contract.Validate(request.(proto.Message)); err != nil {
			return nil, err
		}
		return next(admitted, request)
	}
}

// header reads one header of the call being served.
func header(ctx context.Context, name string) string {
	if values := metadata.ValueFromIncomingContext(ctx, name); len(values) == 1 {
		return values[0]
	}
	return ""
}
