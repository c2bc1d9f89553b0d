package enginetest

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/row"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// peer speaks the protocol by hand, so that it can say what no honest side would.
type peer struct {
	session protocol.Session
	link    *link.Link[struct{}]
	now     func() time.Duration
	deliver func([]byte)
}

func newPeer(session protocol.Session, now func() time.Duration) *peer {
	return &peer{session: session, link: link.New[struct{}](tick, 1<<20), now: now}
}

// say sends a sound link header, and then whatever body writes.
func (p *peer) say(body func(*wire.Writer)) {
	var w wire.Writer
	protocol.Start(&w, protocol.TypeData)
	p.link.Begin(&w, p.now(), 1000)
	body(&w)
	p.deliver(p.session.Seal(nil, &w))
}

func nothing(w *wire.Writer) { w.Bool(false) }

func raw(data []byte) func(*wire.Writer) {
	return func(w *wire.Writer) {
		for _, b := range data {
			w.Bits(uint64(b), 8)
		}
	}
}

// Send takes the other side's datagram, and acknowledges it unread.
func (p *peer) Send(datagram []byte) {
	var r wire.Reader
	if t, err := p.session.Open(&r, datagram); err == nil && t == protocol.TypeData {
		if h, err := p.link.Read(&r, p.now(), func(*struct{}) {}); err == nil {
			p.link.Accept(h.Seq)
		}
	}
}

func (p *peer) Close() {}

func hello(t labtest.Failer, game *foretick.Game, version uint16) []byte {
	rules, err := game.Check()
	must(t, err)
	var w wire.Writer
	(&protocol.Hello{Version: version, Session: 77, Schema: rules.Hash()}).Write(&w)
	return protocol.Session(0).Seal(nil, &w)
}

// joinByHand joins a lab's server, whose slot 0 is then the peer's own walker.
func joinByHand(r labtest.Rig, game *foretick.Game) *peer {
	return greetByHand(r, hello(r.T, game, protocol.Version))
}

func greetByHand(r labtest.Rig, hello []byte) *peer {
	p := newPeer(77, r.Now)
	conn := r.Server.Accept(r.Now(), p)
	p.deliver = func(datagram []byte) { conn.Receive(r.Now(), datagram) }
	p.deliver(hello)
	var ready wire.Writer
	protocol.StartMessage(&ready, protocol.SubjectReady)
	p.link.Write(ready.Bytes())
	for range 3 {
		p.say(nothing)
		r.Play(tick)
	}
	return p
}

func (p *peer) claim(slot int, first foretick.Tick, view sim.Offset, inputs ...input) {
	kind := sim.TypeOf[input]()
	log, v := sim.NewInputLog(kind, 32), kind.New()
	for i, in := range inputs {
		log.Put(first.Add(foretick.Ticks(i)), sim.Sight{View: view, Predicted: view}, sim.Fill(v, in))
	}
	var block wire.Writer
	protocol.WriteInputs(&block, protocol.Run{First: first, Count: len(inputs)}, log)
	p.say(func(w *wire.Writer) {
		w.Bool(true)
		protocol.WriteBlock(w, slot, &block, true)
	})
}

func TestAnotherProtocolVersionIsRefusedInWords(t *testing.T) {
	game := labtest.Walkers()
	r := labtest.Start(t, game, lab.Config{})
	var answers labtest.Pipe
	r.Server.Accept(0, &answers).Receive(0, hello(t, game, protocol.Version+1))
	var reader wire.Reader
	var goodbye protocol.Goodbye
	_, err := protocol.Session(77).Open(&reader, answers.Sent[0])
	must(t, errors.Join(err, goodbye.Read(&reader)))
	if client.Reason(goodbye.Reason) != client.ReasonVersion || !strings.Contains(goodbye.Message, "protocol version") {
		t.Errorf("got %+v", goodbye)
	}
}

func TestFalseClaimsAreDroppedAndCounted(t *testing.T) {
	game := labtest.Walkers()
	r := labtest.Start(t, game, lab.Config{})
	honest := r.Add(nil)
	r.Settle()
	cheat := joinByHand(r, game)
	id, own := testgame.Own(r.World(), 2)
	_, victim := r.Truth(honest)
	run := input{X: 127}
	expect := func(what string, falseInputs uint64, moved float64, claim func(next foretick.Tick)) {
		t.Helper()
		before, x := r.Server.Stats().FalseInputs, own.Position.X
		for range 30 {
			claim(r.World().Tick().Add(1))
			r.Play(tick)
		}
		if got := r.Server.Stats().FalseInputs - before; got < falseInputs || falseInputs == 0 && got > 0 || own.Position.X-x > moved+0.01 || own.Position.X-x < moved-0.01 || victim.Position.X != 0 {
			t.Errorf("%s: %d counted, the cheat moved %v and the victim %v", what, got, own.Position.X-x, victim.Position.X)
		}
	}
	expect("for another's entity", 30, 0, func(next foretick.Tick) { cheat.claim(1, next, 0, run) })
	expect("for no entity", 30, 0, func(next foretick.Tick) { cheat.claim(999, next, 0, run) })
	expect("far ahead", 30, 0, func(next foretick.Tick) { cheat.claim(0, next.Add(500), 0, run) })
	expect("far behind", 30, 0, func(next foretick.Tick) { cheat.claim(0, next.Add(-90), 0, run) })
	expect("honest", 0, 6, func(next foretick.Tick) { cheat.claim(0, next, 0, run) })
	expect("twice for each tick", 30, 6, func(next foretick.Tick) {
		cheat.claim(0, next, 0, run)
		cheat.claim(0, next, 0, input{X: 126})
	})
	stamp := r.World().Tick().Add(1)
	twiceTheRate := func(foretick.Tick) {
		cheat.claim(0, stamp, 0, run, run)
		stamp = stamp.Add(2)
	}
	expect("at twice the rate", 2, 6, twiceTheRate)

	// The inputs stored ahead must not outlive the handover either.
	r.World().SetOwner(id, 0, 0)
	expect("after a handover", 30, 0, func(next foretick.Tick) { cheat.claim(0, next, 0, run) })
	r.World().SetOwner(id, 2, 2)
	expect("after getting it back", 0, 0, func(foretick.Tick) { cheat.say(nothing) })
}

func TestALieAboutTheViewStopsAtTheOldestPose(t *testing.T) {
	var reached []float64
	game := testgame.New(labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
		if in.Tap {
			reached = append(reached, -s.Rewind(s.Entity()).Time().Since(s.Tick()))
		}
	}))
	r := labtest.Start(t, game, lab.Config{})
	liar := joinByHand(r, game)
	for i, c := range []struct {
		claim sim.Offset
		want  float64
	}{{0, 1}, {5*256 + 128, 5.5}, {18 * 256, 17}, {65535, 17}} {
		liar.claim(0, r.World().Tick().Add(1), c.claim, input{Tap: true})
		r.Play(tick)
		if len(reached) != i+1 || reached[i] != c.want {
			t.Errorf("a claim of %d reached back %v; want %v", c.claim, reached, c.want)
		}
	}
}

func TestLimitsOnMessagesEndTheConnection(t *testing.T) {
	game := labtest.Walkers(foretick.Message[labtest.Note]{Name: "note"})
	r := labtest.Start(t, game, lab.Config{Server: server.Config{MaxMessage: 500, MaxQueued: 20_000}})
	var serverOnly wire.Writer
	protocol.WriteGameMessage(&serverOnly, &sim.Message{}, sim.TypeOf[labtest.Note]().New())
	for i, message := range [][]byte{make([]byte, 501), serverOnly.Bytes(), {0xff, 0xff}} {
		p := joinByHand(r, game)
		p.link.Write(message)
		p.say(nothing)
		r.Play(2 * tick)
		if got := r.Server.Stats(); got.BadMessages != uint64(i+1) || got.Connections != 0 {
			t.Errorf("message %d: %+v", i, got)
		}
	}
	joinByHand(r, game)
	for range 10 {
		foretick.Send(r.World(), 0, labtest.Note{Body: make([]byte, 4000)})
	}
	r.Play(2 * tick)
	if got := r.Server.Stats(); got.Overflows != 1 || got.Connections != 0 {
		t.Errorf("a client that acknowledges nothing: %+v", got)
	}
}

// everything is a game with something of every sort that can be decoded.
func everything() *foretick.Game {
	game := labtest.Shooting(func(uint32) foretick.Ticks { return 5 }, never)
	walkerKind := game.Declares[0].(foretick.Kind[walker, input])
	walkerKind.Policy, walkerKind.Forward = foretick.IfOwned, true
	game.Declares[0] = walkerKind
	game.Declares = append(game.Declares,
		foretick.Kind[labtest.Bag, foretick.NoInput]{Name: "bag"},
		foretick.Kind[labtest.Drifter, foretick.NoInput]{Name: "drifter", Policy: foretick.Soft, Forward: true},
		foretick.Message[labtest.Note]{Name: "note", Receive: func(*foretick.World, foretick.PlayerID, labtest.Note) {}},
	)
	game.Start = func(w *foretick.World) {
		foretick.Spawn(w, labtest.Bag{Items: []labtest.Item{{ID: 1, Worth: 2}}}, foretick.SpawnOptions{})
		foretick.Spawn(w, labtest.Drifter{}, foretick.SpawnOptions{})
	}
	return game
}

// serveByHand makes a client, and welcomes it as player 1.
func serveByHand(t labtest.Failer, game *foretick.Game, now *time.Duration) (*client.Client, *peer) {
	return serveByHandTo(t, game, client.Config{Seed: 1}, now)
}

func serveByHandTo(t labtest.Failer, game *foretick.Game, config client.Config, now *time.Duration) (*client.Client, *peer) {
	c, err := client.New(game, config)
	must(t, err)
	p := newPeer(0, func() time.Duration { return *now })
	c.Connect(0, func(datagram []byte) {
		var r wire.Reader
		var h protocol.Hello
		if kind, err := protocol.Session(0).Open(&r, datagram); err == nil && kind == protocol.TypeHello && h.Read(&r) == nil {
			p.session = h.Session
		} else {
			p.Send(datagram)
		}
	})
	p.deliver = func(datagram []byte) { c.Receive(*now, datagram) }
	var w wire.Writer
	(&protocol.Welcome{Player: 1, Rate: 30}).Write(&w)
	p.link.Write(w.Bytes())
	p.say(nothing)
	must(t, c.Update(0))
	return c, p
}

// frame starts the body of a datagram that describes a tick.
func frame(w *wire.Writer, t foretick.Tick) {
	w.Bool(true)
	(&protocol.Frame{Tick: t, Timing: protocol.Timing{Valid: true}}).Write(w)
}

// writeWalker writes a whole state, as a game with no learnt codes does.
func writeWalker(w *wire.Writer, state walker, form wire.Audience) {
	kind := &sim.Kind{State: sim.TypeOf[walker]()}
	kind.Layout = kind.NewLayout(new(row.Book))
	new(protocol.Coder).WriteState(w, kind, &sim.Snapshot{State: sim.Fill(kind.State.New(), state)}, protocol.Baselines{}, form)
}

func TestABadSpawnIsSkippedAndAMissingBaselineRejected(t *testing.T) {
	var now time.Duration
	game := labtest.Walkers()
	c, p := serveByHand(t, game, &now)
	spawn := func(w *wire.Writer, records *protocol.Entries, slot, kind int) {
		var block wire.Writer
		(&protocol.Spawn{ID: foretick.EntityID(slot + 1), Kind: &sim.Kind{Index: kind}, Form: wire.Observers}).Write(&block)
		writeWalker(&block, walker{Taps: 5}, wire.Observers)
		records.Write(w, protocol.Entry{Op: protocol.OpSpawn, Slot: slot})
		protocol.WriteSpawnBlock(w, &block)
	}
	p.say(func(w *wire.Writer) {
		var records protocol.Entries
		frame(w, 10)
		spawn(w, &records, 0, 42)
		spawn(w, &records, 1, 0)
		records.Write(w, protocol.Entry{})
		w.Bool(true)
	})
	p.say(func(w *wire.Writer) {
		frame(w, 11)
		new(protocol.Entries).Write(w, protocol.Entry{Op: protocol.OpDelta, Slot: 1, Basis: protocol.Basis{Age: 3}})
		w.Bits(0, 64)
	})
	got, ok := foretick.Get[*walker](c.World(), 2)
	if s := c.Stats(); !ok || got.Taps != 5 || c.World().Exists(1) || s.BadSpawns != 1 || s.MissingBaselines != 1 {
		t.Errorf("the good spawn is %+v; %+v", got, s)
	}
}

func TestAFailedReturnToViewLeavesTheLastState(t *testing.T) {
	for gap := range foretick.Ticks(70) {
		var now time.Duration
		c, p := serveByHand(t, labtest.Walkers(), &now)
		record := func(tick foretick.Tick, op protocol.Op, body func(*wire.Writer)) {
			p.say(func(w *wire.Writer) {
				var records protocol.Entries
				frame(w, tick)
				records.Write(w, protocol.Entry{Op: op, Rested: 1})
				body(w)
				records.Write(w, protocol.Entry{})
				w.Bool(true)
			})
		}
		spawn := func(tick foretick.Tick, form wire.Audience) {
			record(tick, protocol.OpSpawn, func(w *wire.Writer) {
				var block wire.Writer
				kind := &sim.Kind{Input: sim.TypeOf[input]()}
				(&protocol.Spawn{ID: 1, Kind: kind, Form: form}).Write(&block)
				if writeWalker(&block, walker{Taps: 5}, form); form == wire.Owner {
					(&protocol.Trailer{HasChecksum: true, Checksum: 1}).Write(&block, kind)
				}
				protocol.WriteSpawnBlock(w, &block)
			})
		}
		gone := foretick.Tick(11).Add(gap)
		spawn(10, wire.Observers)
		record(gone, protocol.OpRemove, func(w *wire.Writer) { w.Uint(0) })
		spawn(gone.Add(1), wire.Owner)
		record(gone.Add(3), protocol.OpWhole, func(w *wire.Writer) {
			writeWalker(w, walker{Taps: 5}, wire.Owner)
		})
		if got, ok := foretick.Get[*walker](c.World(), 1); !ok || got.Taps != 5 || c.Stats().Resyncs != 1 {
			t.Fatalf("after a gap of %d it is %+v; %+v", gap, got, c.Stats())
		}
	}
}

// bodies returns what follows the link header in the datagrams of a real game,
// and the reliable messages, for a fuzzer to start from.
func bodies(f *testing.F, toServer bool) (datagrams, messages [][]byte) {
	var listener *peer
	r := labtest.Start(f, everything(), lab.Config{Seed: 1})
	tapping := func(b *lab.Bot) func() {
		return func() { testgame.Steer(b.Client, input{X: 9, Tap: b.Rand.IntN(6) == 0}) }
	}
	r.AddWith(lab.PlayerConfig{Script: tapping, Link: &lab.Link{Drop: func(up bool, datagram []byte) bool {
		var reader wire.Reader
		var h protocol.Hello
		if _, err := protocol.Session(0).Open(&reader, datagram); err == nil && h.Read(&reader) == nil {
			listener = newPeer(h.Session, r.Now)
		} else if _, err := listener.session.Open(&reader, datagram); err == nil && up == toServer {
			_, err := listener.link.Read(&reader, 0, nil)
			must(f, err)
			var body wire.Writer
			for reader.Remaining() > 0 {
				body.Bool(reader.Bool())
			}
			datagrams = append(datagrams, append([]byte{}, body.Bytes()...))
			for m, _ := listener.link.NextMessage(); m != nil; m, _ = listener.link.NextMessage() {
				messages = append(messages, append([]byte{}, m...))
			}
		}
		return false
	}}})
	r.Add(tapping)
	r.Play(second)
	return datagrams, messages
}

func FuzzServer(f *testing.F) {
	datagrams, messages := bodies(f, true)
	for i := 2; i < len(datagrams); i += 4 {
		f.Add(datagrams[i-1], datagrams[i], messages[0], datagrams[i])
	}
	game := everything()
	f.Add([]byte{}, []byte{}, []byte{}, hello(f, game, protocol.Version))
	f.Fuzz(func(t *testing.T, first, second, message, whole []byte) {
		r := labtest.Start(t, game, lab.Config{})
		p := joinByHand(r, game)
		p.say(raw(first))
		r.Play(tick)
		p.link.Write(message)
		p.say(raw(second))
		var w wire.Writer
		raw(whole)(&w)
		p.deliver(p.session.Seal(nil, &w))
		r.Server.Accept(r.Now(), new(labtest.Pipe)).Receive(r.Now(), protocol.Session(0).Seal(nil, &w))
		r.Play(4 * tick)
	})
}

func FuzzClient(f *testing.F) {
	datagrams, messages := bodies(f, false)
	for i := 3; i < 12; i++ {
		f.Add(datagrams[i-2], datagrams[i-1], datagrams[i], messages[i%len(messages)], datagrams[i])
	}
	var standIns wire.Writer
	protocol.Start(&standIns, protocol.TypeStandIns)
	protocol.WriteTick(&standIns, 2, 32)
	standIns.Bool(true)
	(&protocol.StandIn{ID: 1}).Write(&standIns)
	standIns.Bool(false)
	f.Add(datagrams[3], datagrams[4], datagrams[5], messages[0], standIns.Bytes())
	game := everything()
	f.Fuzz(func(t *testing.T, first, second, third, message, whole []byte) {
		var now time.Duration
		c, p := serveByHand(t, game, &now)
		testgame.Steer(c, input{Tap: true})
		update := func() {
			now += tick
			var fault *foretick.Fault
			if err := c.Update(now); errors.As(err, &fault) {
				t.Fatal(fault, fault.Stack)
			}
			c.View()
			c.Stats()
		}
		empty := func(tick foretick.Tick) {
			p.say(func(w *wire.Writer) {
				frame(w, tick)
				new(protocol.Entries).Write(w, protocol.Entry{})
				w.Bool(true)
			})
			update()
		}
		for range 4 {
			empty(1)
		}
		for _, body := range [][]byte{first, second, third} {
			p.say(raw(body))
			update()
		}
		p.link.Write(message)
		var w wire.Writer
		raw(whole)(&w)
		for tick := range foretick.Tick(4) {
			empty(10 + tick*20)
			p.deliver(p.session.Seal(nil, &w))
		}
	})
}
