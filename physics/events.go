package physics

import (
	"cmp"
	"iter"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
)

// Events declares [Impact] and [Crossing]. A game that has a [Sensor] or a
// [Spec.ImpactSpeed] lists it in Game.Declares.
func Events() foretick.Declaration {
	return foretick.Group{
		foretick.Event[Impact]{Name: "impact", Predicted: true, Same: func(a, b *Impact) bool { return a.Other == b.Other }},
		foretick.Event[Crossing]{Name: "crossing"},
	}
}

// Impact is raised on a body that hits something at its [Spec.ImpactSpeed] or more. It is
// predicted, so it is heard when the hit is drawn.
//
//foretick:gen
type Impact struct {
	// Other is what it hit, or zero for the level.
	Other foretick.EntityID
	Point dmath.Vec3 `foretick:"step=0.01"`
	// Speed is how fast they were closing, in metres a second.
	Speed float64 `foretick:"step=0.1"`
}

// Contact is a place at which two bodies pressed on each other during a step.
type Contact struct {
	// A is zero for the level. Normal points from A to B.
	A, B          foretick.EntityID
	Point, Normal dmath.Vec3
	// Speed is how fast they were closing when the step began, and Impulse is what it
	// took to keep them apart, in newton seconds.
	Speed, Impulse float64
}

// Contacts returns those of the step that has just run, for rules such as damage. Call
// it in the Physics hook, after [Space.Step]: on a later tick, a rollback may lie between.
// Bodies that sleep have none.
func Contacts(w *foretick.World) iter.Seq[Contact] {
	return slices.Values(foretick.Local[stepper](w).contacts)
}

func (st *stepper) listContacts(g *group) {
	idOf := func(slot int32) foretick.EntityID {
		if slot == 0 {
			return 0
		}
		return st.bodies[g.members[slot-1]].id
	}
	for i := range st.solver.Contacts {
		if c := &st.solver.Contacts[i]; c.Impulse > 0 {
			st.contacts = append(st.contacts, Contact{idOf(c.A), idOf(c.B), c.Middle, c.Normal, c.Speed, c.Impulse})
		}
	}
}

// announce raises an Impact for the fastest contact of each pair that asks for one.
func (st *stepper) announce(w *foretick.World) {
	for i := 0; i < len(st.contacts); {
		c := &st.contacts[i]
		for i++; i < len(st.contacts) && st.contacts[i].A == c.A && st.contacts[i].B == c.B; i++ {
			if st.contacts[i].Speed > c.Speed {
				c = &st.contacts[i]
			}
		}
		if c.Speed < st.slowestImpact {
			continue
		}
		for _, ids := range [...][2]foretick.EntityID{{c.A, c.B}, {c.B, c.A}} {
			if b := st.find(ids[0]); b != nil && b.model.spec.ImpactSpeed > 0 && c.Speed >= b.model.spec.ImpactSpeed {
				foretick.Emit(w, b.id, Impact{Other: ids[1], Point: c.Point, Speed: c.Speed})
			}
		}
	}
}

func (st *stepper) find(id foretick.EntityID) *body {
	if i, ok := slices.BinarySearchFunc(st.ids, id, cmp.Compare); ok {
		return &st.bodies[i]
	}
	return nil
}
