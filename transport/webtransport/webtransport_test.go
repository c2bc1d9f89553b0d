package webtransport_test

import (
	"crypto/tls"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quic-go/quic-go"
	library "github.com/quic-go/webtransport-go"
	"go.uber.org/goleak"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/webtransport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type server struct {
	*rig.World
	hub      *transport.Hub
	listener *webtransport.Listener
	hashes   []webtransport.Hash
	url      string
}

func serve(t *testing.T, config transport.Config, pagePort int) server {
	hub := rig.Hub(t, config)
	var certificate webtransport.DevCertificate
	hashes, err := certificate.Hashes()
	rig.Check(t, err)
	l, err := webtransport.Listen(hub, "127.0.0.1:0", webtransport.Config{GetCertificate: certificate.GetCertificate, PagePort: pagePort})
	rig.Check(t, err)
	rig.CloseAfter(t, l)
	return server{World: rig.Open(t, hub, "a"), hub: hub, listener: l, hashes: hashes, url: "https://" + l.Addr().String() + "/a"}
}

func trustAll() *tls.Config { return &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h3"}} }

// dialBare connects as a page would, and checks nothing that it sends.
func (s server) dialBare(t *testing.T, origin string) (*library.Session, error) {
	dialer := &library.Transport{TLSClientConfig: trustAll()}
	_, session, err := dialer.Dial(t.Context(), s.url, http.Header{"Origin": {origin}}) //nolint:bodyclose // the body is the session
	if err == nil {
		t.Cleanup(func() { _ = session.CloseWithError(0, "") })
	}
	return session, err
}

func TestOrigins(t *testing.T) {
	s := serve(t, transport.Config{Origins: []string{"https://listed.example"}}, 8080)
	for origin, allowed := range map[string]bool{
		"http://127.0.0.1:8080":     true,
		"https://listed.example":    true,
		"http://127.0.0.1:8081":     false,
		"http://other.example:8080": false,
	} {
		if _, err := s.dialBare(t, origin); (err == nil) != allowed {
			t.Errorf("origin %s gives %v", origin, err)
		}
	}
	if got := s.hub.Stats().RefusedOrigin; got != 2 {
		t.Errorf("counted %d, want 2", got)
	}
}

func TestOversizedDatagramIsDropped(t *testing.T) {
	s := serve(t, transport.Config{}, 0)
	session, err := s.dialBare(t, "")
	rig.Check(t, err)
	s.Next(transport.Opened)
	rig.Check(t, session.SendDatagram(make([]byte, transport.MaxDatagram+1)))
	rig.Check(t, session.SendDatagram([]byte("ok")))
	if got := s.Next(transport.Received).Data; string(got) != "ok" || s.hub.Stats().DroppedOversized != 1 {
		t.Errorf("got %d bytes; stats are %+v", len(got), s.hub.Stats())
	}
}

func TestOtherCertificateIsNotTrusted(t *testing.T) {
	s := serve(t, transport.Config{}, 0)
	for _, hashes := range [][]webtransport.Hash{nil, {{1}}} {
		if client, err := webtransport.Dial(t.Context(), s.url, webtransport.DialConfig{Hashes: hashes}); err == nil {
			rig.CloseAfter(t, client)
			t.Errorf("connected with hashes %x", hashes)
		}
	}
	rig.Eventually(t, "the places to be freed", func() bool { return s.hub.Stats().HandshakesAbandoned == 2 })
}

func TestConnectionWithoutASessionTimesOut(t *testing.T) {
	s := serve(t, transport.Config{Limits: transport.Limits{HandshakeTimeout: 500 * time.Millisecond}}, 0)
	conn, err := quic.DialAddr(t.Context(), s.listener.Addr().String(), trustAll(), nil)
	rig.Check(t, err)
	rig.Eventually(t, "the server to hang up", func() bool { return conn.Context().Err() != nil })
	rig.Eventually(t, "the place to be freed", func() bool { return s.hub.Stats().HalfOpen == 0 })
}

func TestBlockedLinkDropsFramesThenTimesOut(t *testing.T) {
	s := serve(t, transport.Config{Limits: transport.Limits{WriteTimeout: 200 * time.Millisecond}}, 0)
	var cut atomic.Bool
	relay := rig.NewRelay(t, s.listener.Addr(), func(bool, []byte) bool { return !cut.Load() })
	client, err := webtransport.Dial(t.Context(), "https://"+relay.Addr()+"/a", webtransport.DialConfig{Hashes: s.hashes})
	rig.Check(t, err)
	rig.CloseAfter(t, client)
	conn := s.Next(transport.Opened).Conn
	cut.Store(true)
	rig.Eventually(t, "the time-out", func() bool {
		defer s.Flush()
		for range 31 {
			_ = conn.Send(make([]byte, 1000))
		}
		return conn.Send(nil) != nil
	})
	if err := s.Next(transport.Closed).Err; !errors.Is(err, transport.ErrTimeout) || conn.Dropped() == 0 {
		t.Errorf("got %v after dropping %d", err, conn.Dropped())
	}
}
