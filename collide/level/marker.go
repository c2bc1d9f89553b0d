package level

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/foretick/foretick/dmath"
)

// Marker is a place in a level that means something to the game, such as a camp of
// monsters or a chest. Clients are sent it with the rest of the level.
type Marker struct {
	Name string // that no other marker has
	Kind string // in the game's own terms

	Position dmath.Vec3 // of the middle of its underside
	Yaw      float64
	Size     dmath.Vec3 // along its own axes, or zero for a point

	Properties Properties
}

// Marker returns the marker with a name, or nil.
func (l *Level) Marker(name string) *Marker {
	if i := slices.IndexFunc(l.Markers, func(m Marker) bool { return m.Name == name }); i >= 0 {
		return &l.Markers[i]
	}
	return nil
}

// MarkersOf returns the markers of a kind, in the level's order.
func (l *Level) MarkersOf(kind string) iter.Seq[*Marker] {
	return func(yield func(*Marker) bool) {
		for i := range l.Markers {
			if l.Markers[i].Kind == kind && !yield(&l.Markers[i]) {
				return
			}
		}
	}
}

// SpawnsNamed returns the spawn points that have a name.
func (l *Level) SpawnsNamed(name string) []Spawn {
	return slices.DeleteFunc(slices.Clone(l.Spawns), func(s Spawn) bool { return s.Name != name })
}

// Check reports why the marker could not be part of any level.
func (m Marker) Check() error {
	switch {
	case m.Name == "":
		return errors.New("it has no name")
	case !isFinite(m.Yaw):
		return fmt.Errorf("yaw is %v", m.Yaw)
	case min(m.Size.X, m.Size.Y, m.Size.Z) < 0:
		return fmt.Errorf("its size, %v by %v by %v, is negative", m.Size.X, m.Size.Y, m.Size.Z)
	}
	return errors.Join(checkPoint("position", m.Position), checkPoint("size", m.Size), m.Properties.check())
}

func (l *Level) checkMarkers() error {
	seen := make(map[string]bool)
	for _, m := range l.Markers {
		if err := m.Check(); err != nil {
			return fmt.Errorf("marker %q: %w", m.Name, err)
		}
		if seen[m.Name] {
			return fmt.Errorf("two markers are named %q", m.Name)
		}
		seen[m.Name] = true
	}
	return nil
}
