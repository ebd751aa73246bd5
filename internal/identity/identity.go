// Package identity makes and uses the certificates by which Pendra's parts know one another between hosts.
//
// Each instance has an authority of its own, and trusts no other. Like its other secrets, a certificate does not expire.
package identity

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/pendra/pendra/internal/reach"
)

// Papers are what one holder shows, and what it trusts. Both are PEM.
type Papers struct {
	// Own is its certificate, followed by the key.
	Own       string `json:"own"`
	Authority string `json:"authority"`
}

// serverName is in a holder's certificate, so that it is known at any address.
func serverName(holder reach.Name) string { return string(holder) + ".pendra.internal" }

func (p Papers) config() (*tls.Config, error) {
	own, err := tls.X509KeyPair([]byte(p.Own), []byte(p.Own))
	trusted := x509.NewCertPool()
	if err != nil || !trusted.AppendCertsFromPEM([]byte(p.Authority)) {
		return nil, errors.New("the secrets hold no usable certificate; run `pendra init`, and hand out what it writes")
	}
	return &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{own}, RootCAs: trusted, ClientCAs: trusted}, nil
}

// Calling accepts only that holder at the other end.
func (p Papers) Calling(server reach.Name) (*tls.Config, error) {
	config, err := p.config()
	if err != nil {
		return nil, err
	}
	config.ServerName = serverName(server)
	return config, nil
}

// Admitting accepts only those holders as clients.
func (p Papers) Admitting(clients ...reach.Name) (*tls.Config, error) {
	config, err := p.config()
	if err != nil {
		return nil, err
	}
	config.ClientAuth = tls.RequireAndVerifyClientCert
	config.VerifyConnection = func(state tls.ConnectionState) error {
		shown := state.PeerCertificates[0]
		for _, client := range clients {
			if shown.VerifyHostname(serverName(client)) == nil {
				return nil
			}
		}
		return fmt.Errorf("%s may not connect here", shown.Subject.CommonName)
	}
	return config, nil
}
