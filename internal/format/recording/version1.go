package recording

import (
	"math"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/version1"
	"github.com/foretick/foretick/wire"
)

// version1Reader reads the chunks of the first release. It is frozen.
type version1Reader struct {
	// fields holds the header's facts about fields, in order.
	fields   []fact
	kinds    []version1Kind
	messages []*version1.Coder

	// inputs is what is left of the present tick's. They come in the order in which
	// entities run, each against its entity's last.
	inputs     wire.Reader
	lastInputs map[sim.EntityID]Input
}

type version1Kind struct {
	state, input *version1.Coder
	controllers  int
}

// below reads a number that is less than a limit.
func below(r *wire.Reader, limit int) int {
	v := r.Uint()
	if v >= uint64(limit) {
		r.Fail(errRange)
		return 0
	}
	return int(v)
}

func (v *version1Reader) readTick(r *wire.Reader, t *Tick) {
	t.Before = v.readEdits(r)
	each(r, func() {
		visit := Visit{Act: Act(below(r, int(Sent)+1)), Player: readVersion1Player(r)}
		if visit.Act == Sent {
			if visit.Message = below(r, len(v.messages)); r.Err() == nil {
				visit.Value = v.messages[visit.Message].Read(r, nil, version1.Baseline{})
			}
		}
		t.Visits = append(t.Visits, visit)
	})
	t.After = v.readEdits(r)
	v.inputs.Reset(r.Blob(anyLength))
	var s Sighting
	each(r, func() {
		s = Sighting{Player: s.Player + sim.PlayerID(r.Int()), Entity: sim.EntityID(r.Uint()), Tick: s.Tick.Add(sim.Ticks(r.Int()))}
		t.Note(s, sim.Drawn{Hidden: r.Bool(), Back: int8(r.Int()), On: int8(r.Int())})
	})
	t.Faulted, t.Hash = r.Bool(), r.Bits(32)
}

func (v *version1Reader) input(id sim.EntityID, kind int) (Input, bool) {
	r, in := &v.inputs, v.lastInputs[id]
	if in.Entity != id || in.Kind != kind {
		in = Input{Entity: id, Kind: kind, Sight: sim.Present()}
	}
	in.Sight.View += sim.Offset(r.Int())
	in.Sight.Predicted += sim.Offset(r.Int())
	in.Value = v.kinds[kind].input.Read(r, nil, version1.Baseline{Last: in.Value})
	v.lastInputs[id] = in
	return in, r.Err() == nil
}

func (v *version1Reader) readEdits(r *wire.Reader) (e Edits) {
	e.LastID = sim.EntityID(r.Uint())
	each(r, func() { e.Removed = append(e.Removed, sim.EntityID(r.Uint())) })
	each(r, func() {
		var edit Edit
		edit.Identity, edit.Sight = v.readIdentity(r)
		edit.Header = readVersion1Header(r, sim.Header{})
		each(r, func() {
			if whole := r.Bool(); whole {
				edit.State = append(edit.State, float64(r.Uint()))
			} else {
				edit.State = append(edit.State, math.Float64frombits(r.Bits(64)))
			}
		})
		if r.Err() != nil {
			return
		}
		if _, rest, err := v.kinds[edit.Kind].state.Format(edit.State); err != nil || len(rest) > 0 {
			r.Fail(errRange)
		}
		e.Changed = append(e.Changed, edit)
	})
	return e
}

func (v *version1Reader) readIdentity(r *wire.Reader) (Identity, sim.Sight) {
	who := Identity{ID: sim.EntityID(r.Uint()), Kind: int32(below(r, len(v.kinds))), Born: sim.Tick(r.Bits(32))}
	if !who.valid(len(v.kinds)) {
		r.Fail(errRange)
	}
	return who, sim.Sight{View: sim.Offset(r.Bits(16)), Predicted: sim.Offset(r.Bits(16))}
}

func readVersion1Header(r *wire.Reader, base sim.Header) sim.Header {
	if changed := r.Bool(); !changed {
		return base
	}
	h := sim.Header{
		Owner: sim.PlayerID(r.Uint()), Driver: sim.PlayerID(r.Uint()), Policy: sim.Policy(below(r, int(sim.Interpolated)+1)),
		Teleports: uint8(r.Uint()), Mortal: r.Bool(), Expiry: sim.Tick(r.Uint()),
	}
	for i := range h.Rand {
		h.Rand[i] = uint32(r.Bits(32))
	}
	return h
}

func readVersion1Player(r *wire.Reader) sim.Player {
	return sim.Player{ID: sim.PlayerID(r.Uint()), Name: r.Text(anyLength), Account: r.Text(anyLength)}
}

func (v *version1Reader) keyframe(payload []byte) (*Keyframe, error) {
	r := new(wire.Reader)
	r.Reset(payload)
	k := &Keyframe{Hash: r.Bits(64), LastID: sim.EntityID(r.Uint())}
	each(r, func() {
		k.Roster = append(k.Roster, sim.Member{Player: readVersion1Player(r), Joined: sim.Tick(r.Bits(32)), Left: sim.Tick(r.Bits(32)), Gone: r.Bool()})
	})
	each(r, func() { k.Lives = append(k.Lives, v.readLife(r)) })
	return k, r.Err()
}

func (v *version1Reader) readLife(r *wire.Reader) (life Life) {
	const maxPast = 512
	life.Identity, life.Sight = v.readIdentity(r)
	var header sim.Header
	var base version1.Baseline
	for n := below(r, maxPast) + 1; n > 0 && r.Err() == nil; n-- {
		header = readVersion1Header(r, header)
		base = version1.Baseline{Last: v.kinds[life.Kind].state.Read(r, nil, base), Older: base.Last}
		life.Past = append(life.Past, Entity{life.Identity, header, base.Last})
	}
	if r.Bool() {
		for range v.kinds[life.Kind].controllers {
			life.Outside = append(life.Outside, r.Blob(anyLength))
		}
	}
	return life
}
