package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

const resolvConf = "/etc/resolv.conf"

// CheckNames fails when a process with Policy.Names has lost sight of its name servers, and needs to be restarted.
// That happens where /etc/resolv.conf or /etc/hosts is a plain file and a new one takes its place: only a rule for all of /etc,
// secrets included, would cover the new file.
func CheckNames() error {
	return errors.Join(checkReadable(resolvConf), checkReadable("/etc/hosts"), checkReadable("/etc/nsswitch.conf"))
}

func checkReadable(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%s was replaced, and only a restarted service can read the new one: %w", path, err)
	}
	if err == nil {
		file.Close()
	}
	return nil
}
