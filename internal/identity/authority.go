package identity

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"slices"
	"time"

	"github.com/pendra/pendra/internal/reach"
)

// Authority is an instance's root and all that it has issued. Each is PEM: a certificate, followed by its key.
type Authority struct {
	Root   string                `json:"root"`
	Issued map[reach.Name]string `json:"issued"`
}

// Papers gives a holder's, after Issue.
func (a *Authority) Papers(holder reach.Name) Papers {
	certificate, _ := pem.Decode([]byte(a.Root))
	if certificate == nil {
		return Papers{}
	}
	return Papers{Own: a.Issued[holder], Authority: string(pem.EncodeToMemory(certificate))}
}

// Issue sees that a holder has a certificate, good also for the given host names and addresses.
// One that is good already is kept, so that running init again restarts nothing.
func (a *Authority) Issue(holder reach.Name, hosts ...string) (err error) {
	if a.Root == "" {
		a.Issued = map[reach.Name]string{}
		a.Root, err = sign(&x509.Certificate{
			Subject: pkix.Name{CommonName: "Pendra"}, IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
		}, nil)
		if err != nil {
			return err
		}
	}
	root, err := tls.X509KeyPair([]byte(a.Root), []byte(a.Root))
	if err != nil || a.Issued == nil {
		return errors.New("the certificates in the secrets are damaged; put the secrets back from a backup")
	}
	hosts = append([]string{serverName(holder)}, hosts...)
	held, err := tls.X509KeyPair([]byte(a.Issued[holder]), []byte(a.Issued[holder]))
	if err == nil && !slices.ContainsFunc(hosts, func(host string) bool { return held.Leaf.VerifyHostname(host) != nil }) {
		return nil
	}
	wanted := &x509.Certificate{
		Subject: pkix.Name{CommonName: string(holder)}, KeyUsage: x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			wanted.IPAddresses = append(wanted.IPAddresses, ip)
		} else {
			wanted.DNSNames = append(wanted.DNSNames, host)
		}
	}
	a.Issued[holder], err = sign(wanted, &root)
	return err
}

// sign makes a key, and its certificate. With no root, the certificate signs itself.
func sign(wanted *x509.Certificate, root *tls.Certificate) (string, error) {
	// PostgreSQL's channel binding needs a signature with a hash, which rules out Ed25519.
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	if root == nil {
		root = &tls.Certificate{Leaf: wanted, PrivateKey: key}
	}
	// No host's clock is then wrong enough to matter. The end is RFC 5280's "no expiry".
	wanted.NotBefore, wanted.NotAfter = time.Unix(0, 0), time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)
	certificate, signErr := x509.CreateCertificate(rand.Reader, wanted, root.Leaf, key.Public(), root.PrivateKey)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(signErr, keyErr); err != nil {
		return "", err
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})) +
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})), nil
}
