package udp

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/flynn/noise"

	"github.com/foretick/foretick/transport"
)

// handleHello answers a hello or queues it for greetAll. Until the cookie is
// valid it stores nothing. The caller holds l.mu.
func (l *Listener) handleHello(p *packet, replies *batch) {
	h := (*hello)(p.data)
	switch {
	case h[1] != version:
		l.hub.Count(transport.Malformed)
		replies.add(h.appendRefusal(replies.spare(), ErrVersion), p.route)
	case len(p.data) != helloSize:
		l.hub.Count(transport.Malformed)
	case !l.cookies.valid(h, p.route.remote, p.at):
		if [cookieSize]byte(h.cookie()) != [cookieSize]byte{} {
			l.hub.Count(transport.Forged)
		}
		retry := append(h.appendAnswer(replies.spare(), kindRetry), l.cookies.issue(h, p.route.remote, p.at)...)
		replies.add(retry, p.route)
	default:
		l.handleProvedHello(h, p, replies)
	}
}

func (l *Listener) handleProvedHello(h *hello, p *packet, replies *batch) {
	s := l.byHello[h.ephemeral()]
	switch {
	case s == nil:
		// A busy server says nothing, so that the client tries again.
		if err := l.begin(h, p); err != nil && !errors.Is(err, transport.ErrBusy) {
			replies.add(h.appendRefusal(replies.spare(), err), p.route)
		}
	case s.port != nil:
		l.hub.Count(transport.Replayed)
	case s.welcome != nil:
		replies.add(append(replies.spare(), s.welcome...), p.route)
	}
}

func (l *Listener) begin(h *hello, p *packet) error {
	if l.closed {
		return transport.ErrClosed
	}
	handshake, err := l.hub.Begin(p.route.remote)
	if err != nil {
		return err
	}
	s := &session{hello: *h, handshake: handshake, route: p.route, heard: p.at, writer: l.nextWriter()}
	select {
	case l.greeting <- s:
		l.byHello[h.ephemeral()] = s
		return nil
	default:
		handshake.Abandon()
		return transport.ErrBusy
	}
}

// greetAll does the Diffie-Hellman of each handshake, away from the packets of
// open connections, until ctx is done.
func (l *Listener) greetAll(ctx context.Context) {
	replies := new(batch)
	for {
		select {
		case s := <-l.greeting:
			l.greet(s, replies)
			l.send(replies, 0)
		case <-ctx.Done():
			return
		}
	}
}

func (l *Listener) greet(s *session, replies *batch) {
	id := l.unusedID()
	answer, err := l.answer(s, id)

	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case s.forgotten.Load():
	case err != nil:
		l.forget(s, err)
		replies.add(s.hello.appendRefusal(replies.spare(), err), s.route)
	default:
		s.world, s.channel, s.welcome = answer.world, answer.channel, answer.welcome
		l.byID[id] = s
		replies.add(append(replies.spare(), s.welcome...), s.route)
	}
}

// unusedID returns an id that stays unused, since only greetAll adds any. An id
// is no secret: it crosses the network in the clear.
func (l *Listener) unusedID() uint32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		if id := rand.Uint32(); id != 0 && l.byID[id] == nil {
			return id
		}
	}
}

// An answer is the outcome of the server's half of the Noise handshake.
type answer struct {
	world   string
	channel channel
	welcome []byte
}

func (l *Listener) answer(s *session, id uint32) (answer, error) {
	config := noiseConfig()
	config.StaticKeypair = l.key
	state, err := noise.NewHandshakeState(config)
	if err != nil {
		return answer{}, err
	}
	name, _, _, err := state.ReadMessage(nil, s.hello.message())
	if err != nil {
		l.hub.Count(transport.Forged)
		return answer{}, ErrWrongKey
	}
	world := strings.TrimRight(string(name), "\x00")
	if err := s.handshake.Check(world); err != nil {
		return answer{}, err
	}
	welcome, in, out, err := state.WriteMessage(s.hello.appendAnswer(nil, kindWelcome), binary.BigEndian.AppendUint32(nil, id))
	if err != nil {
		return answer{}, err
	}
	channel, err := newChannel(id, out, in)
	return answer{world: world, channel: channel, welcome: welcome}, err
}
