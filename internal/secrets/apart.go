package secrets

import (
	"errors"
	"path/filepath"

	"github.com/pendra/pendra/internal/reach"
)

// The files of servers that are reached over TLS. A server's certificate and key share one.
const (
	CertificateFile = "tls.pem"
	AuthorityFile   = "ca.pem"
)

// HandOutToHosts is HandOutToServers for servers on other hosts, with their certificates. It also
// keeps the owner's address beside the instance's secrets, for the init that will connect.
func (d Dir) HandOutToHosts(all *Instance, natsConfig []byte, natsHosts []string, ownerURL string) error {
	if err := errors.Join(all.Authority.Issue(Postgres), all.Authority.Issue(NATS, natsHosts...)); err != nil {
		return err
	}
	beside := func(holder reach.Name, name, content string) error {
		return replace(filepath.Join(d.Folder(holder), name), []byte(content), 0o600)
	}
	nats := all.Authority.Papers(NATS)
	return errors.Join(
		d.write(Init, all), d.HandOutToServers(all, natsConfig), beside(Init, "database-url", ownerURL),
		beside(Postgres, CertificateFile, all.Authority.Papers(Postgres).Own), beside(NATS, CertificateFile, nats.Own), beside(NATS, AuthorityFile, nats.Authority))
}
