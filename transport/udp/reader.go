package udp

import (
	"bytes"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/foretick/foretick/transport"
)

const (
	// batchesPerRead bounds the time that a flood can take from a tick.
	batchesPerRead = 32

	challengeInterval = 100 * time.Millisecond
)

// A reader is the right to read the socket, and the room to do so. A packet has
// one reply at most, so the replies to a batch fit in a batch.
type reader struct {
	mu      sync.Mutex
	batch   batch
	replies batch
}

// readAll reads between drains, so that the kernel's buffer does not overflow
// and handshakes do not wait for a tick.
func (l *Listener) readAll() {
	for l.socket.wait() {
		l.reader.mu.Lock()
		emptied, err := l.read()
		l.reader.mu.Unlock()
		if err != nil {
			return
		}
		if emptied {
			time.Sleep(gatherTime)
		}
	}
}

// poll reads what has gathered, unless somebody else is doing so.
func (l *Listener) poll() {
	if gatherTime > 0 && l.reader.mu.TryLock() {
		defer l.reader.mu.Unlock()
		_, _ = l.read() // it fails only once the listener has closed
	}
}

// read handles the waiting packets. The caller holds l.reader.mu.
func (l *Listener) read() (emptied bool, err error) {
	in, replies := &l.reader.batch, &l.reader.replies
	for range batchesPerRead {
		if err := l.socket.read(in); err != nil {
			return true, err
		}
		l.mu.Lock()
		for i := range in.length {
			l.handle(&in.packets[i], replies)
		}
		l.mu.Unlock()
		l.send(replies, 0)
		if !in.full() {
			return true, nil
		}
	}
	return false, nil
}

// handle acts on one packet from anybody. The caller holds l.mu.
func (l *Listener) handle(p *packet, replies *batch) {
	switch {
	case len(p.data) > maxPacket:
		l.hub.Count(transport.Oversized)
	case isSealed(p.data):
		l.handleSealed(p, replies)
	case len(p.data) >= helloSize && p.data[0] == kindHello:
		l.handleHello(p, replies)
	default:
		l.hub.Count(transport.Malformed)
	}
}

func (l *Listener) handleSealed(p *packet, replies *batch) {
	s := l.byID[connectionID(p.data)]
	if s == nil {
		if p.data[0] != kindClose { // the spare copies of a close are no fault
			l.hub.Count(transport.Forged)
		}
		return
	}
	payload, newest, err := s.channel.open(p.data)
	if errors.Is(err, errReplayed) {
		l.hub.Count(transport.Replayed)
		return
	}
	if err != nil {
		l.hub.Count(transport.Forged)
		return
	}
	if s.port == nil && !l.accept(s, replies) {
		return
	}
	s.heard = p.at
	switch p.data[0] {
	case kindData:
		s.port.Deliver(payload, p.at)
	case kindClose:
		l.forget(s, transport.ErrPeerClosed)
		return
	case kindResponse:
		s.finishProbe(p, payload)
	}
	if newest && p.route != s.route {
		s.startProbe(p, replies)
	}
}

// accept opens a session whose client has shown that it holds the keys.
func (l *Listener) accept(s *session, replies *batch) bool {
	s.mu.Lock() // the world may send as soon as it is told
	defer s.mu.Unlock()
	port, err := s.handshake.Accept(s.world, "udp", s)
	if err != nil {
		_ = s.sealInto(replies, s.route, kindClose, nil) // the first packet cannot fail
		l.forget(s, err)
		return false
	}
	s.port, s.handshake, s.welcome = port, nil, nil
	return true
}

// startProbe challenges the address that p came from. That address may be a
// victim's, so it gets no more bytes than it seems to have sent.
func (s *session) startProbe(p *packet, replies *batch) {
	if len(p.data) < overhead+challengeSize || p.at.Sub(s.probe.sent) < challengeInterval {
		return
	}
	if s.probe.route != p.route {
		s.probe.route = p.route
		_, _ = rand.Read(s.probe.challenge[:]) // documented never to fail
	}
	s.probe.sent = p.at
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.sealInto(replies, p.route, kindChallenge, s.probe.challenge[:]) // the writer ends a spent session
}

func (s *session) finishProbe(p *packet, response []byte) {
	if p.route == s.probe.route && bytes.Equal(response, s.probe.challenge[:]) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.route, s.probe.route = p.route, route{}
		s.port.Move(p.route.remote)
	}
}
