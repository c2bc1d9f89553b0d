package interest

import (
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Sound is an event as it reaches those who are not sent its entity.
type Sound struct {
	// Event has a muffled Value.
	scene.Event
	// Place is the middle of the cell that the entity is in.
	Place dmath.Vec3
}

// sounds holds those of one tick.
type sounds struct {
	all  []Sound
	grid grid.Grid
	// loudest is the longest earshot among them.
	loudest float64
	pool    sim.EventPool
	numbers []float64
}

// Sounds returns all those of the last update.
func (x *Index) Sounds() []Sound { return x.sounds.all }

// gather replaces the sounds with those of some events.
func (s *sounds) gather(events []scene.Event) {
	for _, sound := range s.all {
		s.pool.Give(sound.Type, sound.Value)
	}
	s.all, s.loudest = s.all[:0], 0
	s.grid.Reset()
	for _, e := range events {
		if e.Type.Earshot == 0 || e.On == nil || !e.On.Placed {
			continue
		}
		at, cell := e.On.Position, e.Type.Blur
		sound := Sound{e, dmath.Vec3{X: blur(at.X, cell), Y: blur(at.Y, cell), Z: blur(at.Z, cell)}}
		sound.Value = s.pool.Take(e.Type)
		if e.Type.Muffle == nil {
			sound.Value.Set(e.Value)
		} else if s.muffle(sound.Value, e) != nil {
			s.pool.Give(e.Type, sound.Value)
			continue
		}
		s.grid.Add(grid.Point{At: sound.Place, Index: len(s.all)})
		s.all, s.loudest = append(s.all, sound), max(s.loudest, e.Type.Earshot)
	}
	s.grid.Build(s.loudest)
}

// muffle makes dst a muffled copy of an event, which shares no slice with it. It fails if the
// game's function leaves a value that cannot be sent.
func (s *sounds) muffle(dst sim.Value, e scene.Event) error {
	s.numbers = e.Value.Flatten(s.numbers[:0])
	dst.Zero()
	if _, err := dst.Unflatten(s.numbers); err != nil {
		return err
	}
	e.Type.Muffle(dst)
	return dst.Quantize(nil)
}

// blur rounds to whole cells. One is centred on zero, where the ground often is.
func blur(x, cell float64) float64 { return cell * math.Floor(x/cell+0.5) }

// Overheard returns the indexes of the sounds that the viewer last refreshed hears, in order.
// It must follow [Selector.Events], and is good until the next refresh.
//
// Earshot is measured to the coarse place, so being heard or not tells nothing finer.
func (s *Selector) Overheard() []int32 {
	v, corner := s.viewer, dmath.Vec3{X: s.sounds.loudest, Z: s.sounds.loudest}
	if len(s.sounds.all) == 0 || !v.placed {
		return nil
	}
	s.overheard = s.overheard[:0]
	for row := range s.sounds.grid.Rows(v.eye.Sub(corner), v.eye.Add(corner)) {
		for _, point := range row {
			sound := &s.sounds.all[point.Index]
			if !s.marks.has(sound.On.Index) && sound.Reaches(v.Team) && sound.Place.Dist(v.eye) <= sound.Type.Earshot {
				s.overheard = append(s.overheard, int32(point.Index))
			}
		}
	}
	slices.Sort(s.overheard)
	return s.overheard
}
