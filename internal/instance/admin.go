package instance

import (
	"context"
	"errors"
	"io/fs"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
	"github.com/pendra/pendra/services/queue/admin"
)

// Admin is a connection to a running instance's admin socket.
type Admin struct {
	pendrav1.AdminServiceClient
	conn *grpc.ClientConn
}

// Close ends the connection.
func (a Admin) Close() error { return a.conn.Close() }

// Admin connects to the instance that runs on the folder. Its calls fail with a *refusal.Error.
func (f Folder) Admin() (Admin, error) {
	bundle, err := f.Secrets().Load(secrets.Admin)
	if errors.Is(err, fs.ErrNotExist) {
		return Admin{}, f.notRunning()
	} else if err != nil {
		return Admin{}, err
	}
	socket := reach.Queue.Socket(f.SocketDir())
	probe, err := net.Dial("unix", socket)
	if err != nil {
		return Admin{}, f.notRunning()
	}
	_ = probe.Close()
	conn, err := service.Dial(socket, grpc.WithUnaryInterceptor(
		func(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
			ctx = metadata.AppendToOutgoingContext(ctx, admin.TokenHeader, bundle.AdminToken)
			if err := invoke(ctx, method, request, response, conn, options...); err != nil {
				return refusal.From(err)
			}
			return nil
		}))
	return Admin{pendrav1.NewAdminServiceClient(conn), conn}, err
}
