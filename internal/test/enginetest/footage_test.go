package enginetest

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// soundFootage returns a screening, and three pictures in which a walker comes, moves and goes.
func soundFootage(t labtest.Failer, game *foretick.Game, show protocol.Show) (messages [4][]byte) {
	rules, err := game.Check()
	must(t, err)
	var w wire.Writer
	(&protocol.Screening{Show: show, Moment: 10, Last: 21}).Write(&w)
	messages[0] = slices.Clone(w.Bytes())

	kind := (*sim.Rules)(rules).Definition().Kinds[0]
	chain, last := new(protocol.Chains).Take(kind, wire.Owner), protocol.Still{}
	for i := range 3 {
		still := protocol.Still{Tick: foretick.Tick(1 + 10*i), Picture: true, Player: 2, Viewpoint: 1, Lag: 300}
		state := &sim.Snapshot{State: sim.Fill(kind.State.New(), walker{Position: labtest.Along(float64(i))})}
		still.Write(&w, &last)
		w.Bool(false)
		if i > 0 {
			w.Bool(true)
			protocol.Change{Exit: i == 2}.Write(&w)
		} else {
			w.Bool(false)
			w.Bool(true)
			(&protocol.Entrance{ID: 1, Kind: kind, Form: wire.Owner, Predicted: true}).Write(&w)
		}
		if i < 2 {
			chain.Write(&w, still.Tick, state)
		}
		w.Bits(0, 2)
		messages[i+1], last = slices.Clone(w.Bytes()), still
	}
	return messages
}

// showByHand sends a client some messages. It returns the most entities drawn, and how the client ended.
func showByHand(t *testing.T, game *foretick.Game, spectate bool, messages ...[]byte) (drawn int, end error) {
	var now time.Duration
	c, p := serveByHandTo(t, game, client.Config{Seed: 1, Spectate: spectate}, &now)
	for i := range 30 {
		if i < len(messages) {
			p.link.Write(messages[i])
		}
		p.say(nothing)
		now += tick
		end = c.Update(now)
		if fault, ok := errors.AsType[*foretick.Fault](end); ok {
			t.Fatal(fault, fault.Stack)
		}
		drawn = max(drawn, len(c.View().Entities))
		if cam := c.KillCam(); cam != nil {
			drawn = max(drawn, len(cam.Entities))
		}
		c.Stats()
	}
	return drawn, end
}

func TestFootageThatMakesNoSenseEndsTheConnection(t *testing.T) {
	game := everything()
	for spectate, show := range map[bool]protocol.Show{true: protocol.ShowMatch, false: protocol.ShowKillCam} {
		m := soundFootage(t, game, show)
		if drawn, end := showByHand(t, game, spectate, m[:]...); drawn != 1 || end != nil {
			t.Errorf("sound footage drew %d entities, and ended with %v", drawn, end)
		}
		_, noEntrance := showByHand(t, game, spectate, m[0], m[2], m[2], m[3])
		_, wrongRole := showByHand(t, game, !spectate, m[0])
		for _, err := range []error{noEntrance, wrongRole} {
			if end, ok := errors.AsType[*client.Disconnect](err); !ok || end.Reason != client.ReasonProtocol {
				t.Errorf("bad footage ended with %v", err)
			}
		}
	}
}

// Explaining has the server watch every forwarded entity, which is of no use to a spectator.
func TestOnlyAPlayerCanHaveTheServerExplain(t *testing.T) {
	game := everything()
	game.Spectators = new(foretick.Spectators)
	rules, err := game.Check()
	must(t, err)
	for _, spectate := range []bool{false, true} {
		r := labtest.Start(t, game, lab.Config{})
		var w wire.Writer
		(&protocol.Hello{Version: protocol.Version, Session: 77, Schema: rules.Hash(), Spectate: spectate}).Write(&w)
		p := greetByHand(r, protocol.Session(0).Seal(nil, &w))
		protocol.StartMessage(&w, protocol.SubjectExplain)
		w.Bool(true)
		p.link.Write(w.Bytes())
		p.say(nothing)
		r.Play(3 * tick)
		watched := slices.ContainsFunc((*sim.World)(r.World()).Active(), func(e *sim.Entity) bool { return e.Watch != nil })
		if stats := r.Server.Stats(); watched == spectate || stats.Players+stats.Spectators != 1 || stats.BadMessages > 0 {
			t.Errorf("with Spectate %t, the server watches entities: %t, and has %+v", spectate, watched, stats)
		}
	}
}

func FuzzFootage(f *testing.F) {
	game := everything()
	for spectate, show := range map[bool]protocol.Show{true: protocol.ShowMatch, false: protocol.ShowKillCam} {
		m := soundFootage(f, game, show)
		f.Add(spectate, m[0], m[1], m[2], m[3])
	}
	f.Fuzz(func(t *testing.T, spectate bool, screening, first, second, third []byte) {
		_, _ = showByHand(t, game, spectate, screening, first, second, third) // any end but a fault will do
	})
}

func FuzzSpectator(f *testing.F) {
	game := everything()
	game.Spectators = &foretick.Spectators{FreeCamera: true, Private: true}
	for _, camera := range []protocol.Camera{{Player: 1}, {Free: true, Eye: labtest.Along(1e300)}} {
		var w wire.Writer
		camera.Write(&w)
		f.Add(w.Bytes(), []byte{})
	}
	rules, err := game.Check()
	must(f, err)
	f.Fuzz(func(t *testing.T, message, datagram []byte) {
		r := labtest.Start(t, game, lab.Config{})
		r.Add(nil)
		var w wire.Writer
		(&protocol.Hello{Version: protocol.Version, Session: 77, Schema: rules.Hash(), Spectate: true}).Write(&w)
		p := greetByHand(r, protocol.Session(0).Seal(nil, &w))
		p.link.Write(message)
		p.say(raw(datagram))
		r.Play(10 * tick)
		if stats := r.Server.Stats(); stats.Players != 1 || stats.Spectators != 1 {
			t.Errorf("the server has %+v", stats)
		}
	})
}
