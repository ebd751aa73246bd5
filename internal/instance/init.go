package instance

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/pendra/pendra/internal/broker/embedded"
	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/secrets"
)

// Database is the setting that names a database of the operator's own.
type Database struct {
	DatabaseURL string `name:"database-url" env:"PENDRA_DATABASE_URL" placeholder:"URL" help:"A PostgreSQL database and its owner, who may create roles. Without it, up runs a private cluster."`
}

// Init is `pendra init`, the only step of a start that holds the database owner's role.
type Init struct {
	Database
	SecretsOnly bool     `help:"Write only what PostgreSQL and NATS need in order to start." xor:"part"`
	Offline     bool     `xor:"part" help:"Write the secrets and certificates of every part, for other hosts, and do not connect. Run init again where the database is."`
	NATSHosts   []string `name:"nats-hosts" placeholder:"HOST" help:"With --offline: the names or addresses by which NATS's nodes reach one another."`
}

// Run makes the secrets and the roles, and runs the migrations.
func (i *Init) Run(ctx context.Context, folder Folder) error {
	if i.DatabaseURL == "" && !i.SecretsOnly {
		return errors.New("init needs --database-url or --secrets-only; `pendra up` makes a database of its own")
	}
	hosts, err := i.natsHosts()
	if err != nil {
		return err
	}
	all, err := folder.Secrets().Ensure()
	if err != nil {
		return err
	}
	if i.SecretsOnly {
		return folder.Secrets().HandOutToServers(all, embedded.Config(all.BrokerPasswords))
	}
	if i.Offline {
		urls, err := schema.ServiceURLs(i.DatabaseURL, all.DatabasePasswords)
		if err != nil {
			return err
		}
		return errors.Join(folder.Secrets().HandOutToHosts(all, embedded.ClusterConfig(all, hosts), hosts, i.DatabaseURL), folder.Secrets().HandOut(all, urls))
	}
	return prepare(ctx, folder, withClusterPassword(i.DatabaseURL, all))
}

// withClusterPassword completes an address that has no password: a server that started from --secrets-only has the generated one.
func withClusterPassword(ownerURL string, all *secrets.Instance) string {
	if address, err := url.Parse(ownerURL); err == nil && address.User != nil && !address.Query().Has("password") && os.Getenv("PGPASSWORD") == "" {
		if _, given := address.User.Password(); !given {
			address.User = url.UserPassword(address.User.Username(), all.ClusterPassword)
			return address.String()
		}
	}
	return ownerURL
}

var hostName = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)

func (i *Init) natsHosts() ([]string, error) {
	hosts := strings.Fields(strings.ToLower(strings.Join(i.NATSHosts, " ")))
	if i.Offline != (len(hosts) > 0) {
		return nil, errors.New("--offline and --nats-hosts go together")
	}
	for _, host := range hosts {
		if net.ParseIP(host) == nil && !hostName.MatchString(host) {
			return nil, fmt.Errorf("--nats-hosts takes names or IP addresses with no port, not %q", host)
		}
	}
	return hosts, nil
}

func prepare(ctx context.Context, folder Folder, ownerURL string) error {
	return connect(ctx, folder, ownerURL, func(owner *schema.Owner, all *secrets.Instance) error {
		_, err := prepareAs(ctx, folder, owner, all)
		return err
	})
}
