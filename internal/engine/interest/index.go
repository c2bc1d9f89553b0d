// Package interest decides which of a scene's entities each player is sent, in what
// form and how often. It tells its decisions to a [View], and codes nothing itself.
//
// On each tick [Index.Update] sorts the scene once, and then each worker's [Selector]
// refreshes its share of the viewers.
package interest

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/foretick/foretick/dmath"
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

	// ended holds only the entities that ended on this tick with events.
	living, ended places
	// culler is nil in a game without culling.
	culler *culler
	sounds sounds
	// troubled means that [Index.Warnings] may have something new to tell.
	troubled atomic.Bool
}

// places holds entities by where they can be seen from.
type places struct {
	// everywhere holds the entities of kinds without a range.
	everywhere []*scene.Track
	// grids holds the others, by kind.
	grids []grid.Grid
	// shelf, if it is not nil, holds more of both, by kind.
	shelf []*grid.Sparse
}

func (p *places) reset() {
	p.everywhere = p.everywhere[:0]
	for i := range p.grids {
		p.grids[i].Reset()
	}
}

func (p *places) add(t *scene.Track) {
	switch {
	case t.Entity.Kind.Range == 0:
		p.everywhere = append(p.everywhere, t)
	case t.Placed:
		p.grids[t.Kind].Add(grid.Point{At: t.Position, Index: int(t.Index)})
	}
}

// around returns runs of points that include the entities of a kind within a distance of a place.
func (p *places) around(kind int, at dmath.Vec3, distance float64) iter.Seq[[]grid.Point] {
	return func(yield func([]grid.Point) bool) {
		corner := dmath.Vec3{X: distance, Z: distance}
		for row := range p.grids[kind].Rows(at.Sub(corner), at.Add(corner)) {
			if !yield(row) {
				return
			}
		}
		if p.shelf != nil && distance > 0 {
			p.shelf[kind].Rows(at.Sub(corner), at.Add(corner))(yield)
		}
	}
}

// New makes an index of a scene, with no viewers.
func New(s *scene.Scene, clock *scene.Clock) *Index {
	game := s.World.Game()
	x := &Index{scene: s, clock: clock, world: s.World, game: game, byID: map[sim.PlayerID]*Viewer{}}
	x.living.grids, x.ended.grids = make([]grid.Grid, len(game.Kinds)), make([]grid.Grid, len(game.Kinds))
	x.living.shelf = s.Shelf
	x.culler = newCuller(game.Interest.Culling, s)
	return x
}

// Add returns the viewer of a player who has joined.
func (x *Index) Add(player sim.PlayerID) *Viewer {
	v := &Viewer{Player: player, added: x.scene.Ticks}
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
	x.living.reset()
	x.ended.reset()
	for _, v := range x.viewers {
		v.own, v.ownEnded, v.driven = v.own[:0], v.ownEnded[:0], 0
		v.Team = x.world.PlayerTeam(v.Player)
	}
	for _, e := range x.world.Active() {
		x.add(x.scene.Tracks[e.Index])
	}
	for i, k := range x.game.Kinds {
		x.living.grids[i].Build(k.Range / 3)
		x.ended.grids[i].Build(k.Range)
		if k.Range == 0 {
			x.addShelved(i)
		}
	}
	for _, v := range x.viewers {
		v.viewpoint = x.viewpointOf(v)
		if v.viewpoint != nil {
			v.eye, v.placed = v.viewpoint.Position, true
		} else if !v.toldBlind && x.longBlind(v) {
			x.troubled.Store(true)
		}
	}
	x.sounds.gather(x.scene.Events)
	if x.culler != nil {
		x.cull()
	}
}

// addShelved adds the shelved entities of a kind that is seen from everywhere.
func (x *Index) addShelved(kind int) {
	for row := range x.scene.Shelf[kind].All() {
		for _, p := range row {
			x.living.everywhere = append(x.living.everywhere, x.scene.Tracks[p.Index])
		}
	}
}

func (x *Index) add(t *scene.Track) {
	switch {
	case !t.Ended:
		x.living.add(t)
	case t.Eventful:
		x.ended.add(t)
	default:
		return
	}
	if t.Owner != 0 {
		x.byID[t.Owner].add(t)
	}
	if t.Driver != t.Owner {
		x.byID[t.Driver].add(t)
	}
}

// viewpointOf returns the entity that a player sees from, or nil.
func (x *Index) viewpointOf(v *Viewer) *scene.Track {
	if t := x.chosenViewpoint(v); t != nil {
		v.chosen = true
		return t
	}
	// Until the player has had such a one, anything of its own is better than nothing.
	if at := slices.IndexFunc(v.own, func(t *scene.Track) bool { return t.Placed }); at >= 0 && !v.chosen {
		return v.own[at]
	}
	return nil
}

// chosenViewpoint returns the entity that the game names, or else the first that the
// player steers, or nil.
func (x *Index) chosenViewpoint(v *Viewer) *scene.Track {
	if choose := x.game.Interest.Viewpoint; choose != nil {
		if t := x.scene.Placed(choose(x.world, v.Player)); t != nil {
			return t
		}
	}
	for _, t := range v.own {
		if t.Placed && v.steers(t) {
			return t
		}
	}
	return nil
}
