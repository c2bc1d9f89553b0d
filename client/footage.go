package client

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/untyped"
	"github.com/foretick/foretick/wire"
)

// maxFootage bounds the bytes that a broken server can make a client hold.
const maxFootage = 64 << 20

// footage puts the past, as the server sends it, into a client's entities and events. That
// client predicts nothing. It is a spectator, or the one behind a kill cam.
type footage struct {
	protocol.Screening
	client *Client
	playhead

	// waiting holds the messages that have yet to be decoded, and bytes their size.
	waiting [][]byte
	bytes   int
	// received heads the newest of them, and decoded the last that was taken out.
	received, decoded protocol.Still
	// shown heads the newest picture that has been decoded, if any has.
	shown protocol.Still

	// props are the entities of that picture, in its order.
	props  []prop
	chains protocol.Chains
	// prompt holds the events that are due on the predicted clock.
	prompt []untyped.Notice
	reader wire.Reader
}

type prop struct {
	protocol.Entrance
	chain *protocol.Chain
}

// screen readies a client with an empty world for some footage.
func (c *Client) screen(s protocol.Screening) {
	start := protocol.Still{Tick: s.Start}
	c.clock.zero = s.Start
	c.footage = &footage{Screening: s, client: c, received: start, decoded: start}
}

// receive keeps a message until its time comes. The reader has passed the subject.
func (f *footage) receive(r *wire.Reader, message []byte) error {
	f.received.Read(r)
	if f.received.Picture {
		f.arrived(f.client.clock.timeOf(f.received.Tick), f.lagOf(&f.received))
	}
	f.waiting, f.bytes = append(f.waiting, slices.Clone(message)), f.bytes+len(message)
	if f.bytes > maxFootage {
		return errors.New("too much footage is waiting")
	}
	return r.Err()
}

// lagOf keeps a still's lag within what an entity's history holds.
func (f *footage) lagOf(s *protocol.Still) time.Duration {
	c := f.client
	// Rounding down keeps the view on the very subtick, since the clock rounds down too.
	lag := time.Duration(s.Lag) * c.clock.period / sim.Subticks
	return min(lag, c.rate.Duration(sim.Ticks(protocol.BaselineRing(c.rate)-2)))
}

// show brings the client to the playhead.
func (f *footage) show(elapsed time.Duration) error {
	c, k, following := f.client, &f.client.clock, f.shown.Player
	k.predicted, k.origin = f.at, c.now-f.at
	c.tick = k.at(f.at).Tick
	taken := 0
	for ; taken < len(f.waiting) && (!f.shown.Picture || !f.shown.Tick.After(c.tick)); taken++ {
		f.bytes -= len(f.waiting[taken])
		if err := f.decode(f.waiting[taken]); err != nil {
			return err
		}
	}
	f.waiting = slices.Delete(f.waiting, 0, taken)

	f.easeLag(f.lagOf(&f.shown), elapsed, !k.started || f.shown.Player != following)
	k.view, k.started, c.status = f.at-f.lag, true, Synchronised
	f.prompt = slices.DeleteFunc(f.prompt, func(n untyped.Notice) bool {
		if !c.tick.Before(n.Tick) {
			c.events.due = append(c.events.due, n)
		}
		return !c.tick.Before(n.Tick)
	})
	c.collect()
	return nil
}

func (f *footage) decode(message []byte) error {
	c, r, q := f.client, &f.reader, &f.client.events
	r.Reset(message)
	r.Uint() // the subject
	f.decoded.Read(r)
	tick, heard := f.decoded.Tick, len(q.waiting)
	for r.Bool() {
		if event, on, value := protocol.ReadEvent(r, c.game, &q.pool); event != nil {
			q.serial++
			q.waiting = append(q.waiting, untyped.Notice{Event: event, Value: value, Entity: on, Tick: tick, Serial: q.serial})
		}
	}
	if f.decoded.Picture {
		f.shown, c.frames.newest = f.decoded, tick
		c.world.Begin(tick, false)
		f.readChanges(r, tick)
		f.readEntrances(r, tick)
		c.world.Settle()
	}
	// An event is heard when its entity is drawn on its tick.
	later := slices.DeleteFunc(q.waiting[heard:], func(n untyped.Notice) bool {
		e := c.find(n.Entity)
		prompt := n.Entity == 0 || e != nil && sim.Ahead(e.role)
		if prompt {
			f.prompt = append(f.prompt, n)
		}
		return prompt
	})
	q.waiting = q.waiting[:heard+len(later)]
	if len(q.waiting)+len(f.prompt) > maxEvents {
		return errors.New("too many events are waiting")
	}
	return r.Err()
}

func (f *footage) readChanges(r *wire.Reader, t sim.Tick) {
	rest, kept := f.props, f.props[:0]
	hold := func(n int) {
		for _, o := range rest[:n] {
			o.chain.Hold(t)
			f.place(r, o)
			kept = append(kept, o)
		}
		rest = rest[n:]
	}
	for r.Bool() {
		var change protocol.Change
		change.Read(r, len(rest))
		if r.Err() != nil {
			break
		}
		hold(change.Skipped)
		if o := rest[0]; change.Exit {
			f.remove(o, t)
		} else {
			o.chain.Read(r, t)
			f.place(r, o)
			kept = append(kept, o)
		}
		rest = rest[1:]
	}
	hold(len(rest))
	f.props = kept
}

func (f *footage) readEntrances(r *wire.Reader, t sim.Tick) {
	for r.Bool() {
		var o prop
		o.Read(r, f.client.game)
		o.chain = f.chains.Take(o.Kind, o.Form)
		o.chain.Read(r, t)
		f.place(r, o)
		f.props = append(f.props, o)
		if len(f.props) > protocol.MaxSlots {
			r.Fail(errBadEntrance)
		}
	}
}

var errBadEntrance = errors.New("a picture has too many entities, or one that has changed its kind")

// place stores a prop's newest state in its entity, unless r has failed.
func (f *footage) place(r *wire.Reader, o prop) {
	c, state := f.client, o.chain.Last()
	e := c.find(o.ID)
	if e == nil && c.world.Len() >= maxEntities || e != nil && e.Kind != o.Kind {
		r.Fail(errBadEntrance)
	}
	if r.Err() != nil {
		return
	}
	if e == nil {
		e = c.track(c.world.Add(o.Kind, o.ID, state.Tick))
	}
	e.revive(state.Tick)
	e.confirm()
	e.newest, e.form, e.borrowed, e.role = state.Tick, o.Form, 0, sim.Interpolated
	e.Load(e.Observed.Put(state.Tick, state.Header, state.State))
	// What the watched player predicted is drawn on that clock, from the same states.
	e.Simulated = e.Observed
	if o.Predicted {
		e.role = sim.Full
	}
}

func (f *footage) remove(o prop, t sim.Tick) {
	f.chains.Give(o.chain)
	e := f.client.find(o.ID)
	if e == nil {
		return
	}
	e.remove(t)
	e.Alive = false
	if last := e.latest(); last != nil && !e.Observed.Displaces(t, e.newest) {
		e.Observed.Put(t, last.Header, last.State).Alive = false
	}
}
