package webtransport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"sync"
	"time"
)

const (
	day = 24 * time.Hour

	// A certificate is served for devTerm, and is valid for devSlack longer at
	// each end. Browsers trust a hash only if the whole is under 14 days.
	devTerm  = 6 * day
	devSlack = 2 * day
)

// A Hash is the SHA-256 of a certificate in DER form.
type Hash [sha256.Size]byte

// A DevCertificate is a self-signed certificate that lives in memory and renews
// itself. Pages trust it by hash, so it needs no set-up. The zero value is
// ready, and safe for concurrent use.
type DevCertificate struct {
	mu            sync.Mutex
	current, next *tls.Certificate
	renewAt       time.Time
}

// GetCertificate fits [Config] and [tls.Config].
func (d *DevCertificate) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	current, _, err := d.pair()
	return current, err
}

// Hashes returns the hashes of the present certificate and of the next, so that
// a page can connect with them for at least six days.
func (d *DevCertificate) Hashes() ([]Hash, error) {
	current, next, err := d.pair()
	if err != nil {
		return nil, err
	}
	return []Hash{sha256.Sum256(current.Certificate[0]), sha256.Sum256(next.Certificate[0])}, nil
}

func (d *DevCertificate) pair() (current, next *tls.Certificate, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	// Certificates expire by the wall clock, which also runs while a laptop sleeps.
	if now := time.Now().Round(0); !now.Before(d.renewAt) {
		if err := d.renew(now); err != nil {
			return nil, nil, fmt.Errorf("webtransport: make a development certificate: %w", err)
		}
	}
	return d.current, d.next, nil
}

func (d *DevCertificate) renew(now time.Time) (err error) {
	current, start := d.next, d.renewAt
	if current == nil || now.Sub(start) >= devTerm {
		start = now
		if current, err = selfSign(start); err != nil {
			return err
		}
	}
	next, err := selfSign(start.Add(devTerm))
	if err != nil {
		return err
	}
	d.current, d.next, d.renewAt = current, next, start.Add(devTerm)
	return nil
}

func selfSign(start time.Time) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Foretick development"},
		DNSNames:    []string{"localhost"},
		NotBefore:   start.Add(-devSlack),
		NotAfter:    start.Add(devTerm + devSlack),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
