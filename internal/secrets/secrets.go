// Package secrets makes an instance's secrets once, and hands each process only its own.
package secrets

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pendra/pendra/internal/identity"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/seal"
	"github.com/pendra/pendra/internal/token"
)

// Instance is every secret. Only the commands that hold the database owner's role read it.
type Instance struct {
	ClusterPassword   string                `json:"clusterPassword"`
	AdminToken        string                `json:"adminToken"`
	TicketKey         ed25519.PrivateKey    `json:"ticketKey"`
	DatabasePasswords map[reach.Name]string `json:"databasePasswords"`
	BrokerPasswords   map[reach.Name]string `json:"brokerPasswords"`
	SealKeys          SealKeys              `json:"sealKeys"`
	ProbeTokens       map[reach.Name]string `json:"probeTokens"`
	// Authority and RoutePassword, which NATS's nodes ask of one another, are used only between hosts.
	Authority     identity.Authority `json:"authority"`
	RoutePassword string             `json:"routePassword"`
	// RetiredSealKeys are kept while a rotation is under way.
	RetiredSealKeys []SealKeys `json:"retiredSealKeys,omitempty"`
}

// Bundle is what one process is handed.
type Bundle struct {
	DatabaseURL    string             `json:"databaseUrl,omitempty"`
	BrokerPassword string             `json:"brokerPassword,omitempty"`
	TicketKey      ed25519.PrivateKey `json:"ticketKey,omitempty"`
	TicketChecker  ed25519.PublicKey  `json:"ticketChecker,omitempty"`
	SealKey        []byte             `json:"sealKey,omitempty"`
	// SealTo holds the public keys of the services that use secrets from the panel.
	SealTo     map[reach.Name][]byte `json:"sealTo,omitempty"`
	AdminToken string                `json:"adminToken,omitempty"`
	// ProbeTokens let `pendra doctor` in. A service has only its own.
	ProbeTokens map[reach.Name]string `json:"probeTokens"`
	Papers      identity.Papers       `json:"papers"`
}

// Dir is the folder of secrets, with one folder in it for each holder.
type Dir string

// The holders that are not services.
const (
	// Admin is the command line.
	Admin reach.Name = "admin"
	// Init holds the Instance.
	Init reach.Name = "init"
	// Postgres and NATS are servers that run apart from Pendra, as in compose.
	Postgres reach.Name = "postgres"
	NATS     reach.Name = "nats"
)

// Folder is the only part of Dir that a holder needs to see.
func (d Dir) Folder(holder reach.Name) string { return filepath.Join(string(d), string(holder)) }

// File is where a holder's secrets are.
func (d Dir) File(holder reach.Name) string {
	name := cmp.Or(map[reach.Name]string{Postgres: "password", NATS: "nats.conf"}[holder], "secrets.json")
	return filepath.Join(d.Folder(holder), name)
}

// Exists says whether the instance's secrets have been made.
func (d Dir) Exists() bool {
	_, err := os.Stat(d.File(Init))
	return !errors.Is(err, fs.ErrNotExist)
}

// Ensure reads the instance's secrets, first making any that are missing.
func (d Dir) Ensure() (*Instance, error) {
	all := &Instance{
		ClusterPassword:   token.New(),
		AdminToken:        token.New(),
		RoutePassword:     token.New(),
		DatabasePasswords: map[reach.Name]string{},
		BrokerPasswords:   map[reach.Name]string{},
		SealKeys:          SealKeys{},
		ProbeTokens:       map[reach.Name]string{},
	}
	var err error
	if _, all.TicketKey, err = ed25519.GenerateKey(nil); err != nil {
		return nil, err
	}
	for _, s := range reach.Table {
		all.ProbeTokens[s.Name] = token.New()
		if s.Database {
			all.DatabasePasswords[s.Name] = token.New()
		}
		if s.UsesBroker() {
			all.BrokerPasswords[s.Name] = token.New()
		}
		if s.Unseals {
			if all.SealKeys[s.Name], err = seal.NewPrivateKey(); err != nil {
				return nil, err
			}
		}
	}
	// What is stored replaces what was just made.
	if err := d.read(Init, all); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = all.Authority.Issue(Admin)
	for _, s := range reach.Table {
		err = cmp.Or(err, all.Authority.Issue(s.Name))
	}
	if err != nil {
		return nil, err
	}
	return all, d.write(Init, all)
}

// HandOut writes each service's bundle, and the command line's.
func (d Dir) HandOut(all *Instance, databaseURLs map[reach.Name]string) error {
	sealTo := map[reach.Name][]byte{}
	for name, private := range all.SealKeys {
		public, err := seal.PublicKey(private)
		if err != nil {
			return fmt.Errorf("the sealing key of %s: %w", name, err)
		}
		sealTo[name] = public
	}
	for _, s := range reach.Table {
		bundle := Bundle{
			DatabaseURL: databaseURLs[s.Name], BrokerPassword: all.BrokerPasswords[s.Name], SealKey: all.SealKeys[s.Name],
			ProbeTokens: map[reach.Name]string{s.Name: all.ProbeTokens[s.Name]}, TicketChecker: all.TicketKey.Public().(ed25519.PublicKey),
			Papers: all.Authority.Papers(s.Name),
		}
		switch s.Name {
		case reach.Gateway:
			bundle.TicketKey = all.TicketKey
		case reach.Queue:
			bundle.SealTo, bundle.AdminToken = sealTo, all.AdminToken
		}
		if err := d.write(s.Name, bundle); err != nil {
			return err
		}
	}
	return d.write(Admin, Bundle{AdminToken: all.AdminToken, ProbeTokens: all.ProbeTokens, Papers: all.Authority.Papers(Admin)})
}

// Load reads one holder's bundle.
func (d Dir) Load(holder reach.Name) (Bundle, error) {
	var bundle Bundle
	err := d.read(holder, &bundle)
	return bundle, err
}

// HandOutToServers writes what PostgreSQL and NATS start from. They may run as other
// users, so these files are kept private by their folders alone.
func (d Dir) HandOutToServers(all *Instance, natsConfig []byte) error {
	return errors.Join(replace(d.File(Postgres), []byte(all.ClusterPassword), 0o644), replace(d.File(NATS), natsConfig, 0o644))
}
