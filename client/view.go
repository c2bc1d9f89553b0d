package client

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// View is what to draw. It is good until the next call of Update or View, and
// nothing in it feeds back into the simulation.
type View struct {
	// Time is the time of interpolated entities, and Predicted that of the others.
	Time, Predicted foretick.Time
	// Entities are in the order in which they run.
	Entities []*Entity
	// Following is the player whose view a spectator or a kill cam shows, and Viewpoint the
	// entity that it sees from. Both are zero for a free camera, and in a player's own view.
	Following foretick.PlayerID
	Viewpoint foretick.EntityID

	drawn   bool
	drawnAt time.Duration
	from    received
}

// Entity is one entity as it should be drawn.
type Entity struct {
	ID            foretick.EntityID
	Kind          string
	Owner, Driver foretick.PlayerID
	Team          foretick.Team
	// Policy is Full, Relay, Soft or Interpolated, whichever applies on this client.
	Policy foretick.Policy

	// Trail is how far behind [View.Time] it is drawn, because it is distant and sent
	// seldom. Shots at an entity that trails may be judged otherwise than they look.
	Trail time.Duration

	// State points to the kind's state struct, blended and smoothed. Verified points
	// to the newest that the server sent, or is nil for a spawn that is only predicted.
	State, Verified any
	// Pose and VerifiedPose are in the world, and zero if the kind has no Pose.
	Pose, VerifiedPose foretick.Pose

	kind *sim.Kind
}

// Find returns the entity with an id, or nil.
func (v *View) Find(id foretick.EntityID) *Entity {
	for _, e := range v.Entities {
		if e.ID == id {
			return e
		}
	}
	return nil
}

// drawing is what the view remembers of an entity from one frame to the next.
type drawing struct {
	Entity
	visible   bool
	state     sim.Value
	teleports uint8
	// jumped means that its past has been rewritten since it was drawn, and roleChanged
	// that its policy has changed.
	jumped, roleChanged bool

	trail trail

	// The error left by corrections. Weight takes it from whole to nothing.
	weight float64
	offset dmath.Vec3
	turn   dmath.Quat
	error  shift
	// exact is where it would have been drawn without the error.
	exact dmath.Vec3
	// waiting is the time left in which it waits for a slower clock to catch up with it.
	waiting time.Duration
}

// trail is how far behind the view clock an entity is drawn because it is sent seldom.
type trail struct{ present, wanted time.Duration }

// ease slows the entity a little while its trail grows, and hurries it while that shrinks.
func (t *trail) ease(elapsed time.Duration) {
	t.present += min(max(t.wanted-t.present, -elapsed/2), elapsed/protocol.TrailEase)
}

// View blends the world for the time of the last Update. Shots are judged against
// the newest view.
func (c *Client) View() *View {
	v := &c.view
	if !c.clock.started {
		return v
	}
	before, now, elapsed := moment{v.Time, v.Predicted}, c.clock.moment(), c.now-v.drawnAt
	*v = View{Time: now.view, Predicted: now.predicted, Entities: v.Entities[:0], drawn: true, drawnAt: c.now, from: c.frames.received}
	if f := c.footage; f != nil {
		v.Following, v.Viewpoint = f.shown.Player, f.shown.Viewpoint
	}
	for _, core := range c.world.Entities() {
		e := c.entities[core.Index]
		if e.drawing.visible && e.drawing.jumped {
			c.absorbJump(e, before)
		}
		e.drawing.jumped, e.drawing.roleChanged = false, false
		e.drawing.trail.ease(elapsed)
		if c.draw(e, now, elapsed) {
			v.Entities = append(v.Entities, &e.drawing.Entity)
		} else {
			c.vanish(e)
		}
	}
	return v
}

// blend sets dst to the state within a span. A predicted entity takes what does not
// blend from the newer end, so that a press shows on the tick that it is made.
func (e *entity) blend(dst sim.Value, span sim.Span) {
	if sim.Ahead(e.role) {
		dst.Blend(span.To.State, span.From.State, 1-max(span.Part, 1.0/1024))
	} else {
		dst.Blend(span.From.State, span.To.State, span.Part)
	}
}

// absorbJump measures how far an entity's rewritten past is from what was last
// drawn, so that the next frame carries on from there.
func (c *Client) absorbJump(e *entity, drawn moment) {
	s := &e.drawing
	span, pose, ok := c.locate(e, drawn, sim.MaxPoseDepth)
	s.weight = 0
	if !ok {
		return
	}
	s.exact = pose.Position
	s.offset, s.turn = s.Pose.Position.Sub(pose.Position), s.Pose.Rotation.Mul(pose.Rotation.Inverse())
	if s.roleChanged || s.offset.Len() <= e.Kind.SnapDistance {
		s.weight = 1
		s.error.set(e.Kind.State, s.state, s.state)
		e.blend(s.error.from, span)
	}
	if s.roleChanged {
		s.teleports, s.waiting = span.Current().Teleports, 0
		if !sim.Ahead(e.role) {
			s.waiting = 2 * (c.clock.predicted - c.clock.view)
		}
	}
}

// fade lessens the error of an entity whose exact position has moved on.
//
// One that has passed from the predicted clock to the view clock is ahead in time, and
// not wrong. While it is waiting, its error shrinks no faster than it moves, so that it
// slows down and never goes backwards.
func (s *drawing) fade(elapsed, smoothing time.Duration, exact dmath.Vec3) {
	// This is 2^(-elapsed/smoothing), near enough, and the same on every CPU.
	weight := s.weight / (1 + float64(0.75*float64(elapsed)/float64(smoothing)))
	if s.waiting > 0 {
		motion := exact.Sub(s.exact)
		if ahead := s.offset.Dot(motion); ahead > 0 {
			weight = max(weight, s.weight-float64(0.99*motion.LenSq())/ahead)
		}
		s.waiting -= elapsed
	}
	s.weight, s.exact = weight, exact
}

// draw brings an entity's drawing up to date, and reports whether it is visible.
func (c *Client) draw(e *entity, m moment, elapsed time.Duration) bool {
	span, pose, ok := c.locate(e, m, sim.MaxPoseDepth)
	if !ok {
		return false
	}
	s, header := &e.drawing, &span.Current().Header
	if s.state == nil {
		s.state = e.Kind.State.New()
	}
	e.blend(s.state, span)

	s.fade(elapsed, e.Kind.Smoothing, pose.Position)
	if !s.visible || header.Teleports != s.teleports || s.weight < 1e-3 {
		s.weight = 0
	}
	if s.weight > 0 {
		s.state.Shift(s.error.from, s.error.to, s.weight)
		pose.Position = pose.Position.Add(s.offset.Scale(s.weight))
		pose.Rotation = dmath.Quat{}.Nlerp(s.turn, s.weight).Mul(pose.Rotation)
	}

	appeared, owner := !s.visible, s.Owner
	s.visible, s.teleports = true, header.Teleports
	s.Entity = Entity{
		ID: e.ID, Kind: e.Kind.Name, Owner: header.Owner, Driver: header.Driver, Team: header.Team, Policy: e.role,
		State: s.state.Pointer(), Pose: pose, Trail: s.trail.present, kind: e.Kind,
	}
	if latest := e.latest(); latest != nil {
		s.Verified = latest.State.Pointer()
		if e.Kind.Pose != nil {
			s.VerifiedPose, _ = sim.InWorld(e.Kind.Pose(latest.State, sim.Time{Tick: latest.Tick}), func(parent sim.EntityID) (sim.Pose, bool) {
				return c.locateParent(e, parent, m, sim.MaxPoseDepth)
			})
		}
	}
	switch {
	case appeared && c.config.OnAppear != nil:
		c.config.OnAppear(&s.Entity)
	case !appeared && owner != s.Owner && c.config.OnOwner != nil:
		c.config.OnOwner(&s.Entity, owner)
	}
	return true
}

func (c *Client) vanish(e *entity) {
	if s := &e.drawing; s.visible {
		s.visible = false
		if c.config.OnVanish != nil {
			c.config.OnVanish(&s.Entity)
		}
	}
}
