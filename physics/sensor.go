package physics

import (
	"slices"

	"github.com/foretick/foretick"
)

// maxInside is the most bodies that a sensor holds. Those with higher ids are left out.
const maxInside = 1024

// Sensor is embedded in place of a [Body] by an entity that only notices the bodies that
// overlap it, such as a goal. Its model is usually Kinematic. Layers apply, and sensors do
// not notice each other.
//
//foretick:gen
type Sensor struct {
	Body
	// Inside lists the bodies that overlapped it when the last step ended.
	Inside []Visitor `foretick:"owner,cap=1024"`
}

// Visitor is a body inside a sensor.
//
//foretick:gen
type Visitor struct{ ID foretick.EntityID }

// Key makes a list of visitors fit for package keyed.
func (v Visitor) Key() foretick.EntityID { return v.ID }

// Crossing is raised on a sensor when a body enters or leaves it, or is removed inside it.
//
//foretick:gen
type Crossing struct {
	Body    foretick.EntityID
	Entered bool
}

func (s *Sensor) sensor() *Sensor { return s }

func sensorOf(o Object) *Sensor {
	if s, ok := o.(interface{ sensor() *Sensor }); ok {
		return s.sensor()
	}
	return nil
}

// sensing is the memory with which sensors are brought up to date.
type sensing struct{ inside []Visitor }

// sense finds what is inside each sensor, now that the bodies have moved.
func (st *stepper) sense(w *foretick.World) {
	placed := false
	for i := range st.bodies {
		s := &st.bodies[i]
		if s.sensor == nil || !s.live {
			continue
		}
		if !placed {
			st.placeAll()
			placed = true
		}
		st.inside = st.inside[:0]
		for j := range st.bodies {
			if b := &st.bodies[j]; b.bounds.Overlaps(s.bounds) && b.sensor == nil && s.model.meets(b.model) && st.overlap(s, b) {
				st.inside = append(st.inside, Visitor{b.id})
			}
		}
		s.sensor.update(w, s.id, st.inside[:min(len(st.inside), maxInside)])
	}
}

func (st *stepper) placeAll() {
	for i := range st.bodies {
		if b := &st.bodies[i]; b.Position != b.frame.Origin || b.Spin != (vec{}) {
			b.place()
			b.bounds, b.lay = b.standingBounds(), false
		}
	}
}

func (st *stepper) overlap(a, b *body) bool {
	for i := range a.model.frames {
		for j := range b.model.frames {
			st.parts = append(st.parts[:0], a.part(i), b.part(j))
			if st.collider.Overlap(&st.parts[0], &st.parts[1]) {
				return true
			}
		}
	}
	return false
}

func (s *Sensor) update(w *foretick.World, id foretick.EntityID, inside []Visitor) {
	if slices.Equal(s.Inside, inside) {
		return
	}
	for _, v := range s.Inside {
		if !slices.Contains(inside, v) {
			foretick.Emit(w, id, Crossing{Body: v.ID})
		}
	}
	for _, v := range inside {
		if !slices.Contains(s.Inside, v) {
			foretick.Emit(w, id, Crossing{Body: v.ID, Entered: true})
		}
	}
	s.Inside = append([]Visitor(nil), inside...)
}
