package pgcluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pendra/pendra/internal/durable"
)

// quietSessions keeps the errors that are returned to clients, which quote their input, out of the log. No
// server-wide level can do that and still let the server's own warnings through.
const quietSessions = "ALTER ROLE ALL SET log_min_messages = fatal\n"

// createIfMissing builds the cluster beside its place and then renames it, so that it is there whole or not at all.
func (c *Cluster) createIfMissing(ctx context.Context, lock *os.File) error {
	if _, err := os.Lstat(c.dataDir()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	unfinished := c.dataDir() + ".unfinished"
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	if err := os.Mkdir(unfinished, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(unfinished)
	folder, err := os.Open(unfinished)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := c.account.own(folder); err != nil {
		return err
	}

	if err := c.initdb(ctx, folder, lock); err != nil {
		return err
	}
	configure := c.account.command(ctx, c.program("postgres"), "--single", "-c", "exit_on_error=on", "-c", "fsync="+c.fsync())
	configure.Args = append(configure.Args, "-D", c.account.reach(configure, folder), "postgres")
	configure.Stdin = strings.NewReader(quietSessions)
	if err := runStep(configure, lock); err != nil {
		return err
	}

	if err := os.Rename(unfinished, c.dataDir()); err != nil {
		return err
	}
	return durable.SyncFolder(c.options.Dir)
}

func (c *Cluster) initdb(ctx context.Context, folder, lock *os.File) error {
	password, err := c.passwordFile()
	if err != nil {
		return err
	}
	defer password.Close()
	cmd := c.account.command(ctx, c.program("initdb"), "--username="+superuser, "--pwfile=/dev/stdin",
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--data-checksums", "--no-instructions")
	cmd.Args = append(cmd.Args, "--pgdata="+c.account.reach(cmd, folder))
	if c.options.Disposable {
		cmd.Args = append(cmd.Args, "--no-sync")
	}
	cmd.Stdin = password
	return runStep(cmd, lock)
}

// passwordFile holds the password in a file that has no name. A pipe of root's could not be opened by initdb's uid.
func (c *Cluster) passwordFile() (*os.File, error) {
	file, err := os.CreateTemp(c.options.Dir, "password")
	if err != nil {
		return nil, err
	}
	err = errors.Join(os.Remove(file.Name()), c.account.own(file))
	if err == nil {
		_, err = file.WriteAt([]byte(c.options.Password+"\n"), 0)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// runStep runs cmd to its end. The step holds the lock, so that if this process is killed, the next one waits for it.
func runStep(cmd *exec.Cmd, lock *os.File) error {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	cmd.ExtraFiles = append(cmd.ExtraFiles, lock)
	cmd.SysProcAttr.Setpgid = true
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(cmd.Path), withOutput(err, complaints.Bytes()))
	}
	return nil
}

func withOutput(err error, output []byte) error {
	if output = bytes.TrimSpace(output); len(output) > 0 {
		return fmt.Errorf("%w: %s", err, output)
	}
	return err
}
