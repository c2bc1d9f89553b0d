package lab

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// tracer lists what each call into the rules changed during one run of a tick.
type tracer struct {
	world   *sim.World
	changes []change
	// inPlace is the first call that changed a saved state.
	inPlace *Desync

	calls, depth int
	name         string
	touched      []touch
}

// touch is an entity that the running call may change, as it was beforehand.
type touch struct {
	entity *sim.Entity
	before picture
	// past is what the last tick saved, flattened.
	past []float64
}

// change is what one call did to one entity.
type change struct {
	tick          sim.Tick
	call          int
	name          string
	entity        sim.EntityID
	kind          *sim.Kind
	before, after picture
}

// picture is a deep copy of an entity, exact to the bit. That of one which does not
// exist is zero.
type picture struct {
	alive        bool
	header       sim.Header
	state, input []float64
}

func pictureOf(e *sim.Entity) picture {
	if !e.Alive {
		return picture{}
	}
	p := picture{alive: true, header: e.Header, state: e.State.Flatten(nil)}
	if e.Driver == 0 { // then the rules make the input too
		p.input = e.Input.Flatten(nil)
	}
	return p
}

func (p *picture) equal(q *picture) bool {
	return p.alive == q.alive && p.header == q.header && sameBits(p.state, q.state) && sameBits(p.input, q.input)
}

func sameBits(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

func startTracer(w *sim.World) *tracer {
	t := &tracer{world: w}
	w.Trace(t)
	return t
}

func (t *tracer) Enter(e *sim.Entity, name string) {
	if t.depth++; t.depth == 1 {
		t.name = name
	}
	if e != nil {
		t.Touch(e, false)
	}
}

func (t *tracer) Touch(e *sim.Entity, spawned bool) {
	if t.depth == 0 || e.Mode&sim.Live == 0 || slices.ContainsFunc(t.touched, func(other touch) bool { return other.entity == e }) {
		return
	}
	if spawned {
		t.touched = append(t.touched, touch{entity: e})
	} else {
		t.touched = append(t.touched, touch{e, pictureOf(e), t.pastOf(e)})
	}
}

func (t *tracer) pastOf(e *sim.Entity) []float64 {
	if last := e.Simulated.At(t.world.Tick().Add(-1)); last != nil {
		return last.State.Flatten(nil)
	}
	return nil
}

func (t *tracer) Leave() {
	if t.depth--; t.depth > 0 {
		return
	}
	touched := t.touched
	t.touched = touched[:0]
	t.calls++
	slices.SortFunc(touched, func(a, b touch) int { return cmp.Compare(a.entity.ID, b.entity.ID) })
	for _, x := range touched {
		c := change{t.world.Tick(), t.calls, t.name, x.entity.ID, x.entity.Kind, x.before, pictureOf(x.entity)}
		if !c.before.equal(&c.after) {
			t.changes = append(t.changes, c)
		}
		if past := t.pastOf(x.entity); t.inPlace == nil && x.past != nil && !sameBits(x.past, past) {
			t.inPlace = c.desync(picture{state: x.past}, picture{state: past})
			t.inPlace.InPlace = true
		}
	}
}

// differences compares two runs of a tick. It yields the first call that left each entity
// otherwise, since what later calls do to that entity follows from it. Tolerated reports
// whether it passed over any differences that rounding or a tolerance makes harmless.
func differences(a, b []change, yield func(*Desync)) (tolerated bool) {
	var blamed []sim.EntityID
	for len(a) > 0 || len(b) > 0 {
		var c *change
		var x, y picture
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].precedes(&b[0]):
			c, x, y, a = &a[0], a[0].after, a[0].before, a[1:]
		case len(a) == 0 || b[0].precedes(&a[0]):
			c, x, y, b = &b[0], b[0].before, b[0].after, b[1:]
		default:
			c, x, y, a, b = &a[0], a[0].after, b[0].after, a[1:], b[1:]
		}
		switch {
		case x.equal(&y) || slices.Contains(blamed, c.entity):
		case x.agrees(&y, c.kind):
			tolerated = true
		default:
			blamed = append(blamed, c.entity)
			yield(c.desync(x, y))
		}
	}
	return tolerated
}

// agrees reports whether two pictures would be saved alike, or so nearly that a client
// would not roll back.
func (p *picture) agrees(q *picture, k *sim.Kind) bool {
	return p.alive == q.alive && p.header == q.header && agree(k.State, p.state, q.state) && agree(k.Input, p.input, q.input)
}

func agree(t *sim.Type, a, b []float64) bool {
	if sameBits(a, b) {
		return true
	}
	x, y := t.New(), t.New()
	_, errX := x.Unflatten(a)
	_, errY := y.Unflatten(b)
	if errX != nil || errY != nil || x.Quantize(nil) != nil || y.Quantize(nil) != nil {
		return false
	}
	// Near looks at the owner's fields only, so no other may differ.
	return x.Near(y) && len(x.Diff(nil, y, wire.Server)) == len(x.Diff(nil, y, wire.Owner))
}

func (c *change) precedes(other *change) bool {
	return c.call < other.call || c.call == other.call && c.entity < other.entity
}

func (c *change) desync(a, b picture) *Desync {
	d := &Desync{Tick: c.tick, Entity: c.entity, Kind: c.kind.Name, Controller: c.name}
	x, y := sim.Snapshot{Alive: a.alive, State: c.kind.State.New()}, sim.Snapshot{Alive: b.alive, State: c.kind.State.New()}
	if a.alive == b.alive {
		x.Header, y.Header = a.header, b.header
		d.Fields = append(diffFlat(c.kind.State, "", a.state, b.state), diffFlat(c.kind.Input, "(input) ", a.input, b.input)...)
	}
	d.Fields = append(d.Fields, sim.Differences(&x, &y, wire.Server)...)
	return d
}

// diffFlat names the fields in which two flattened values differ. If either is not
// a valid value, such as a list out of order, it names only the outermost.
func diffFlat(t *sim.Type, prefix string, a, b []float64) []wire.Difference {
	if sameBits(a, b) {
		return nil
	}
	x, y := t.New(), t.New()
	_, errX := x.Unflatten(a)
	_, errY := y.Unflatten(b)
	fields := x.Diff(nil, y, wire.Server)
	if errX != nil || errY != nil || len(fields) == 0 {
		fields = diffText(t.Schema, a, b)
	}
	for i := range fields {
		fields[i].Field = prefix + fields[i].Field
	}
	return fields
}

func diffText(s *wire.Schema, a, b []float64) (fields []wire.Difference) {
	for _, f := range s.Fields {
		d := wire.Difference{Field: f.Name}
		// A value that does not fit is shown as nothing.
		d.A, a, _ = f.Format(a)
		d.B, b, _ = f.Format(b)
		if d.A != d.B {
			fields = append(fields, d)
		}
	}
	return fields
}
