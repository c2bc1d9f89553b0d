package webtransport

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

const rereadInterval = time.Second

// CertificateFiles serves a certificate from PEM files, and takes up a new one
// within a second of their changing. It suits an HTTPS server as well, and is
// safe for concurrent use.
type CertificateFiles struct {
	certFile, keyFile string
	onReload          func(error)

	mu              sync.Mutex
	read            time.Time
	certPEM, keyPEM []byte
	current         *tls.Certificate
}

// LoadCertificateFiles reads a certificate chain and its key. If onReload is
// not nil, it is told once of each later change: nil if it was taken up, or
// else why the last good certificate stays in use.
func LoadCertificateFiles(certFile, keyFile string, onReload func(error)) (*CertificateFiles, error) {
	f := &CertificateFiles{certFile: certFile, keyFile: keyFile, onReload: onReload}
	if _, err := f.reload(); err != nil {
		return nil, err
	}
	return f, nil
}

// GetCertificate fits [Config] and [tls.Config].
func (f *CertificateFiles) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.read) >= rereadInterval {
		if changed, err := f.reload(); changed && f.onReload != nil {
			f.onReload(err)
		}
	}
	return f.current, nil
}

// reload compares contents, since a swapped link or a copy may keep the times.
func (f *CertificateFiles) reload() (changed bool, err error) {
	f.read = time.Now()
	certPEM, certErr := os.ReadFile(f.certFile)
	keyPEM, keyErr := os.ReadFile(f.keyFile)
	if f.current != nil && bytes.Equal(certPEM, f.certPEM) && bytes.Equal(keyPEM, f.keyPEM) {
		return false, nil
	}
	f.certPEM, f.keyPEM = certPEM, keyPEM
	if err := errors.Join(certErr, keyErr); err != nil {
		return true, fmt.Errorf("webtransport: load certificate: %w", err)
	}
	certificate, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return true, fmt.Errorf("webtransport: load certificate %s with key %s: %w", f.certFile, f.keyFile, err)
	}
	f.current = &certificate
	return true, nil
}
