package client

import "github.com/foretick/foretick/internal/engine/sim"

// drawnAt returns the time at which an entity is drawn.
func (c *Client) drawnAt(e *entity, m moment) sim.Time {
	if sim.Ahead(e.role) {
		return m.predicted
	}
	return sim.Shift(m.view, -int64(e.drawing.trail.present*sim.Subticks/c.clock.period))
}

// locate finds where in its history an entity is drawn, and its pose there.
func (c *Client) locate(e *entity, m moment, depth int) (span sim.Span, pose sim.Pose, ok bool) {
	at := c.drawnAt(e, m)
	if sim.Ahead(e.role) {
		if span, ok = e.Simulated.Around(at, 0); !ok {
			// One spawned on the newest tick is shown at once.
			first := e.Simulated.AtOrAfter(at.Tick.Add(1))
			span, ok = sim.Span{From: first, To: first}, first != nil && first.Alive
		}
	} else if !e.endedBy(at.Tick) {
		span, ok = e.Observed.Around(at, c.rate.Ticks(sim.Reach))
	}
	if ok && e.Kind.Pose != nil {
		pose, ok = e.Kind.BlendPose(span, at, func(parent sim.EntityID) (sim.Pose, bool) { return c.locateParent(e, parent, m, depth) })
	}
	return span, pose, ok
}

// locateParent returns the pose that a child is drawn relative to. If the parent itself is
// not drawn, that is its stand-in's, or else the first pose that has come of it.
func (c *Client) locateParent(child *entity, id sim.EntityID, m moment, depth int) (sim.Pose, bool) {
	if depth == 1 {
		return sim.Pose{}, false
	}
	if pose, ok := c.locateDrawnParent(child, id, m, depth); ok {
		return pose, true
	}
	if pose, ok := c.standIns.at(id, m.view); ok {
		return pose, true
	}
	parent := c.find(id)
	if parent == nil || parent.Kind.Pose == nil {
		return sim.Pose{}, false
	}
	first := parent.Observed.AtOrAfter(m.view.Tick.Add(1))
	if first == nil || !first.Alive {
		return sim.Pose{}, false
	}
	return c.poseAt(parent, first, m, depth)
}

// locateDrawnParent returns where a child's parent is drawn, which may be at a later time
// than the child. If the parent has teleported or ended in between, and the child has not
// gone with it, it is where the parent was before.
func (c *Client) locateDrawnParent(child *entity, id sim.EntityID, m moment, depth int) (sim.Pose, bool) {
	parent, at := c.find(id), c.drawnAt(child, m)
	if parent == nil || parent.Kind.Pose == nil {
		return sim.Pose{}, false
	}
	span, pose, ok := c.locate(parent, m, depth-1)
	then := parent.Observed.AtOrBefore(at.Tick)
	if then == nil || !then.Alive || sim.Ahead(child.role) || parent.endedBy(at.Tick) {
		return pose, ok
	}
	if ok && (span.Current().Teleports == then.Teleports || child.staysWith(id, at)) {
		return pose, true
	}
	return c.poseAt(parent, parent.lastBeforeJump(then), m, depth)
}

// poseAt returns the pose in the world that one of a parent's states gives it.
func (c *Client) poseAt(parent *entity, s *sim.Snapshot, m moment, depth int) (sim.Pose, bool) {
	return sim.InWorld(parent.Kind.Pose(s.State, sim.Time{Tick: s.Tick}), func(id sim.EntityID) (sim.Pose, bool) {
		return c.locateParent(parent, id, m, depth-1)
	})
}

// staysWith reports whether an entity has a parent both at a time and in its newest state.
func (e *entity) staysWith(parent sim.EntityID, at sim.Time) bool {
	then := e.Observed.AtOrBefore(at.Tick)
	return then != nil && e.Kind.Pose(then.State, at).Parent == parent && e.Kind.Pose(e.latest().State, at).Parent == parent
}

// lastBeforeJump follows an entity's states from s up to its next teleport or its end.
func (e *entity) lastBeforeJump(s *sim.Snapshot) *sim.Snapshot {
	for {
		next := e.Observed.AtOrAfter(s.Tick.Add(1))
		if next == nil || !next.Alive || next.Teleports != s.Teleports {
			return s
		}
		s = next
	}
}
