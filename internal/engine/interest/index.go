// Package interest decides which of a scene's entities each player is sent, in what
// form and how often. It tells its decisions to a [View], and codes nothing itself.
//
// On each tick [Index.Update] sorts the scene once, and then each worker's [Selector]
// refreshes its share of the viewers.
package interest

import (
	"slices"

	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Index sorts a tick's entities by who might see them.
type Index struct {
	scene *scene.Scene
	clock *scene.Clock
	world *sim.World
	game  *sim.Definition

	viewers []*Viewer
	byID    map[sim.PlayerID]*Viewer

	// everywhere holds the entities of kinds without a range.
	everywhere []*scene.Track
	// grids holds the others, by kind.
	grids []grid.Grid
}

// New makes an index of a scene, with no viewers.
func New(s *scene.Scene, clock *scene.Clock) *Index {
	game := s.World.Game()
	return &Index{
		scene: s, clock: clock, world: s.World, game: game,
		byID: map[sim.PlayerID]*Viewer{}, grids: make([]grid.Grid, len(game.Kinds)),
	}
}

// Add returns the viewer of a player who has joined.
func (x *Index) Add(player sim.PlayerID) *Viewer {
	v := &Viewer{Player: player}
	x.viewers, x.byID[player] = append(x.viewers, v), v
	return v
}

// Remove forgets the viewer of a player who has left.
func (x *Index) Remove(v *Viewer) {
	x.viewers = slices.DeleteFunc(x.viewers, func(other *Viewer) bool { return other == v })
	delete(x.byID, v.Player)
}

// Update sorts the scene, and finds what each viewer owns and where it sees from.
func (x *Index) Update() {
	if len(x.viewers) == 0 {
		return
	}
	x.everywhere = x.everywhere[:0]
	for i := range x.grids {
		x.grids[i].Reset()
	}
	for _, v := range x.viewers {
		v.own = v.own[:0]
	}
	for _, e := range x.world.Entities() {
		if t := x.scene.Tracks[e.Index]; !t.Ended {
			x.add(t)
		}
	}
	for i, k := range x.game.Kinds {
		x.grids[i].Build(k.Range / 3)
	}
	for _, v := range x.viewers {
		v.viewpoint = x.viewpointOf(v)
		if v.viewpoint != nil {
			v.eye, v.placed = v.viewpoint.Position, true
		}
	}
}

func (x *Index) add(t *scene.Track) {
	switch {
	case t.Entity.Kind.Range == 0:
		x.everywhere = append(x.everywhere, t)
	case t.Placed:
		x.grids[t.Kind].Add(grid.Point{At: t.Position, Index: int(t.Index)})
	}
	if v := x.byID[t.Owner]; v != nil {
		v.own = append(v.own, t)
	}
	if t.Driver != t.Owner {
		if v := x.byID[t.Driver]; v != nil {
			v.own = append(v.own, t)
		}
	}
}

// viewpointOf returns the entity that a player sees from, or nil.
func (x *Index) viewpointOf(v *Viewer) *scene.Track {
	if choose := x.game.Interest.Viewpoint; choose != nil {
		if t := x.scene.Placed(choose(x.world, v.Player)); t != nil {
			return t
		}
	}
	for _, t := range v.own {
		if t.Placed && t.Driver == v.Player && !t.Entity.Kind.Input.Empty {
			return t
		}
	}
	return nil
}
