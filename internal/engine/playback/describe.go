package playback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/recording"
	"github.com/foretick/foretick/wire"
)

// Divergence is the tick on which the rules began to differ from a recording.
type Divergence struct {
	Tick sim.Tick
	// Cause says how. It is a [sim.Fault] if they panicked.
	Cause error
}

func (p *Reel) divergence(fault *sim.Fault, recorded *recording.Outcome) *Divergence {
	d, how := &Divergence{Tick: p.saved().Add(1)}, "the rules have been changed, or are not deterministic"
	switch {
	case fault != nil:
		d.Cause = fault
		return d
	case p.tick.Faulted:
		how = "the rules failed there when it was recorded, and now do not"
	case recorded != nil:
		if first := p.firstDifference(recorded); first != "" {
			how += " (" + recording.Printable(first) + ")"
		}
	}
	d.Cause = errors.New(how)
	return d
}

// firstDifference names an entity that the rules have left otherwise than an outcome has it.
func (p *Reel) firstDifference(o *recording.Outcome) string {
	w, recorded := p.world, map[sim.EntityID]bool{}
	for _, then := range o.Entities {
		recorded[then.ID] = true
		name := fmt.Sprint(p.file.Kinds[then.Kind].Name, " ", then.ID)
		k, e := p.kinds[then.Kind], w.Lookup(then.ID)
		if k == nil || e == nil || !e.Alive || e.Kind != k.now {
			return name + " is only in the recording"
		}
		was := sim.Snapshot{Alive: true, Header: then.Header, State: e.Kind.State.New()}
		if k.state.load(was.State, then.State) != nil {
			continue
		}
		if differences := sim.Differences(&was, e.Simulated.At(w.Tick()), wire.Server); len(differences) > 0 {
			d := differences[0]
			return fmt.Sprintf("%s: %s was %s and is now %s", name, d.Field, d.A, d.B)
		}
	}
	for _, e := range w.Entities() {
		if e.Alive && !recorded[e.ID] {
			return fmt.Sprint(e.Kind.Name, " ", e.ID, " is not in the recording")
		}
	}
	return ""
}

// Description is an entity as text.
type Description struct {
	ID            sim.EntityID
	Kind          string
	Owner, Driver sim.PlayerID
	State, Input  string
}

// Describe returns each entity as the last tick saved it. Where the recording has the
// states, they have the kinds and fields that they had then.
func (p *Reel) Describe() ([]Description, error) {
	outcome, err := p.file.Outcome(p.played)
	if err != nil {
		return nil, err
	}
	if outcome != nil {
		return p.describeRecorded(outcome), nil
	}
	var entities []Description
	for _, e := range p.world.Entities() {
		if s := e.Simulated.At(p.saved()); s != nil {
			state := text(e.Kind.State.Schema, s.State.Flatten(nil))
			entities = append(entities, Description{e.ID, e.Kind.Name, s.Owner, s.Driver, state, inputOf(e)})
		}
	}
	return entities, nil
}

func (p *Reel) describeRecorded(o *recording.Outcome) (entities []Description) {
	inOrder := slices.SortedFunc(slices.Values(o.Entities), func(a, b recording.Entity) int {
		return cmp.Or(int(a.Born.Sub(b.Born)), cmp.Compare(a.ID, b.ID))
	})
	for _, e := range inOrder {
		k := &p.file.Kinds[e.Kind]
		d := Description{e.ID, recording.Printable(k.Name), e.Header.Owner, e.Header.Driver, text(k.State, e.State), "not recorded"}
		if in, ok := p.file.Input(e.ID, int(e.Kind)); ok {
			d.Input = text(k.Input, in.Value)
		} else if live := p.world.Lookup(e.ID); live != nil && p.ran {
			d.Input = inputOf(live)
		}
		entities = append(entities, d)
	}
	return entities
}

func inputOf(e *sim.Entity) string { return text(e.Kind.Input.Schema, e.Input.Flatten(nil)) }

func text(schema *wire.Schema, numbers []float64) string {
	text, _, err := schema.Format(numbers)
	if err != nil {
		return err.Error()
	}
	return recording.Printable(text)
}
