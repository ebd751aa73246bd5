package pgcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pendra/pendra/internal/supervisor"
)

// settings go on the command line, so that a new release of Pendra can change them for an existing cluster.
var settings = []string{
	"listen_addresses=",
	"port=" + port,
	"password_encryption=scram-sha-256",
	"max_connections=100",
	"synchronous_commit=on",

	// Sized for a laptop on which it is mostly idle.
	"shared_buffers=32MB",
	"maintenance_work_mem=32MB",
	"min_wal_size=32MB",
	"max_wal_size=256MB",
	"max_parallel_workers_per_gather=0",
	"max_logical_replication_workers=0",
	"jit=off",

	// Statements, their parameters and the details of errors hold users' text and secrets.
	"log_destination=stderr",
	"logging_collector=off",
	"log_line_prefix=%e ",
	"log_min_messages=warning",
	"log_min_error_statement=panic",
	"log_error_verbosity=terse",
	"log_statement=none",
	"log_parameter_max_length=0",
	"log_checkpoints=off",
}

// stdinWatcher becomes the program in its arguments, and leaves a subshell that interrupts it when stdin ends.
const stdinWatcher = `exec 9<&0 </dev/null
(while read -r line; do :; done; kill -INT $$; exit 0) <&9 >/dev/null 2>&1 &
exec "$@" 9<&-`

// restartPatience is how long a start waits for the sessions of a killed server. It is short because it delays Stop,
// and the supervisor tries again.
const restartPatience = 5 * time.Second

const invalidPassword = "28P01"

// Process is the server, for a supervisor. It stops by a fast shutdown and is ready when the superuser can log in.
func (c *Cluster) Process() supervisor.Process {
	s := &server{Cluster: c}
	return supervisor.Process{
		Name:       "postgres",
		Command:    s.command,
		Ready:      c.login,
		StopSignal: syscall.SIGINT,
		Release:    s.release,
	}
}

// server holds the files that the current start inherits.
type server struct {
	*Cluster
	files []*os.File
}

func (s *server) command() (_ *exec.Cmd, err error) {
	defer func() {
		if err != nil {
			s.release()
		}
	}()
	ctx := context.Background()
	lock, err := s.hold(s.lock(ctx, restartPatience))
	if err != nil {
		return nil, err
	}
	// Again, because a cleaner of temporary files may have removed it since Prepare.
	if err := s.claimSocketDir(); err != nil {
		return nil, err
	}
	if err := s.removeStalePidFiles(); err != nil {
		return nil, err
	}
	data, err := s.hold(os.Open(s.dataDir()))
	if err != nil {
		return nil, err
	}
	sockets, err := s.hold(openFolder(s.options.SocketDir))
	if err != nil {
		return nil, err
	}

	argv := []string{s.program("postgres")}
	if s.watchStdin {
		argv = append([]string{"/bin/sh", "-c", stdinWatcher, "sh"}, argv...)
	}
	cmd := s.account.command(ctx, argv[0], argv[1:]...)
	cmd.ExtraFiles = []*os.File{lock}
	cmd.Stderr = &serverLog{log: s.options.Log}
	cmd.Args = append(cmd.Args,
		"-D", s.account.reach(cmd, data),
		"-k", quoteListItem(s.account.reach(cmd, sockets)),
		"-c", "unix_socket_permissions="+s.socketMode(),
		"-c", "fsync="+s.fsync())
	for _, setting := range settings {
		cmd.Args = append(cmd.Args, "-c", setting)
	}
	return cmd, nil
}

func (s *server) hold(file *os.File, err error) (*os.File, error) {
	if err == nil {
		s.files = append(s.files, file)
	}
	return file, err
}

func (s *server) release() {
	for _, file := range s.files {
		file.Close()
	}
	s.files = nil
}

func (c *Cluster) login(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, c.URL())
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == invalidPassword {
		return fmt.Errorf("%w: the cluster in %s was created with a different password", supervisor.ErrNeverReady, c.options.Dir)
	}
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

func (c *Cluster) program(name string) string { return filepath.Join(c.binDir, name) }

func (c *Cluster) fsync() string {
	if c.options.Disposable {
		return "off"
	}
	return "on"
}

func quoteListItem(item string) string {
	return `"` + strings.ReplaceAll(item, `"`, `""`) + `"`
}
