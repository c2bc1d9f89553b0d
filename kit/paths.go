//go:build !js

package kit

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/nav"
)

// maxDrop is the highest ledge that a monster's path goes over.
const maxDrop = 1.5

// atlas is a server's navigation meshes.
type atlas struct {
	// meshes holds that of each creature with a brain, by its name. Bodies of one size share one.
	meshes map[string]*nav.Mesh
	// narrowest is the mesh of the smallest radius.
	narrowest *nav.Mesh
	gates     []gate
}

// gate is a place where a door stands when it is closed, or when it is open.
type gate struct {
	marker uint32
	open   bool
}

// survey builds the meshes, if this is a server.
func (k *Kit) survey() error {
	l, c := k.config.Level, k.config.Content
	if l == nil || c == nil {
		return nil
	}
	var shapes []collide.Shape
	for i := range l.Markers {
		if l.Markers[i].Kind != movement.DoorMarker {
			continue
		}
		d, _ := movement.ReadDoor(&l.Markers[i]) // New has checked it
		k.atlas.gates, shapes = append(k.atlas.gates, gate{uint32(i), false}), append(shapes, d.Box(0))
		if !d.Vanishes() && math.Abs(d.Slide.Y) < d.Size.Y/2 {
			k.atlas.gates, shapes = append(k.atlas.gates, gate{uint32(i), true}), append(shapes, d.Box(1))
		}
	}
	k.atlas.meshes = map[string]*nav.Mesh{}
	cache, breeds, least := &nav.Cache{Dir: k.config.NavCache}, k.breedsOf(c), math.Inf(1)
	for i, creature := range c.Creatures.All() {
		if creature.Brain == nil {
			continue
		}
		body := navBody(breeds[i].mover.Config())
		mesh, err := cache.Mesh(l.Mesh, nav.Config{Body: body, Gates: shapes})
		if err != nil {
			return fmt.Errorf("the paths of creature %q: %w", creature.Name, err)
		}
		k.atlas.meshes[creature.Name] = mesh
		if body.Radius < least {
			k.atlas.narrowest, least = mesh, body.Radius
		}
	}
	return nil
}

func navBody(size movement.Config) nav.Body {
	return nav.Body{Radius: size.Radius, Height: size.Height, StepHeight: size.StepHeight, MaxSlope: size.MaxSlope, MaxDrop: maxDrop}
}

// NavMesh returns the navigation mesh that a creature walks by on a world's level. It is nil
// for one that has no brain, and on a client.
func NavMesh(w *foretick.World, creature string) *nav.Mesh { return rulesOf(w).atlas.meshes[creature] }

// navigation is the searches and routes of one world.
type navigation struct {
	// finders has one for each mesh that is in use. They were updated on the tick at.
	finders []finder
	at      foretick.Tick
	routes  map[foretick.EntityID]*route
}

type finder struct {
	*nav.Finder
	mesh *nav.Mesh
}

type route struct {
	nav.Route
	mesh *nav.Mesh
}

// route returns the next stretch of a monster's path.
func (t turn) route(feet, goal dmath.Vec3) lead {
	mesh := t.rules.atlas.meshes[t.rules.Creatures.Name(t.Creature)]
	if mesh == nil {
		return lead{offMesh: true}
	}
	n := foretick.Local[navigation](t.w)
	f := n.finderOf(t, mesh)
	if r := n.routes[t.ID]; r == nil || r.mesh != mesh {
		n.routes[t.ID] = &route{mesh: mesh}
	}
	toward, status := n.routes[t.ID].Steer(f, feet, goal)
	return lead{toward: toward, offMesh: status == nav.Lost, unreachable: status == nav.Unreachable}
}

// finderOf returns the finder of a mesh. The first to ask in a tick updates them all.
func (n *navigation) finderOf(t turn, mesh *nav.Mesh) *nav.Finder {
	if n.routes == nil {
		n.routes = map[foretick.EntityID]*route{}
	}
	i := slices.IndexFunc(n.finders, func(f finder) bool { return f.mesh == mesh })
	if i < 0 {
		i, n.finders = len(n.finders), append(n.finders, finder{nav.NewFinder(mesh, int(t.w.Ticks(time.Second))), mesh})
		t.rules.atlas.setGates(t.w, n.finders)
	}
	if n.at != t.w.Tick() {
		n.at = t.w.Tick()
		t.rules.atlas.setGates(t.w, n.finders)
		for _, f := range n.finders {
			f.Update()
		}
	}
	return n.finders[i].Finder
}

// setGates closes a doorway from when its door starts to close until it is wide open.
func (a *atlas) setGates(w *foretick.World, finders []finder) {
	for i, g := range a.gates {
		closed := false
		if d := movement.DoorAt(w, g.marker); d != nil {
			closed = g.open == d.Open || !g.open && d.Openness(foretick.Time{Tick: w.Tick()}) < 1
		}
		for _, f := range finders {
			f.SetClosed(i, closed)
		}
	}
}

func (c Character) forgetRoute() { delete(foretick.Local[navigation](c.w).routes, c.ID) }
