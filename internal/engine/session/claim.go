package session

import (
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// claim holds a client's inputs for an entity that it predicts it will drive, such as a car
// that it gets into. They come before the server has run the tick that hands the entity
// over, and are run only if the rules do hand it over. A connection has one claim.
type claim struct {
	id   sim.EntityID
	kind *sim.Kind
	log  *sim.InputLog
	// until is the newest tick that it has an input for.
	until sim.Tick
}

// logFor returns where a client's inputs for an entity go, or nil if they are refused.
func (c *Conn) logFor(track *scene.Track, last sim.Tick) *sim.InputLog {
	t, e, claim := c.table, track.Entity, &c.claim
	if e.Driver == c.session.ID {
		return t.inboxOf(track).log
	}
	if !e.Kind.Forward || claim.id != e.ID && claim.id != 0 && !claim.until.Before(t.world.Tick()) {
		return nil
	}
	if claim.kind != e.Kind {
		claim.kind, claim.log = e.Kind, sim.NewInputLog(e.Kind.Input, t.inboxes.ring)
	}
	if claim.id != e.ID {
		claim.log.Clear()
	}
	claim.id, claim.until = e.ID, last
	return claim.log
}

// inboxOf returns the inbox of an entity's present driver, with what that driver sent in advance.
func (t *Table) inboxOf(track *scene.Track) *inbox {
	box := t.inboxes.of(track)
	if !track.Forwarded || box.started {
		return box
	}
	if c := t.Conn(track.Entity.Driver); c != nil && c.claim.id == track.Entity.ID {
		box.log, c.claim.log, c.claim.id = c.claim.log, box.log, 0
	}
	return box
}
