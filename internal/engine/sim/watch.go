package sim

import (
	"slices"

	"github.com/foretick/foretick/wire"
)

// Watch observes what decides an entity's tick, so that a correction can be
// explained. If neither Moved nor Looked is set on server or client, the entity's
// state and input were all that its rules had to go on.
//
// The exported fields describe a tick once the entity has been saved.
type Watch struct {
	// Input is a checksum of the tick and its input, or zero if it did not step.
	Input uint32
	// Moved means that something other than its own controllers changed it.
	Moved bool
	// Looked means that its controllers had more to go on than a client is sent
	// about it: another entity, the roster, a rewind, or the machine they run on.
	Looked bool

	// opaque means that the kind always has more to go on.
	opaque   bool
	stepping bool
	// left is the entity as its own controllers last left it.
	left    Snapshot
	scratch wire.Writer
}

// NewWatch makes a watch for entities of a kind.
func NewWatch(k *Kind) *Watch {
	saves := slices.ContainsFunc(k.Controllers, func(c Controller) bool { return c.Save != nil })
	return &Watch{
		opaque: saves || hidesFromOwner(*k.State.Schema) || hidesFromOwner(*k.Input.Schema),
		left:   Snapshot{State: k.State.New()},
	}
}

func hidesFromOwner(s wire.Schema) bool {
	return !s.Scope.Covers(wire.Owner) || slices.ContainsFunc(s.Fields, hidesFromOwner)
}

func (v *Watch) begin(e *Entity, now Tick, steps bool) {
	if e.Mode&Live == 0 {
		return
	}
	last := e.Simulated.At(now.Add(-1))
	v.Input, v.Moved, v.Looked = 0, last == nil, v.opaque
	if last != nil {
		v.remember(last.Header, last.State)
	}
	if steps {
		v.scratch.Reset()
		v.scratch.Bits(uint64(now), 32)
		e.Input.Encode(&v.scratch, Baseline{}, wire.Owner)
		v.Input = uint32(mix(hashBytes(v.scratch.Bytes())))
	}
}

func (v *Watch) remember(h Header, state Value) {
	v.left.Header = h
	v.left.State.Set(state)
}

// check notes whether the entity is as its controllers left it.
func (v *Watch) check(e *Entity) {
	v.Moved = v.Moved || e.Header != v.left.Header || !e.State.Equal(v.left.State, wire.Server)
}

// step runs one of the hooks by which an entity changes itself.
func (w *World) step(e *Entity, name string, hook Hook) {
	v := e.Watch
	if v == nil || hook == nil {
		w.call(e, name, hook)
		return
	}
	v.check(e)
	v.stepping = true
	w.call(e, name, hook)
	v.stepping = false
	v.remember(e.Header, e.State)
}

// Look notes that the running rule asks about something beyond its own entity.
func (w *World) Look() {
	// Rewound queries may run in parallel, and then find Looked already set.
	if e := w.running.entity; e != nil && e.Watch != nil && e.Watch.stepping && !e.Watch.Looked {
		e.Watch.Looked = true
	}
}

// Tracer follows the calls into a game's rules, for the sync test.
type Tracer interface {
	// Enter and Leave surround each call, and may nest. The entity is nil for one
	// of the game's hooks.
	Enter(e *Entity, name string)
	Leave()
	// Touch comes before a rule may change an entity, and when it has spawned one.
	Touch(e *Entity, spawned bool)
}

// Trace starts telling t of the calls into the rules, or with nil stops.
func (w *World) Trace(t Tracer) { w.tracer = t }
