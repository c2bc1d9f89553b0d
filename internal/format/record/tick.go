package record

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Tick is all that reached a world from outside in one tick, in the order that it
// takes effect.
type Tick struct {
	// Before is how the world was changed since the last tick was saved.
	Before Edits
	Visits []Visit
	// After is the same once the visits' hooks have run, if there were any. It makes
	// a replay independent of what they fetched, such as a saved character.
	After Edits
	// Inputs is what an [InputCoder] wrote.
	Inputs []byte
	// Drawn holds the answers of [sim.Machine.Drawn] that were not zero, and asked
	// their questions in order.
	Drawn map[Sighting]sim.Drawn
	asked []Sighting
	// Faulted means that the rules panicked. Otherwise Hash is the low half of the
	// world's hash after the tick.
	Faulted bool
	Hash    uint32
}

// Edits is how a world differs from its last snapshots.
type Edits struct {
	// LastID is the last id counted out, or zero if that has not changed.
	LastID  sim.EntityID
	Removed []sim.EntityID
	Changed []Edit
}

// Edit is an entity that is new or has changed.
type Edit struct {
	Identity
	Header sim.Header
	// State is flattened and not coded, since it has yet to be rounded.
	State []float64
}

// Act is what a player did.
type Act uint8

// The acts.
const (
	Joined Act = iota
	Left
	Sent
)

// Visit is a player's joining, leaving or message.
type Visit struct {
	Act    Act
	Player sim.Player
	// Message and Value are set if it was Sent.
	Message *sim.Message
	Value   sim.Value
}

// Sighting asks how a player drew an entity on a tick.
type Sighting struct {
	Player sim.PlayerID
	Entity sim.EntityID
	Tick   sim.Tick
}

// Reset empties t.
func (t *Tick) Reset() {
	clear(t.Drawn)
	*t = Tick{Visits: t.Visits[:0], Drawn: t.Drawn, asked: t.asked[:0]}
}

// Note adds an answer to Drawn.
func (t *Tick) Note(s Sighting, d sim.Drawn) {
	if t.Drawn == nil {
		t.Drawn = map[Sighting]sim.Drawn{}
	}
	if _, known := t.Drawn[s]; !known {
		t.Drawn[s], t.asked = d, append(t.asked, s)
	}
}

func (t *Tick) Write(w *wire.Writer) {
	t.Before.write(w)
	w.Uint(uint64(len(t.Visits)))
	for _, v := range t.Visits {
		w.Uint(uint64(v.Act))
		if writePlayer(w, v.Player); v.Act == Sent {
			w.Uint(uint64(v.Message.Index))
			v.Value.Encode(w, sim.Baseline{}, wire.Server)
		}
	}
	t.After.write(w)
	w.Blob(t.Inputs)
	w.Uint(uint64(len(t.asked)))
	var last Sighting
	for _, s := range t.asked {
		d := t.Drawn[s]
		w.Int(int64(int32(s.Player - last.Player)))
		w.Uint(uint64(s.Entity))
		w.Int(int64(s.Tick.Sub(last.Tick)))
		w.Bool(d.Hidden)
		w.Int(int64(d.Back))
		w.Int(int64(d.On))
		last = s
	}
	w.Bool(t.Faulted)
	w.Bits(uint64(t.Hash), 32)
}

func (t *Tick) Read(r *wire.Reader, game *sim.Definition) error {
	t.Reset()
	t.Before.read(r, game)
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		t.Visits = append(t.Visits, readVisit(r, game))
	}
	t.After.read(r, game)
	t.Inputs = r.Blob(anyLength)
	var s Sighting
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		s = Sighting{s.Player + sim.PlayerID(r.Int()), sim.EntityID(r.Uint()), s.Tick.Add(sim.Ticks(r.Int()))}
		t.Note(s, sim.Drawn{Hidden: r.Bool(), Back: int8(r.Int()), On: int8(r.Int())})
	}
	t.Faulted, t.Hash = r.Bool(), uint32(r.Bits(32))
	return r.Err()
}

func readVisit(r *wire.Reader, game *sim.Definition) Visit {
	v := Visit{Act: Act(readIndex(r, int(Sent)+1)), Player: readPlayer(r)}
	if v.Act != Sent {
		return v
	}
	if index := readIndex(r, len(game.Messages)); r.Err() == nil {
		v.Message = game.Messages[index]
		v.Value = v.Message.Type.New()
		v.Message.Type.ReadRecorded(r, v.Value, sim.Baseline{})
	}
	return v
}

func (e *Edits) write(w *wire.Writer) {
	w.Uint(uint64(e.LastID))
	w.Uint(uint64(len(e.Removed)))
	for _, id := range e.Removed {
		w.Uint(uint64(id))
	}
	w.Uint(uint64(len(e.Changed)))
	for i := range e.Changed {
		edit := &e.Changed[i]
		edit.write(w)
		writeHeader(w, &edit.Header, &sim.Header{})
		writeNumbers(w, edit.State)
	}
}

func (e *Edits) read(r *wire.Reader, game *sim.Definition) {
	e.LastID = sim.EntityID(r.Uint())
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		e.Removed = append(e.Removed, sim.EntityID(r.Uint()))
	}
	for n := r.Count(anyLength); n > 0 && r.Err() == nil; n-- {
		var edit Edit
		edit.read(r, game)
		edit.Header, edit.State = readHeader(r, sim.Header{}), widen(r, edit.Kind.State, readNumbers(r))
		e.Changed = append(e.Changed, edit)
	}
}

// InputCoder codes the inputs that players supplied, each against its entity's last.
// They go in the order in which entities run, and so need no ids.
type InputCoder struct {
	last []lastInput // by Entity.Index
}

type lastInput struct {
	id    sim.EntityID
	sight sim.Sight
	value sim.Value
}

// Reset forgets the last inputs, so that what follows a keyframe can be read alone.
func (c *InputCoder) Reset() {
	for i := range c.last {
		c.last[i].id = 0
	}
}

func (c *InputCoder) lastOf(e *sim.Entity) (*lastInput, sim.Baseline) {
	for len(c.last) <= e.Index {
		c.last = append(c.last, lastInput{})
	}
	last := &c.last[e.Index]
	if last.value == nil {
		last.value = e.Kind.Input.New()
	}
	if last.id != e.ID {
		last.id, last.sight = e.ID, sim.Present()
		return last, sim.Baseline{}
	}
	return last, sim.Baseline{Last: last.value, Age: 1}
}

// Write writes an entity's input and sight.
func (c *InputCoder) Write(w *wire.Writer, e *sim.Entity) {
	last, base := c.lastOf(e)
	w.Int(int64(int16(e.Sight.View - last.sight.View)))
	w.Int(int64(int16(e.Sight.Predicted - last.sight.Predicted)))
	e.Input.Encode(w, base, wire.Server)
	last.sight = e.Sight
	last.value.Set(e.Input)
}

// Read sets an entity's input and sight.
func (c *InputCoder) Read(r *wire.Reader, e *sim.Entity) {
	last, base := c.lastOf(e)
	e.Sight = sim.Sight{View: last.sight.View + sim.Offset(r.Int()), Predicted: last.sight.Predicted + sim.Offset(r.Int())}
	e.Kind.Input.ReadRecorded(r, e.Input, base)
	last.sight = e.Sight
	last.value.Set(e.Input)
}
