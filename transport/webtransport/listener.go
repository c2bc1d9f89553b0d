// Package webtransport carries datagrams over WebTransport, which gives a
// browser what UDP gives a native client.
//
// The last element of a URL's path names the world, so a page opens
// "https://example.com:4433/arena". In production, serve [CertificateFiles]. In
// development, serve a [DevCertificate] and give its hashes to the page:
//
//	new WebTransport(url, {
//		serverCertificateHashes: hashes.map((value) => ({algorithm: "sha-256", value})),
//	})
//
// Every client proves its address with a QUIC retry before it costs any state.
// Behind a connection's own queue, QUIC holds up to 32 more datagrams while its
// congestion control waits, and those cannot be dropped.
package webtransport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/pump"
	"github.com/foretick/foretick/transport/internal/refusal"
)

// Config configures a [Listener].
type Config struct {
	// GetCertificate is required. [DevCertificate] and [CertificateFiles] each
	// have a method that fits.
	GetCertificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)

	// PagePort is the TCP port of the server's own page. A page from that port,
	// under the host name that it dials, needs no place in the hub's origins.
	PagePort int
}

// A Listener hands WebTransport connections to the worlds of a hub.
type Listener struct {
	hub      *transport.Hub
	pagePort int
	socket   net.PacketConn
	quic     *quic.Transport
	web      *webtransport.Server
	pump     *pump.Server

	running   sync.WaitGroup
	closeOnce sync.Once
}

// A visit is what the listener knows of a QUIC connection. It travels in the
// connection's context.
type visit struct {
	handshake *transport.Handshake
	conn      *quic.Conn
	deadline  *time.Timer // for asking for a session
}

type visitKey struct{}

// Listen serves the worlds of hub on a UDP address such as ":4433", which takes
// both IPv4 and IPv6.
func Listen(hub *transport.Hub, address string, config Config) (*Listener, error) {
	if config.GetCertificate == nil {
		return nil, errors.New("webtransport: Config.GetCertificate is not set")
	}
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	l := &Listener{hub: hub, pagePort: config.PagePort, socket: socket, pump: pump.NewServer(hub, "webtransport")}
	l.quic = &quic.Transport{
		Conn:                socket,
		VerifySourceAddress: func(net.Addr) bool { return true },
		ConnContext:         l.begin,
	}
	l.web = &webtransport.Server{
		H3:          &http3.Server{Handler: http.HandlerFunc(l.serveHTTP), MaxHeaderBytes: maxHeaderBytes},
		CheckOrigin: func(*http.Request) bool { return true }, // serveHTTP asks the hub
		// No stream is used, but Safari refuses a server that offers sessions and states no limits for them.
		Config: &webtransport.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: 1 << 10},
	}
	limits := hub.Limits()
	incoming, err := l.quic.Listen(
		&tls.Config{GetCertificate: config.GetCertificate, NextProtos: []string{http3.NextProtoH3}},
		quicConfig(limits.HandshakeTimeout, limits.IdleTimeout),
	)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("webtransport: %w", err), socket.Close())
	}
	l.running.Go(func() { l.acceptAll(incoming) })
	return l, nil
}

// Addr returns the address that the listener is bound to.
func (l *Listener) Addr() netip.AddrPort { return l.socket.LocalAddr().(*net.UDPAddr).AddrPort() }

// Close sends what is queued, closes every connection and frees the socket. It
// waits two seconds at most.
func (l *Listener) Close() error {
	var err error
	l.closeOnce.Do(func() {
		l.pump.Close()
		err = errors.Join(l.web.Close(), l.quic.Close(), l.socket.Close())
		l.running.Wait()
	})
	return err
}

// begin runs once a peer has proved its address, before any TLS.
func (l *Listener) begin(ctx context.Context, info *quic.ClientInfo) (context.Context, error) {
	handshake, err := l.hub.Begin(info.RemoteAddr.(*net.UDPAddr).AddrPort())
	if err != nil {
		return nil, err
	}
	// QUIC does not cancel ctx on every path that drops a new connection, so
	// the place is also given back once both halves of a handshake are overdue.
	time.AfterFunc(2*l.hub.Limits().HandshakeTimeout, handshake.Abandon)
	context.AfterFunc(ctx, handshake.Abandon)
	return context.WithValue(ctx, visitKey{}, &visit{handshake: handshake}), nil
}

func (l *Listener) acceptAll(incoming *quic.Listener) {
	for {
		conn, err := incoming.Accept(context.Background())
		if err != nil {
			return
		}
		l.running.Go(func() { l.serveConn(conn) })
	}
}

func (l *Listener) serveConn(conn *quic.Conn) {
	v := conn.Context().Value(visitKey{}).(*visit)
	v.conn = conn
	v.deadline = time.AfterFunc(l.hub.Limits().HandshakeTimeout, func() { abort(conn) })
	defer v.deadline.Stop()
	defer abort(conn)
	_ = l.web.ServeQUICConn(conn) // a session's reader reports what matters
}

func (l *Listener) serveHTTP(w http.ResponseWriter, r *http.Request) {
	v := r.Context().Value(visitKey{}).(*visit)
	world := path.Base(r.URL.Path)
	if err := l.check(v, r, world); err != nil {
		refusal.Write(w, err)
		return
	}
	session, err := l.web.Upgrade(w, r)
	if err != nil {
		l.hub.Count(transport.Malformed)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	v.deadline.Stop()
	request := w.(http3.HTTPStreamer).HTTPStream()
	l.pump.Serve(v.handshake, world, &socket{conn: v.conn, session: session, request: request})
}

func (l *Listener) check(v *visit, r *http.Request, world string) error {
	if l.pump.Closed() {
		return transport.ErrClosed
	}
	ownHosts := []string{r.Host}
	if l.pagePort != 0 {
		name := (&url.URL{Host: r.Host}).Hostname()
		ownHosts = append(ownHosts, net.JoinHostPort(name, strconv.Itoa(l.pagePort)))
	}
	if err := l.hub.CheckOrigin(r.Header.Get("Origin"), ownHosts...); err != nil {
		return err
	}
	return v.handshake.Check(world)
}
