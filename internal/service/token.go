package service

import (
	"context"
	"crypto/subtle"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/pendra/pendra/internal/refusal"
)

const tokenHeader = "pendra-token"

// TokenGuard admits the holder of a token, since being able to open a socket proves little.
func (e Env) TokenGuard(token string, explain Explain) grpc.UnaryServerInterceptor {
	return e.guard(explain, func(ctx context.Context, _ string) (context.Context, error) {
		if !HoldsToken(ctx, token) {
			return nil, refusal.New(refusal.Forbidden, "", "The token is not this instance's.")
		}
		return ctx, nil
	})
}

// HoldsToken says whether the call being served came with a token.
func HoldsToken(ctx context.Context, token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(header(ctx, tokenHeader)), []byte(token)) == 1
}

// WithToken is for a connection to what is behind TokenGuard. Its calls fail with a *refusal.Error.
func WithToken(token string) grpc.DialOption {
	return grpc.WithUnaryInterceptor(
		func(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
			if err := invoke(metadata.AppendToOutgoingContext(ctx, tokenHeader, token), method, request, response, conn, options...); err != nil {
				return refusal.From(err)
			}
			return nil
		})
}
