package session

import (
	"errors"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/stagetest"
	"github.com/foretick/foretick/wire"
)

// bench is a table alone, whose clients are played by hand.
type bench struct {
	*Table
	t     *testing.T
	world *stagetest.World
	clock scene.Clock
	// peers and admissions are by the connection's name.
	peers      map[string]*peer
	admissions map[string]*Admission
	load       *Load
	// heard lists what the world and the clients have been told since the last step.
	heard []string
}

// peer is the client's end of one connection.
type peer struct {
	bench  *bench
	name   string
	conn   *Conn
	stream *link.Link[struct{}]
	ended  bool
}

const seal protocol.Session = 7

func newBench(t *testing.T, loads bool) *bench {
	game := &foretick.Game{Name: "bench", Declares: []foretick.Declaration{foretick.Kind[foretick.NoInput, foretick.NoInput]{Name: "thing"}}}
	b := &bench{t: t, world: stagetest.New(t, game), peers: map[string]*peer{}, admissions: map[string]*Admission{}}
	config := Config{
		Admit:      func(a *Admission) { b.admissions[a.Hello.Name] = a },
		MaxPlayers: 1, Timeout: 10 * time.Second, JoinTimeout: time.Minute, Grace: 30 * time.Second,
		MaxMessage: 1000, MaxQueued: 1000, Entropy: rand.NewChaCha8([32]byte{}), Logger: slog.New(slog.DiscardHandler),
	}
	if loads {
		config.Load = func(l *Load) { b.load = l }
	}
	b.Table = New(config, b.world.Scene.World, &b.clock, interest.New(&b.world.Scene, &b.clock))
	return b
}

func (b *bench) Join(sim.Player)                               { b.heard = append(b.heard, "join") }
func (b *bench) Leave(sim.PlayerID)                            { b.heard = append(b.heard, "leave") }
func (b *bench) Deliver(sim.PlayerID, *sim.Message, sim.Value) {}

func (p *peer) Close() {}

func (p *peer) Send(datagram []byte) {
	var r wire.Reader
	var goodbye protocol.Goodbye
	if t, _ := seal.Open(&r, datagram); t == protocol.TypeGoodbye && goodbye.Read(&r) == nil && !p.ended {
		p.ended, p.bench.heard = true, append(p.bench.heard, p.name+":"+goodbye.Reason)
	}
}

func (p *peer) say(under protocol.Session, write func(*wire.Writer)) {
	var w wire.Writer
	write(&w)
	p.conn.Receive(p.bench.clock.Now, under.Seal(nil, &w))
}

func (b *bench) connect(name string, key protocol.ResumeKey) {
	p := &peer{bench: b, name: name, stream: link.New[struct{}](time.Second/30, 1000)}
	b.peers[name], p.conn = p, b.Accept(b.clock.Now, p)
	p.say(0, (&protocol.Hello{Version: protocol.Version, Session: seal, Schema: b.game.Hash, Resume: key, Name: name}).Write)
}

// do takes one step of a script, and then runs a tick.
func (b *bench) do(verb, name string) {
	switch p := b.peers[name]; verb {
	case "hello":
		b.connect(name, protocol.ResumeKey{})
	case "resume":
		b.connect(name, b.peers["a"].conn.session.key)
	case "admit":
		b.admissions[name].Answer(Identity{Account: "one"}, nil)
	case "admit-other":
		b.admissions[name].Answer(Identity{Account: "another"}, nil)
	case "ready":
		p.say(seal, func(w *wire.Writer) {
			protocol.StartMessage(w, protocol.SubjectReady)
			p.stream.Write(w.Bytes())
			protocol.Start(w, protocol.TypeData)
			p.stream.Begin(w, b.clock.Now, 100)
			w.Bool(false)
		})
	case "load":
		b.load.Answer("", nil)
	case "fail-load":
		b.load.Answer("", errors.New("no"))
	case "goodbye":
		p.say(seal, (&protocol.Goodbye{Reason: protocol.ReasonLeft}).Write)
	case "lose":
		p.conn.Lost()
	case "kick":
		b.Kick(1, "")
	default:
		wait, err := time.ParseDuration(verb)
		if err != nil {
			b.t.Fatal(err)
		}
		b.clock.Now += wait
	}
	b.FinishAdmissions()
	if err := b.Visit(b); err != nil {
		b.t.Fatal(err)
	}
}

// outcome names the state of the first connection's session, and what has been heard.
func (b *bench) outcome() string {
	s, heard := b.peers["a"].conn.session, b.heard
	b.heard = nil
	state := s.state.String()
	if b.byID[s.ID] != s && (s.conn == nil || s.conn.closed) {
		state = "gone"
	}
	return strings.Join(append([]string{state}, heard...), " ")
}

// Each line is a step, and after the colon the first session's state and what was heard.
func TestSessionScripts(t *testing.T) {
	const admitted = "hello a: admitting\n admit a: loading\n"
	const playing = admitted + "ready a: playing join\n"
	for name, script := range map[string]string{
		"goodbye":    playing + "goodbye a: gone leave",
		"kick":       playing + "kick: gone a:kicked leave\n resume b: gone\n admit b: gone\n ready b: gone join",
		"grace ends": playing + "11s: grace a:timeout\n 29s: grace\n 2s: gone leave",
		"resume":     playing + "lose a: grace\n 29s: grace\n resume b: loading\n 5s: loading\n ready b: playing",
		"a resume that drops again starts a new grace": playing + "lose a: grace\n 29s: grace\n resume b: loading\n lose b: grace\n 29s: grace\n 2s: gone leave",
		"resume over a live connection":                playing + "resume b: loading a:replaced\n goodbye a: loading\n ready b: playing",
		"the account takes over":                       playing + "hello b: playing\n admit b: loading a:replaced\n ready b: playing",
		"grace keeps the seat":                         playing + "lose a: grace\n hello b: grace\n admit-other b: grace b:full",
		"the seat frees while another is admitting":    playing + "hello b: playing\n goodbye a: gone leave\n admit-other b: gone\n ready b: gone join",
		"two race for one seat":                        "hello a: admitting\n hello b: admitting\n admit-other b: admitting\n admit a: gone a:full",
		"the answer comes too late":                    "hello a: admitting\n lose a: gone\n admit a: gone\n hello b: gone\n admit-other b: gone",
		"ready before the answer":                      "hello a: admitting\n ready a: admitting\n admit a: loading",
		"ready twice":                                  playing + "ready a: grace a:protocol",
		"one that never joined has a short grace":      admitted + "lose a: grace\n 11s: gone",
		"kicked in grace":                              playing + "lose a: grace\n kick: gone leave",

		"load":                           admitted + "ready a: loading\n 5s: loading\n load: playing join",
		"load refused":                   admitted + "ready a: loading\n fail-load: gone a:denied",
		"load ends in grace":             admitted + "ready a: loading\n lose a: grace\n load: grace join\n resume b: loading\n ready b: playing",
		"load ends before a new client":  admitted + "ready a: loading\n resume b: loading a:replaced\n load: loading join\n ready b: playing",
		"load outlasts a new client":     admitted + "ready a: loading\n resume b: loading a:replaced\n ready b: loading\n load: playing join",
		"load is not wanted after leave": admitted + "ready a: loading\n goodbye a: gone\n load: gone",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, strings.HasPrefix(name, "load"))
			for line := range strings.Lines(script) {
				step, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
				verb, name, _ := strings.Cut(step, " ")
				b.do(verb, name)
				if got := b.outcome(); got != want {
					t.Fatalf("after %q: got %q, want %q", step, got, want)
				}
			}
		})
	}
}
