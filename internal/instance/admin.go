package instance

import (
	"errors"
	"io/fs"
	"net"

	"google.golang.org/grpc"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/secrets"
	"github.com/pendra/pendra/internal/service"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

// Admin is a connection to a running instance's admin socket.
type Admin struct {
	pendrav1.AdminServiceClient
	conn *grpc.ClientConn
}

// Close ends the connection.
func (a Admin) Close() error { return a.conn.Close() }

// Admin connects to the instance that runs on the folder, or among the peers. Its calls fail with a *refusal.Error.
func (f Folder) Admin(peers service.Peers) (Admin, error) {
	bundle, err := f.AdminSecrets()
	if err != nil {
		return Admin{}, err
	}
	if peers[reach.Queue] == nil && !f.answers() {
		return Admin{}, f.NotRunning()
	}
	return f.dialAdmin(peers, bundle)
}

// Routes are the ways to the services, for the holder of a bundle.
func (f Folder) Routes(peers service.Peers, bundle secrets.Bundle) service.Routes {
	return service.Routes{SocketDir: f.SocketDir(), Peers: peers, Papers: bundle.Papers}
}

// answers says whether queue-svc listens in the folder.
func (f Folder) answers() bool {
	knock, err := net.Dial("unix", reach.Queue.Socket(f.SocketDir()))
	if err == nil {
		_ = knock.Close()
	}
	return err == nil
}

// AdminSecrets reads the command line's own secrets.
func (f Folder) AdminSecrets() (secrets.Bundle, error) {
	bundle, err := f.Secrets().Load(secrets.Admin)
	if errors.Is(err, fs.ErrNotExist) {
		err = f.NotRunning()
	}
	return bundle, err
}

func (f Folder) dialAdmin(peers service.Peers, bundle secrets.Bundle) (Admin, error) {
	conn, err := f.Routes(peers, bundle).Dial(reach.Queue, service.WithToken(bundle.AdminToken))
	return Admin{pendrav1.NewAdminServiceClient(conn), conn}, err
}
