package session

import (
	"strings"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/bridge"
)

const (
	// longFrame is how long the engine may go without an update before the session updates
	// itself, and restAfter how long it then keeps the last input.
	longFrame = 100 * time.Millisecond
	restAfter = 250 * time.Millisecond
	// maxBacklog is the most numbers of events and messages that wait for the engine: 64 MB.
	maxBacklog = 8 << 20
)

// session is one client, and the goroutine that keeps it connected while the engine is busy.
type session struct {
	// mu is held while anything below is used.
	mu     sync.Mutex
	bridge *bridge.Bridge
	conn   *native.Conn
	names  []byte
	// end is why the client has stopped, if it has.
	end error
	// updated is when the engine last asked for an update.
	updated time.Time
	reply   []byte

	closing chan struct{}
	keeper  sync.WaitGroup
}

func open(b *bridge.Bridge, r *reader) (*session, error) {
	server, config := r.text("server"), native.Config{World: r.text("world")}
	name, token, payload, guest := r.text("name"), r.text("token"), string(r.bytes()), r.text("guest")
	for transport := range strings.FieldsSeq(r.text("transports")) {
		config.Transports = append(config.Transports, native.Transport(transport))
	}
	if len(r.rest) > 0 && r.whole() != 0 {
		b.Spectate()
	}
	if r.err != nil {
		return nil, r.err
	}
	names, err := b.Start(name, payload, guest)
	if err == nil && token != "" {
		err = b.Client().SetToken(token)
	}
	if err != nil {
		return nil, err
	}
	s := &session{bridge: b, names: append([]byte(nil), bridge.Bytes(names)...), updated: time.Now(), closing: make(chan struct{})}
	if s.conn, err = native.Open(server, b.Client(), config); err != nil {
		return nil, fail(BadArgument, "%w", err)
	}
	s.keeper.Go(s.keepUp)
	return s, nil
}

func (s *session) close() {
	close(s.closing)
	s.keeper.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end = fail(StaleHandle, "the client has been closed")
	_ = guard(s.conn.Close) // nobody is left to tell
}

// keepUp runs the client through a long frame or a loading screen.
func (s *session) keepUp() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-s.closing:
			return
		case <-timer.C:
			timer.Reset(s.standIn())
		}
	}
}

// standIn updates the client if the engine has not, and returns how long to wait.
func (s *session) standIn() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	away := time.Since(s.updated)
	if away < longFrame {
		return longFrame - away
	}
	s.advance(away > restAfter)
	if s.end != nil {
		return time.Hour
	}
	const shortest, longest = 2 * time.Millisecond, 20 * time.Millisecond
	return min(max(time.Until(s.conn.Next()), shortest), longest)
}

func (s *session) advance(rest bool) {
	if s.end != nil {
		return
	}
	s.end = guard(func() error {
		if rest {
			s.bridge.Rest()
		}
		return s.conn.Update()
	})
	if s.end == nil && s.bridge.Backlog() > maxBacklog {
		s.end = fail(Fault, "the engine has not taken its events for too long")
	}
}

func (s *session) answer(op int, r *reader, give func([]byte)) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if op != opAgain {
		s.reply, err = s.perform(op, r)
	}
	if r.err != nil {
		return r.err
	}
	if err == nil {
		give(s.reply)
	}
	return err
}

// perform does nothing once the reader has failed.
func (s *session) perform(op int, r *reader) (reply []byte, err error) {
	switch op {
	case opNames:
		return s.names, nil
	case opUpdate:
		return s.update(), nil
	case opBind:
		group, name, layout := r.whole(), r.text("name"), r.text("layout")
		index, err := bind(s.bridge.Rules(), group, name, layout)
		return bridge.Bytes([]float64{float64(index)}), err
	case opInput:
		if kind, entity := r.whole(), r.whole(); r.err == nil {
			err = s.setInput(kind, foretick.EntityID(entity), r.rest)
		}
	case opSend:
		if message := r.whole(); r.err == nil {
			err = s.send(message, r.rest)
		}
	case opCall:
		return s.call(r)
	case opExplain:
		if on := r.whole(); r.err == nil {
			s.bridge.SetExplaining(on != 0)
		}
	case opFollow:
		if player := r.player(); r.err == nil {
			err = s.bridge.Client().Follow(player)
		}
	case opRoam:
		if eye := r.point(); r.err == nil {
			err = s.bridge.Client().Roam(eye)
		}
	case opSkip:
		s.bridge.Client().SkipKillCam()
	default:
		r.fail("there is no operation %d", op)
	}
	return nil, err
}

func (s *session) setInput(kind int, entity foretick.EntityID, value []float64) error {
	if kinds := s.bridge.Rules().Kinds; kind < len(kinds) {
		if err := checkText(kinds[kind].Input.Schema, value); err != nil {
			return err
		}
	}
	return s.bridge.SetInput(kind, entity, value)
}

func (s *session) send(message int, value []float64) error {
	if messages := s.bridge.Rules().Messages; message < len(messages) {
		if err := checkText(messages[message].Type.Schema, value); err != nil {
			return err
		}
	}
	return s.bridge.Send(message, value)
}

func (s *session) update() []byte {
	s.advance(false)
	s.updated = time.Now()
	where := bridge.Whereabouts{World: s.bridge.Client().WorldName(), Trouble: s.conn.Resuming()}
	if s.conn.Transport() != "" {
		where.Line = 1
	}
	return bridge.Bytes(s.bridge.Report(s.end, where, bridge.BlendedStates))
}

func (s *session) call(r *reader) ([]byte, error) {
	forms := []bridge.Form{bridge.Nothing, bridge.Numbers, bridge.Binary, bridge.Text}
	name, in, out := r.text("name"), r.whole(), r.whole()
	if in >= len(forms) || out >= len(forms) {
		return nil, fail(BadArgument, "there is no form %d", max(in, out))
	}
	argument := bridge.Bytes(r.rest)
	switch forms[in] {
	case bridge.Binary:
		argument = r.bytes()
	case bridge.Text:
		argument = []byte(r.text("argument"))
	}
	if r.err != nil {
		return nil, r.err
	}
	return s.bridge.Call(name, forms[in], forms[out], argument)
}
