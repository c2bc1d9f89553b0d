package sim

import (
	"fmt"
	"slices"
	"sync"

	"github.com/foretick/foretick/collide"
)

// Machine is the server or client that runs a world.
type Machine interface {
	// Predicts reports whether a player's client runs such an entity ahead of
	// the server.
	Predicts(player PlayerID, id EntityID, h *Header) bool
	// Spawned tells of an entity that a rule has just made.
	Spawned(e *Entity)
	// Borrow readies an entity that is not Live to be read by a rule.
	Borrow(e *Entity)
	// Emit takes an event raised on an entity, or on the world if that is nil.
	Emit(on *Entity, event *Event, v Value)
	// Send takes a message for a player, or for all if that is zero.
	Send(to PlayerID, message *Message, v Value)
	// Near appends the entities whose hitboxes may lately have been in bounds, removed ones too.
	Near(dst []*Entity, bounds collide.Bounds) []*Entity
	// Drawn says how a player who had some frames drew an entity between tick t and the next.
	Drawn(player PlayerID, e *Entity, t Tick, frames Received) Drawn
}

// Setup describes a world.
type Setup struct {
	Game *Definition
	Rate Rate
	// Start is the tick at which simulated time is zero.
	Start Tick
	// Self is the client's player, and zero on the server.
	Self PlayerID
	Seed uint64
	// Place is where the world is in a realm. Only the server has it.
	Place string
	// History is how far back a rewind reaches, and MaxRewind the longest that
	// may be claimed. Only the server has them.
	History, MaxRewind Ticks
	// Misfit, if set, is told of each value that was too large for its field.
	Misfit func(what string, err error)
}

// World is the entities of one machine at one tick.
//
// Its fields are unexported so that the root package can declare its own World
// from this one, and show only its own methods.
type World struct {
	// Kicked, if set, hears of each player that the rules kick.
	Kicked func(PlayerID)

	setup     Setup
	machine   Machine
	tick      Tick
	age       int64 // the ticks from the start to tick
	replaying bool

	order   []*Entity // in the order that they run
	active  []*Entity // those of order that are not shelved
	pending []*Entity // added since order was last settled
	byID    map[EntityID]*Entity
	remains map[EntityID]*Entity
	pools   [][]*Entity // released entities, by kind
	made    int         // counts the entities allocated
	lastID  EntityID
	roster  []Member
	owners  owners
	locals  locals

	sleepers sleepers
	shelf    shelf
	released []*Entity // scratch

	run     uint64 // counts calls of Begin
	running position
	tracer  Tracer

	previous, events, messages []Value // one scratch value for each declaration
	queries                    sync.Pool
}

// NewWorld makes an empty world at its starting tick.
func NewWorld(setup Setup, machine Machine) *World {
	w := &World{
		setup:   setup,
		machine: machine,
		tick:    setup.Start,
		byID:    map[EntityID]*Entity{},
		pools:   make([][]*Entity, len(setup.Game.Kinds)),
		shelf:   shelf{kinds: make([]int, len(setup.Game.Kinds))},
	}
	for _, k := range setup.Game.Kinds {
		w.previous = append(w.previous, k.State.New())
	}
	for _, e := range setup.Game.Events {
		w.events = append(w.events, e.Type.New())
	}
	for _, m := range setup.Game.Messages {
		w.messages = append(w.messages, m.Type.New())
	}
	w.queries.New = func() any { return new(queryScratch) }
	return w
}

// Setup returns the world's description.
func (w *World) Setup() *Setup { return &w.setup }

// Game returns the world's rules.
func (w *World) Game() *Definition { return w.setup.Game }

// IsServer reports whether this is the authoritative world.
func (w *World) IsServer() bool {
	w.Look()
	return w.setup.Self == 0
}

// Tick returns the tick being run, or between ticks the last one run.
func (w *World) Tick() Tick { return w.tick }

// Replaying reports whether the tick has been predicted before.
func (w *World) Replaying() bool {
	w.Look()
	return w.replaying
}

// Begin starts tick t.
func (w *World) Begin(t Tick, replaying bool) {
	w.age, w.tick, w.replaying = w.Age(t), t, replaying
	w.run++
	w.Settle()
}

// Run returns a number that changes each time a tick is begun.
func (w *World) Run() uint64 { return w.run }

// LastID returns the last id that was counted out.
func (w *World) LastID() EntityID { return w.lastID }

// SetLastID has the counting of ids go on from another, for a playback.
func (w *World) SetLastID(id EntityID) { w.lastID = id }

// Entities returns every settled entity in running order, removed ones too. What is done on
// each tick should keep to [World.Active].
func (w *World) Entities() []*Entity { return w.order }

// Len returns the number of entities in use.
func (w *World) Len() int { return len(w.byID) }

// Pending returns the entities added since the order was last settled.
func (w *World) Pending() []*Entity { return w.pending }

// Lookup returns the entity with an id, whether or not it is alive.
func (w *World) Lookup(id EntityID) *Entity { return w.byID[id] }

// Find returns a living entity for a rule to use, or nil.
func (w *World) Find(id EntityID) *Entity {
	if e := w.byID[id]; e != nil && w.Use(e) {
		return e
	}
	return nil
}

// Use readies an entity for a rule, and reports whether it is alive.
func (w *World) Use(e *Entity) bool {
	if e.Mode&Live == 0 {
		w.machine.Borrow(e)
	}
	if e != w.running.entity {
		w.Look()
		if e.Asleep {
			w.sleepers.lend(e)
		}
	}
	if w.tracer != nil {
		w.tracer.Touch(e, false)
	}
	return e.Alive
}

// Add makes an entity that is not yet alive. If it comes from the pool, its
// State is still that of the entity before.
func (w *World) Add(k *Kind, id EntityID, born Tick) *Entity {
	var e *Entity
	if pool := w.pools[k.Index]; len(pool) > 0 {
		e, w.pools[k.Index] = pool[len(pool)-1], pool[:len(pool)-1]
	} else {
		e = &Entity{Index: w.made, Kind: k, State: k.State.New(), Input: k.Input.New()}
		w.made++
	}
	e.ID, e.Born, e.Alive, e.Mode, e.Header, e.Sight = id, born, false, 0, Header{}, Present()
	e.birth, e.Watch, e.idle = w.Age(born), nil, false
	e.Input.Zero()
	w.byID[id] = e
	w.pending = append(w.pending, e)
	w.OwnersChanged()
	return e
}

// Release returns to the pool the active entities for which done is true.
func (w *World) Release(done func(*Entity) bool) {
	w.Settle()
	w.released = w.released[:0]
	w.active = slices.DeleteFunc(w.active, func(e *Entity) bool {
		if !done(e) {
			return false
		}
		delete(w.byID, e.ID)
		w.sleepers.forget(e)
		e.used, w.released = true, append(w.released, e)
		w.pools[e.Kind.Index] = append(w.pools[e.Kind.Index], e)
		return true
	})
	w.dropReleased()
}

// Emit raises an event on an entity, or on the world if id is zero. An entity
// removed in this tick still counts.
func Emit[T any](w *World, id EntityID, value T) {
	event, err := EventOf[T](w.Game())
	Must(err)
	if event.TeamOnly && id == 0 {
		Must(fmt.Errorf("event %q is TeamOnly, and the world has no team: raise it on an entity, or use SendTeam", event.Name))
	}
	on := w.byID[id]
	if on == nil && id != 0 || event.ServerOnly && !w.IsServer() {
		return
	}
	if v := Fill(w.events[event.Index], value); w.sendable(v, "event", event.Name) {
		w.machine.Emit(on, event, v)
	}
}

// Send queues a message for a player, or for all if that is zero.
func Send[T any](w *World, to PlayerID, value T) {
	if message, v := prepareMessage(w, value); v != nil {
		w.machine.Send(to, message, v)
	}
}

// prepareMessage returns a value as it is to be sent, or nil if it cannot be.
func prepareMessage[T any](w *World, value T) (*Message, Value) {
	message, err := MessageOf[T](w.Game())
	Must(err)
	if v := Fill(w.messages[message.Index], value); w.sendable(v, "message", message.Name) {
		return message, v
	}
	return message, nil
}

// Fill sets v to value, and returns v.
func Fill[T any](v Value, value T) Value {
	*As[T](v) = value
	return v
}
