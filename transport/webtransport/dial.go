package webtransport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/pump"
	"github.com/foretick/foretick/transport/internal/refusal"
)

// ErrRefused is how a dialler sees any limit on connections or handshakes. The
// server refuses before TLS, where QUIC carries no reason.
var ErrRefused = errors.New("webtransport: the server is full or busy")

// DialConfig configures [Dial]. The zero value trusts the system's authorities.
type DialConfig struct {
	TLS *tls.Config

	// Hashes, if there are any, are the only certificates trusted, as with a
	// browser's serverCertificateHashes.
	Hashes []Hash
}

// Dial connects to an "https" URL whose last element names the world. It gives
// up when ctx is done, or after ten seconds.
func Dial(ctx context.Context, url string, config DialConfig) (transport.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, pump.DialTimeout)
	defer cancel()
	s := new(socket)
	dialer := &webtransport.Transport{
		TLSClientConfig: config.tls(),
		QUICConfig:      quicConfig(2*pump.DialTimeout, pump.IdleTimeout), // ctx alone ends a silent handshake
		DialAddr:        s.dial,
	}
	defer func() { _ = dialer.Close() }()

	response, session, err := dialer.Dial(ctx, url, nil) //nolint:bodyclose // the body is the session
	if err != nil {
		return nil, fmt.Errorf("webtransport: dial %s: %w", url, dialError(response, err))
	}
	s.session = session
	return pump.NewClient(s), nil
}

func (s *socket) dial(ctx context.Context, address string, secure *tls.Config, config *quic.Config) (*quic.Conn, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += ":443"
	}
	var err error
	s.conn, err = quic.DialAddr(ctx, address, secure, config)
	return s.conn, err
}

func dialError(response *http.Response, err error) error {
	if response != nil && response.StatusCode >= http.StatusMultipleChoices {
		return refusal.Err(response.StatusCode)
	}
	if failure, ok := errors.AsType[*quic.TransportError](err); ok && failure.ErrorCode == quic.ConnectionRefused {
		return ErrRefused
	}
	return err
}

func (c DialConfig) tls() *tls.Config {
	if len(c.Hashes) == 0 {
		return c.TLS
	}
	config := new(tls.Config)
	if c.TLS != nil {
		config = c.TLS.Clone()
	}
	config.InsecureSkipVerify = true // the hash takes the place of a chain
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if !slices.Contains(c.Hashes, sha256.Sum256(state.PeerCertificates[0].Raw)) {
			return errors.New("the server's certificate has none of the hashes given")
		}
		return nil
	}
	return config
}
