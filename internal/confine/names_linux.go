package confine

import (
	"crypto/x509"
	"net"
	"os"
	"path/filepath"
	"strings"
)

func prepareNames() {
	// The C resolver loads libraries and talks to daemons, which no policy allows.
	net.DefaultResolver.PreferGo = true
	// Go reads the certificate stores once. Having it do so now needs no rules for them, or for wherever their links
	// lead. A failure shows when a certificate is checked.
	_, _ = x509.SystemCertPool()
}

// paths lists what Go's resolver reads.
func (d dnsSetup) paths() []string {
	paths := []string{d.config, "/etc/hosts", "/etc/nsswitch.conf", "/etc/services", "/etc/protocols"}

	// A daemon replaces the file that the link leads to, so the rule must be for the daemon's folder.
	const mostLinks = 8
	path := d.config
	for range mostLinks {
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			break
		}
		if strings.HasPrefix(folder, d.runDir+"/") {
			paths = append(paths, folder)
		}
		if path, err = os.Readlink(path); err != nil {
			break
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
	}
	return paths
}
