package pgcluster

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	socketName    = ".s.PGSQL." + port
	maxSocketPath = 103 // on macOS; Linux allows four more bytes
)

func checkSocketPath(dir string) error {
	if longest := maxSocketPath - len("/"+socketName); len(dir) > longest {
		return fmt.Errorf("the socket folder %s is too long: its path may have %d bytes", dir, longest)
	}
	if strings.Contains(dir, ",") {
		return fmt.Errorf("the socket folder %s has a comma, which PostgreSQL clients read as a list of hosts", dir)
	}
	return nil
}

// claimSocketDir makes the socket folder private to the server and this process's user. It refuses a folder that serves
// another purpose, and a link or folder that another user has planted in a place such as /tmp.
func (c *Cluster) claimSocketDir() error {
	path := c.options.SocketDir
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	folder, err := openFolder(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	info, err := folder.Stat()
	if err != nil {
		return err
	}
	if uid := ownerOf(info).uid; uid != c.account.uid && uid != uint32(os.Geteuid()) {
		return fmt.Errorf("the socket folder %s belongs to another user (uid %d)", path, uid)
	}
	names, err := folder.Readdirnames(0)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !strings.HasPrefix(name, socketName) {
			return fmt.Errorf("the socket folder %s must be PostgreSQL's alone, but holds %q", path, name)
		}
	}
	if !c.account.foreign {
		return folder.Chmod(0o700)
	}
	// Root's services give up their capabilities, and then get in as the folder's group.
	if err := folder.Chown(int(c.account.uid), os.Getegid()); err != nil {
		return err
	}
	return folder.Chmod(0o710)
}

// socketMode leaves it to the folder to keep others out where the clients are not the socket's owner.
func (c *Cluster) socketMode() string {
	if c.account.foreign {
		return "0777"
	}
	return "0700"
}

// openFolder opens a folder that is not a symbolic link.
func openFolder(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
}

func socketAnswers(dir string) bool {
	conn, err := net.Dial("unix", filepath.Join(dir, socketName))
	if err != nil {
		return false
	}
	conn.Close()
	return true
}
