package udp

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/flynn/noise"

	"github.com/foretick/foretick/transport"
)

// A Listener hands UDP connections to the worlds of a hub.
type Listener struct {
	hub    *transport.Hub
	limits transport.Limits
	key    noise.DHKey
	addr   netip.AddrPort
	socket *socket

	reader   reader
	writers  []writer
	greeting chan *session // proved hellos that await their Diffie-Hellman

	// mu guards these, and all of a session that its writer does not use. It is never
	// held over a system call or a Diffie-Hellman.
	mu      sync.Mutex
	byID    map[uint32]*session
	byHello map[PublicKey]*session // every session, by its client's ephemeral key
	cookies cookieJar
	dealt   int // how far the writers' turns have come
	closed  bool

	stop      context.CancelFunc
	stopPolls func()
	workers   sync.WaitGroup // all goroutines but the reader's
	reading   sync.WaitGroup
	closeOnce sync.Once
}

// Listen serves the worlds of hub on a UDP address such as ":7777", which takes
// both IPv4 and IPv6.
func Listen(hub *transport.Hub, address string, key PrivateKey) (*Listener, error) {
	public, err := key.public()
	if err != nil || key == (PrivateKey{}) {
		return nil, fmt.Errorf("udp: listen on %s: the private key is not set; use GenerateKey", address)
	}
	socket, addr, err := bind(address)
	if err != nil {
		return nil, fmt.Errorf("udp: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &Listener{
		hub:      hub,
		limits:   hub.Limits(),
		key:      noise.DHKey{Private: key[:], Public: public[:]},
		addr:     addr,
		socket:   socket,
		writers:  newWriters(),
		greeting: make(chan *session, hub.Limits().HalfOpen),
		byID:     map[uint32]*session{},
		byHello:  map[PublicKey]*session{},
		cookies:  newCookieJar(),
		stop:     stop,
	}
	l.stopPolls = hub.OnDrain(l.poll)
	l.reading.Go(l.readAll)
	for i := range l.writers {
		l.workers.Go(func() { l.writeAll(ctx, &l.writers[i]) })
	}
	l.workers.Go(func() { l.greetAll(ctx) })
	l.workers.Go(func() { l.expireAll(ctx) })
	return l, nil
}

func bind(address string) (*socket, netip.AddrPort, error) {
	listener, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, netip.AddrPort{}, err
	}
	conn := listener.(*net.UDPConn)
	// A system that refuses the size keeps its default, which serves fewer.
	_ = conn.SetReadBuffer(socketBuffer)
	_ = conn.SetWriteBuffer(socketBuffer)
	addr := conn.LocalAddr().(*net.UDPAddr).AddrPort()
	socket, err := newSocket(conn)
	return socket, addr, err
}

// Addr returns the address that the listener is bound to.
func (l *Listener) Addr() netip.AddrPort { return l.addr }

// PublicKey returns the key that clients pass to [Dial].
func (l *Listener) PublicKey() PublicKey { return PublicKey(l.key.Public) }

// Close sends what is queued, closes every connection and frees the socket.
func (l *Listener) Close() error {
	var err error
	l.closeOnce.Do(func() {
		l.stopPolls()
		l.closeSessions()
		l.stop()
		l.workers.Wait()
		l.socket.interrupt()
		l.reading.Wait()
		l.reader.mu.Lock() // a drain may still be reading
		defer l.reader.mu.Unlock()
		err = l.socket.close()
	})
	return err
}

func (l *Listener) closeSessions() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	for _, s := range l.byHello {
		if s.port == nil {
			l.forget(s, transport.ErrClosed)
			continue
		}
		s.port.Close()
		s.Close() // in case a world is midway through closing it
	}
}

// expireAll forgets the sessions that have waited too long, until ctx is done.
func (l *Listener) expireAll(ctx context.Context) {
	ticker := time.NewTicker(min(l.limits.HandshakeTimeout, l.limits.IdleTimeout) / 4)
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			l.expire(now)
		case <-ctx.Done():
			return
		}
	}
}

func (l *Listener) expire(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.byHello {
		timeout := l.limits.IdleTimeout
		if s.port == nil {
			timeout = l.limits.HandshakeTimeout
		}
		if now.Sub(s.heard) > timeout {
			l.forget(s, transport.ErrTimeout)
		}
	}
}

// forget ends a session without a word to its peer. The caller holds l.mu.
func (l *Listener) forget(s *session, reason error) {
	if s.forgotten.Swap(true) {
		return
	}
	delete(l.byHello, s.hello.ephemeral())
	delete(l.byID, s.channel.id)
	if s.port == nil {
		s.handshake.Abandon()
	} else {
		s.port.Release(reason)
	}
}

// send writes and empties a batch.
func (l *Listener) send(b *batch, patience time.Duration) {
	for range l.socket.write(b, patience) {
		l.hub.Count(transport.Unsent)
	}
	b.length = 0
}
