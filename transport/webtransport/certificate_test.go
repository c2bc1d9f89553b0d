package webtransport_test

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport/webtransport"
)

func TestDevCertificateIsAlwaysOneThatABrowserTrusts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const day = 24 * time.Hour
		var dev webtransport.DevCertificate
		for _, days := range []time.Duration{0, 5, 5, 1, 6, 6, 40, 3, 6} {
			hashes, err := dev.Hashes()
			rig.Check(t, err)
			time.Sleep(days * day)
			certificate, err := dev.GetCertificate(nil)
			rig.Check(t, err)
			leaf, now := certificate.Leaf, time.Now()
			if now.Sub(leaf.NotBefore) < day || leaf.NotAfter.Sub(now) < day || leaf.NotAfter.Sub(leaf.NotBefore) >= 14*day {
				t.Errorf("at %v it is valid from %v to %v", now, leaf.NotBefore, leaf.NotAfter)
			}
			if days <= 6 && !slices.Contains(hashes, sha256.Sum256(leaf.Raw)) {
				t.Errorf("at %v the hashes of %d days before no longer match", now, days)
			}
		}
	})
}

func TestCertificateFilesAreReloaded(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	write := func(path, kind string, der []byte) {
		rig.Check(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
	}
	fresh := func() (cert, key []byte) {
		certificate, err := new(webtransport.DevCertificate).GetCertificate(nil)
		rig.Check(t, err)
		key, err = x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
		rig.Check(t, err)
		return certificate.Leaf.Raw, key
	}
	if _, err := webtransport.LoadCertificateFiles(certFile, keyFile, nil); err == nil {
		t.Fatal("loaded files that do not exist")
	}
	synctest.Test(t, func(t *testing.T) {
		oldCert, oldKey := fresh()
		write(certFile, "CERTIFICATE", oldCert)
		write(keyFile, "PRIVATE KEY", oldKey)
		var succeeded []bool
		files, err := webtransport.LoadCertificateFiles(certFile, keyFile, func(err error) { succeeded = append(succeeded, err == nil) })
		rig.Check(t, err)
		serves := func(want []byte) bool {
			time.Sleep(time.Second)
			got, err := files.GetCertificate(nil)
			return err == nil && slices.Equal(got.Certificate[0], want)
		}

		newCert, newKey := fresh()
		write(certFile, "CERTIFICATE", newCert)
		for range 2 {
			if !serves(oldCert) {
				t.Error("half a renewal replaced the certificate")
			}
		}
		write(keyFile, "PRIVATE KEY", newKey)
		if !serves(newCert) || !slices.Equal(succeeded, []bool{false, true}) {
			t.Errorf("the renewal was missed or misreported: %v", succeeded)
		}
	})
}
