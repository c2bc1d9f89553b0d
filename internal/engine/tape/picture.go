package tape

import (
	"math/bits"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// prop is an entity in a client's picture. Its states are read from the tape and coded
// again, since a client may start on any tick and go without any other.
type prop struct {
	protocol.Entrance
	taped, sent *protocol.Chain
	// The tape has been read in a strip of the chunk that starts on first, for some ticks and
	// up to a position in bits.
	first    sim.Tick
	strip    int32
	read     ticks
	position int
}

// state reads a prop's state on a tick, from a strip that has it.
func (o *prop) state(r *wire.Reader, at spot, index int32) *sim.Snapshot {
	if o.first != at.first || o.strip != index || o.read == 0 {
		o.first, o.strip, o.read, o.position = at.first, index, 0, 0
		o.taped.Restart()
	}
	s := &at.strips[index]
	data, wanted := at.bitsOf(s), s.present&(at.bit()<<1-1)
	r.Reset(data)
	r.Skip(o.position)
	for rest := wanted &^ o.read; rest != 0; rest &= rest - 1 {
		o.taped.Read(r, at.first.Add(sim.Ticks(bits.TrailingZeros64(uint64(rest)))))
	}
	o.read, o.position = wanted, 8*len(data)-r.Remaining()
	return o.taped.Last()
}

// writePicture writes how the entities that a lens shows differ from the last picture.
func (p *Projector) writePicture(w *wire.Writer, l *lens) {
	t := p.tape
	t.choices = l.entities(t.choices[:0], t.witnessed)
	t.choices = t.choices[:min(len(t.choices), protocol.MaxSlots)]
	clear(t.wanted)
	for _, c := range t.choices {
		t.wanted[l.strips[c.strip].id] = c
	}
	p.writeChanges(w, l.spot)
	for _, c := range t.choices {
		s := &l.strips[c.strip]
		if _, isNew := t.wanted[s.id]; !isNew {
			continue
		}
		o := prop{Entrance: s.entrance(c), taped: t.chains.Take(s.kind, s.form), sent: t.chains.Take(s.kind, s.form)}
		w.Bool(true)
		o.Write(w)
		o.sent.Write(w, l.tick(), o.state(&t.reader, l.spot, c.strip))
		p.props = append(p.props, o)
	}
	w.Bool(false)
}

func (s *strip) entrance(c choice) protocol.Entrance {
	return protocol.Entrance{ID: s.id, Kind: s.kind, Form: s.form, Predicted: c.predicted}
}

// writeChanges brings the props up to date, and takes those that stay out of what is wanted.
// One that is to be shown in another way leaves and enters again.
func (p *Projector) writeChanges(w *wire.Writer, at spot) {
	t, kept, skipped := p.tape, p.props[:0], 0
	change := func(exit bool) {
		w.Bool(true)
		protocol.Change{Skipped: skipped, Exit: exit}.Write(w)
		skipped = 0
	}
	for _, o := range p.props {
		c, stays := t.wanted[o.ID]
		if !stays || at.strips[c.strip].entrance(c) != o.Entrance {
			change(true)
			p.release(o)
			continue
		}
		if state := o.state(&t.reader, at, c.strip); sim.Same(state, o.sent.Last(), o.Form) {
			o.sent.Hold(at.tick())
			skipped++
		} else {
			change(false)
			o.sent.Write(w, at.tick(), state)
		}
		delete(t.wanted, o.ID)
		kept = append(kept, o)
	}
	w.Bool(false)
	p.props = kept
}

func (p *Projector) release(o prop) {
	p.tape.chains.Give(o.taped)
	p.tape.chains.Give(o.sent)
}
