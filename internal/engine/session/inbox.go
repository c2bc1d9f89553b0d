package session

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// inbox holds what an entity's driver has sent, as it was sent.
type inbox struct {
	// driver and tenure say whose inputs it holds.
	driver sim.PlayerID
	tenure uint32
	log    *sim.InputLog
	// last is the newest input that has run, if started, and lastTick its tick.
	last     sim.Value
	lastTick sim.Tick
	started  bool
}

// inboxes holds the inboxes of the entities that players drive.
type inboxes struct {
	byIndex []inbox
	// ring is the size of each log, and room is space to decode into, by kind.
	ring int
	room [][]sim.Input
}

func newInboxes(world *sim.Setup) inboxes {
	return inboxes{ring: sim.RingSize(2*sim.Ticks(world.Rate) + 2), room: make([][]sim.Input, len(world.Game.Kinds))}
}

// of returns the inbox of an entity's present driver. It is good until the next call.
func (x *inboxes) of(t *scene.Track) *inbox {
	e := t.Entity
	for len(x.byIndex) <= e.Index {
		x.byIndex = append(x.byIndex, inbox{})
	}
	box := &x.byIndex[e.Index]
	if box.log == nil {
		box.log, box.last = sim.NewInputLog(e.Kind.Input, x.ring), e.Kind.Input.New()
	}
	if box.driver != e.Driver || box.tenure != t.Tenure {
		box.log.Clear()
		*box = inbox{driver: e.Driver, tenure: t.Tenure, log: box.log, last: box.last}
	}
	return box
}

// reset voids what has been sent for an entity.
func (x *inboxes) reset(t *scene.Track) {
	if int(t.Index) < len(x.byIndex) {
		x.byIndex[t.Index].driver = 0
	}
}

// roomFor returns space for the most inputs that one block holds.
func (x *inboxes) roomFor(k *sim.Kind) []sim.Input {
	if x.room[k.Index] == nil {
		x.room[k.Index] = sim.NewInputs(k.Input, protocol.MaxInputs)
	}
	return x.room[k.Index]
}
