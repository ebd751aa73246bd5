package pgcluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"strconv"
	"syscall"
)

// account is the operating-system user that PostgreSQL's programs run as.
type account struct {
	uid, gid uint32
	foreign  bool // not this process's own, because that is root
}

func serverAccount(dataDir string) (account, error) {
	own := account{uid: uint32(os.Geteuid()), gid: uint32(os.Getegid())}
	info, err := os.Stat(dataDir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && own.uid == 0:
		return unprivilegedAccount()
	case errors.Is(err, fs.ErrNotExist):
		return own, nil
	case err != nil:
		return account{}, err
	}

	owner := ownerOf(info)
	switch {
	case owner.uid == 0:
		return account{}, fmt.Errorf("%s belongs to root, which PostgreSQL refuses: give it to an ordinary user with chown -R", dataDir)
	case own.uid == 0:
		owner.foreign = true
		return owner, nil
	case owner.uid != own.uid:
		return account{}, fmt.Errorf("%s belongs to another user (uid %d): run as that user", dataDir, owner.uid)
	}
	return own, nil
}

func unprivilegedAccount() (account, error) {
	for _, name := range []string{"postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		// The ids are signed because macOS gives nobody -2.
		uid, uidErr := strconv.ParseInt(found.Uid, 10, 64)
		gid, gidErr := strconv.ParseInt(found.Gid, 10, 64)
		if uidErr == nil && gidErr == nil && uid != 0 {
			return account{uid: uint32(uid), gid: uint32(gid), foreign: true}, nil
		}
	}
	return account{}, errors.New(`PostgreSQL refuses to run as root, and there is no user "postgres" or "nobody": run as an ordinary user`)
}

func ownerOf(info fs.FileInfo) account {
	stat := info.Sys().(*syscall.Stat_t)
	return account{uid: stat.Uid, gid: stat.Gid}
}

// command runs a program as the account, with none of this process's environment.
func (a account) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "TZ=UTC"}
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if a.foreign {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: a.uid, Gid: a.gid}
	}
	return cmd
}

// own makes an open file the account's.
func (a account) own(file *os.File) error {
	if !a.foreign {
		return nil
	}
	return file.Chown(int(a.uid), int(a.gid))
}

func (a account) usesDescriptors() bool { return a.foreign && runtime.GOOS == "linux" }

// reach returns a path by which cmd can use an open folder. A foreign account may be unable to enter the folder's
// parents, so on Linux it inherits the descriptor and goes through that.
func (a account) reach(cmd *exec.Cmd, folder *os.File) string {
	if !a.usesDescriptors() {
		return folder.Name()
	}
	const firstExtraFile = 3
	cmd.ExtraFiles = append(cmd.ExtraFiles, folder)
	return "/proc/self/fd/" + strconv.Itoa(firstExtraFile+len(cmd.ExtraFiles)-1)
}
