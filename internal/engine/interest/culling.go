package interest

import (
	"time"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sight"
	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// pairsPerTurn is how many pairs of a viewer and a body there are before viewers take
	// turns to look, and longestTurn how long one may then wait. It looks that much further.
	pairsPerTurn = 1000
	longestTurn  = 130 * time.Millisecond
)

// culler is what an index keeps to decide who is in sight. It decides in [Index.Update],
// since a team's viewers share the answers.
type culler struct {
	*sim.Culling
	bodies bodies
	// teams holds what each team has seen, if sight is shared.
	teams map[sim.Team]*sightings
	// turn is the number of ticks between two of a viewer's looks.
	turn   sim.Ticks
	doors  []sim.Door
	search sight.Search
}

func newCuller(rules *sim.Culling, s *scene.Scene) *culler {
	if rules == nil {
		return nil
	}
	return &culler{Culling: rules, bodies: bodies{scene: s, margin: rules.Margin}, teams: map[sim.Team]*sightings{}}
}

// gaze is how one viewer looks for enemies.
type gaze struct {
	// roundTrip and gap describe its link. See [Viewer.SetLink].
	roundTrip time.Duration
	gap       sim.Ticks

	// from is the entity that it last looked from, ahead by how much, and with which eyes.
	from    sim.EntityID
	ahead   time.Duration
	eyes    []sim.Eye
	outlook sight.Outlook
	// memories is by the body's number.
	memories []*sight.Memory
	// seen is alone, or its team's.
	seen  *sightings
	alone sightings
}

// sightings holds, by the body's number, until when each is sent.
type sightings []sighting

type sighting struct {
	stay uint64
	// until is a count of the scene's ticks.
	until uint64
}

// left returns the number of ticks for which a body is still sent.
func (s sightings) left(b *body, now uint64) uint64 {
	if b.number >= len(s) || s[b.number].stay != b.stay {
		return 0
	}
	return max(s[b.number].until, now) - now
}

// SetLink tells the viewer its connection's round trip, and for how many ticks in a row it
// may get no frame.
func (v *Viewer) SetLink(roundTrip time.Duration, gap sim.Ticks) {
	v.gaze.roundTrip, v.gaze.gap = roundTrip, gap
}

// hides reports whether an entity is an enemy that the viewer has no sight of.
func (x *Index) hides(v *Viewer, t *scene.Track) bool {
	if x.culler == nil || !v.opposes(t) {
		return false
	}
	b := x.culler.bodies.of(t)
	if b == nil { // it has ended on the tick that made it, or sleeps where nobody has looked
		return true
	}
	return b.sized && (v.gaze.seen == nil || v.gaze.seen.left(b, x.scene.Ticks) == 0)
}

// opposes reports whether an entity is one that the viewer needs sight of.
func (v *Viewer) opposes(t *scene.Track) bool {
	return t.Entity.Kind.Culled && !v.has(t) && t != v.viewpoint && !sim.Allied(t.Team, v.Team)
}

// cull has the viewers whose turn it is look for all their enemies, and the rest for those
// that have done something unforeseen.
func (x *Index) cull() {
	c := x.culler
	c.bodies.update()
	turns := sim.Ticks(1 + len(x.viewers)*c.bodies.active/pairsPerTurn)
	c.turn = min(turns, x.world.Setup().Rate.Ticks(longestTurn))
	for i, v := range x.viewers {
		was := v.gaze.seen
		v.gaze.seen = c.sightingsOf(v)
		moved := v.viewpoint != nil && (v.viewpoint.Entity.ID != v.gaze.from || v.viewpoint.Reheaded == x.world.Tick())
		switch {
		case !v.placed:
		case moved || was != v.gaze.seen || (x.scene.Ticks+uint64(i))%uint64(c.turn) == 0:
			x.aim(v)
			x.lookAround(v)
		default:
			for _, b := range c.bodies.jolted {
				x.lookFor(v, b.track)
			}
		}
	}
}

func (c *culler) sightingsOf(v *Viewer) *sightings {
	if !c.Shared || v.Team == 0 {
		return &v.gaze.alone
	}
	if c.teams[v.Team] == nil {
		c.teams[v.Team] = new(sightings)
	}
	return c.teams[v.Team]
}

// aim works out where a viewer may be looking from by the time that it draws this tick's
// enemies. One that has lost its viewpoint keeps the eyes that it had.
func (x *Index) aim(v *Viewer) {
	c, g := x.culler, &v.gaze
	turn := x.world.Setup().Rate.Duration(c.turn)
	g.from, g.ahead = 0, x.delayOf(v)+turn
	if t := v.viewpoint; t != nil {
		g.from = t.Entity.ID
		if c.Eyes != nil {
			g.eyes = c.Eyes(g.eyes[:0], x.world, g.from, g.ahead)
		} else {
			g.eyes = c.appendEyes(g.eyes[:0], t, g.ahead.Seconds())
		}
		for i := range g.eyes {
			eye, doubt := &g.eyes[i], 1-c.Trust
			eye.Across, eye.Up, eye.Down = eye.Across*doubt, eye.Up*doubt, eye.Down*doubt
		}
	}
	if c.Doors != nil {
		c.doors = c.Doors(c.doors[:0], x.world, g.from, g.ahead)
	}
	var scenery *collide.Mesh
	if x.game.Scenery != nil {
		scenery = x.game.Scenery(x.world)
	}
	g.outlook.Set(scenery, c.doors, g.eyes, turn.Seconds()/g.ahead.Seconds())
}

// delayOf returns by how much a client draws itself ahead of its enemies, with the frames
// that it may miss. Its inputs say so exactly, but not past the limit of rewinding, and not
// if it sends none.
func (x *Index) delayOf(v *Viewer) time.Duration {
	rate := x.world.Setup().Rate
	delay := v.gaze.roundTrip + rate.Duration(sim.ViewInterval)
	if t := v.viewpoint; t != nil && v.steers(t) {
		drawn := t.Entity.Sight
		delay = max(delay, rate.Period()*(time.Duration(drawn.View)-time.Duration(drawn.Predicted))/sim.Subticks)
	}
	return min(delay+rate.Duration(v.gaze.gap), x.culler.MaxDelay)
}

// appendEyes appends the eyes of a viewer whose game describes none: one that carries on as
// it is going, and one that goes any way that it can.
func (c *culler) appendEyes(dst []sim.Eye, t *scene.Track, seconds float64) []sim.Eye {
	const eyeLevel = 0.8 // of the way from the middle to the top
	eye, reach := sim.Eye{From: t.Position}, c.Speed*seconds
	if b := c.bodies.of(t); b != nil {
		eye.From = b.Middle.Add(dmath.Vec3{Y: eyeLevel*b.Reach - c.Margin})
		dst = append(dst, sim.Eye{From: eye.From, Move: b.velocity.Scale(seconds)})
		eye.Down = b.Reach
	}
	eye.Across, eye.Up = reach, min(reach, c.Jump)
	return append(dst, eye)
}

// lookAround looks for each enemy in range.
func (x *Index) lookAround(v *Viewer) {
	for _, t := range x.living.everywhere {
		x.lookFor(v, t)
	}
	for i, k := range x.game.Kinds {
		if !k.Culled || k.Range == 0 {
			continue
		}
		for row := range x.living.around(i, v.eye, k.Range*(1+k.Hysteresis)) {
			for _, point := range row {
				x.lookFor(v, x.scene.Tracks[point.Index])
			}
		}
	}
}

// lookFor looks for an entity, if it is an enemy in range that has not been seen lately.
func (x *Index) lookFor(v *Viewer, t *scene.Track) {
	if k := t.Entity.Kind; !v.opposes(t) || v.distanceSq(t) > reachOf(k, k.Range).keep {
		return
	}
	c, g, now := x.culler, &v.gaze, x.scene.Ticks
	b, _ := c.bodies.follow(t)
	linger := uint64(x.world.Setup().Rate.Ticks(c.Linger) + c.turn)
	if !b.sized || g.seen.left(b, now) > (linger+uint64(c.turn))/2 {
		return
	}
	g.memories = grown(g.memories, b.number)
	if g.memories[b.number] == nil {
		g.memories[b.number] = new(sight.Memory)
	}
	// An enemy is drawn where it has been, so it is followed only until the next look can
	// reach the client. One that the client predicts is drawn as far ahead as the viewer.
	target, lead := b.Body, x.world.Setup().Rate.Duration(c.turn+g.gap+1)
	if t.Forwarded {
		lead = g.ahead
	}
	target.Move = b.velocity.Scale(lead.Seconds())
	if c.search.Sees(&g.outlook, &target, g.memories[b.number]) {
		*g.seen = grown(*g.seen, b.number)
		(*g.seen)[b.number] = sighting{b.stay, now + linger}
	}
}

// grown returns a slice that has an element i.
func grown[S ~[]E, E any](s S, i int) S {
	if i < len(s) {
		return s
	}
	return append(s, make(S, i+1-len(s))...)
}
