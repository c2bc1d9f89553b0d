package lab

import (
	"slices"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// placeTicks is how long the server's positions are kept: 4 s at the highest tick rate.
	placeTicks = 512
	// atRest is how near the truth an entity that does not move must be drawn to be left
	// out of the figures. Scenery would otherwise drown out all that moves.
	atRest = 0.02
)

// place is where an entity is, and how often it has been teleported.
type place struct {
	position  dmath.Vec3
	teleports uint8
}

// drawing is one entity in one frame.
type drawing struct {
	place
	id sim.EntityID
	// at is the time that it was drawn for.
	at sim.Time
	// jump is the part of its movement since the last frame that its velocity does not
	// explain. It is known if the entity was in that frame and has not been teleported.
	jump      float64
	jumpKnown bool
	moving    bool
}

// canvas reads a client's view beside the states that it was drawn from.
type canvas struct {
	view  *client.View
	world *sim.World
	// elapsed is the time since the frame before.
	elapsed time.Duration
}

func newCanvas(c *client.Client, view *client.View, elapsed time.Duration) canvas {
	return canvas{view, (*sim.World)(c.World()), elapsed}
}

// drawing describes an entity that has a pose, given the places in the frame before.
func (c canvas) drawing(e *client.Entity, last map[sim.EntityID]place) (drawing, bool) {
	now, teleports, ok := c.pose(e, 0, sim.MaxPoseDepth)
	if !ok {
		return drawing{}, false
	}
	d := drawing{place: place{e.Pose.Position, teleports}, id: e.ID, at: c.timeOf(e, 0)}
	if drawn, ok := last[e.ID]; ok && drawn.teleports == teleports {
		moved, explained := e.Pose.Position.Sub(drawn.position), dmath.Vec3{}
		if before, then, ok := c.pose(e, c.elapsed, sim.MaxPoseDepth); ok && then == teleports {
			explained = now.Position.Sub(before.Position)
		}
		d.jump, d.jumpKnown = moved.Dist(explained), true
		d.moving = moved != dmath.Vec3{} || explained != dmath.Vec3{}
	}
	return d, true
}

// timeOf returns the time that lies some way before the one at which an entity is drawn.
func (c canvas) timeOf(e *client.Entity, ago time.Duration) sim.Time {
	at := c.view.Predicted
	if !sim.Ahead(e.Policy) {
		at, ago = c.view.Time, ago+e.Trail
	}
	return sim.Shift(at, -int64(ago*sim.Subticks/c.world.Setup().Rate.Period()))
}

// pose returns where the client now believes that an entity was a while ago, before any
// smoothing. The way from one such pose to another is what the entity's velocity explains.
func (c canvas) pose(e *client.Entity, ago time.Duration, depth int) (_ sim.Pose, teleports uint8, ok bool) {
	if e == nil || depth == 0 {
		return sim.Pose{}, 0, false
	}
	entity := c.world.Lookup(e.ID)
	if entity == nil || entity.Kind.Pose == nil {
		return sim.Pose{}, 0, false
	}
	at, history, reach := c.timeOf(e, ago), entity.Simulated, sim.Ticks(0)
	if !sim.Ahead(e.Policy) {
		history, reach = entity.Observed, c.world.Setup().Rate.Ticks(sim.Reach)
	}
	span, ok := history.Around(at, reach)
	if !ok {
		return sim.Pose{}, 0, false
	}
	pose, ok := entity.Kind.BlendPose(span, at, func(parent sim.EntityID) (sim.Pose, bool) {
		pose, _, ok := c.pose(c.view.Find(parent), ago, depth-1)
		return pose, ok
	})
	return pose, span.Current().Teleports, ok
}

// judge compares drawings with the server's positions, once it has run their ticks.
type judge struct {
	server  *sim.World
	pages   [placeTicks]places
	waiting []drawing
}

type places struct {
	tick sim.Tick
	of   map[sim.EntityID]place
}

// saved notes the positions of the tick that has been saved, and counts the drawings
// that it decides.
func (j *judge) saved(t *tally) {
	now := j.server.Tick()
	page := &j.pages[now%placeTicks]
	if page.of == nil {
		page.of = map[sim.EntityID]place{}
	}
	page.tick = now
	clear(page.of)
	for _, e := range j.server.Active() {
		if pose, ok := j.server.PoseOf(e); ok && e.Alive {
			page.of[e.ID] = place{pose.Position, e.Teleports}
		}
	}

	j.waiting = slices.DeleteFunc(j.waiting, func(d drawing) bool {
		if !d.at.Tick.Before(now) {
			return false
		}
		j.count(t, d)
		return true
	})
}

func (j *judge) count(t *tally, d drawing) {
	if d.jumpKnown && d.moving {
		t.drawnJump.add(d.jump)
	}
	from, ok := j.place(d.id, d.at.Tick)
	if !ok {
		return // the server had no such entity then
	}
	truth := from.position
	if to, ok := j.place(d.id, d.at.Tick.Add(1)); ok && to.teleports == from.teleports {
		truth = truth.Lerp(to.position, d.at.Since(d.at.Tick))
	}
	if distance := truth.Dist(d.position); d.moving || distance > atRest {
		t.drawnError.add(distance)
	}
}

func (j *judge) place(id sim.EntityID, tick sim.Tick) (place, bool) {
	page := &j.pages[tick%placeTicks]
	p, ok := page.of[id]
	return p, ok && page.tick == tick
}
