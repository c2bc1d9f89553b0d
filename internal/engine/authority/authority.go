// Package authority runs a world's rules on the server. A [Source] supplies each
// tick's joins, messages and inputs, and the result is a [scene.Scene].
//
// It knows nothing of connections, so the same code runs live and from a recording.
package authority

import (
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
)

// Source supplies all that reaches a world from outside. Its methods are called on
// each tick, in the order in which they are listed.
type Source interface {
	// Open is called before the tick begins.
	Open() error
	// Visit tells v of the tick's joins, messages and departures.
	Visit(v Visitor) error
	// Input sets the input and sight of an entity that a player drives.
	Input(t *scene.Track)
	Witness
	// Saved is called when the tick's states have been saved.
	Saved() error
}

// Witness knows what a shooter had been sent. It is the only way in which the stages
// after the authority affect a tick.
type Witness interface {
	// Drawn says how a player who had some frames drew an entity between tick t and the
	// next. Rewound queries may call it from several goroutines at once.
	Drawn(player sim.PlayerID, entity sim.EntityID, t sim.Tick, frames sim.Received) sim.Drawn
}

// Visitor takes what players do at the start of a tick. [Authority] is one.
type Visitor interface {
	Join(p sim.Player)
	// Deliver takes a message from a player, or a result if that is zero.
	Deliver(from sim.PlayerID, m *sim.Message, v sim.Value)
	// Leave ignores a player who is not in the world.
	Leave(id sim.PlayerID)
}

// Clients takes what the rules tell players outside the scene.
type Clients interface {
	// Send takes a message for a player, or for all if that is zero.
	Send(to sim.PlayerID, m *sim.Message, v sim.Value)
	// Kick disconnects a player, who is then to leave.
	Kick(id sim.PlayerID, message string)
	// ShowKillCam plays a player the ticks around the present one.
	ShowKillCam(to sim.PlayerID, cam sim.KillCam)
	// Enrolled takes a new or changed entry of the roster.
	Enrolled(m sim.Member)
	// Explainers returns the players whose clients explain their corrections.
	Explainers() map[sim.PlayerID]bool
}

// Authority is one world and its rules. Set Source and Clients before [Authority.Start].
type Authority struct {
	Scene   scene.Scene
	Source  Source
	Clients Clients
	Tap     tap.Server

	game  *sim.Definition
	world *sim.World
	// depth is the number of ticks that each entity's history holds.
	depth    int
	hitboxes hitboxIndex
	events   eventQueue
	// watching means that some entity may have a Watch.
	watching bool
}

// New makes an empty world.
func New(setup sim.Setup) *Authority {
	a := &Authority{game: setup.Game, depth: sim.RingSize(max(sim.Ticks(setup.Rate), setup.Rate.Past(setup.History)))}
	a.world = sim.NewWorld(setup, (*machine)(a))
	a.Scene.Init(a.world, a.depth)
	a.hitboxes.init(&a.Scene)
	return a
}

// Start makes the world states, and runs the game's Start hook.
func (a *Authority) Start() {
	a.world.SpawnWorldStates()
	a.world.Call("Game.Start", a.game.Start)
}

// Tick runs the next tick, up to the point at which its scene can be sent. Unless it
// fails, [Authority.Conclude] must follow. A panic in the rules passes through.
func (a *Authority) Tick() error {
	w := a.world
	w.Rouse()
	if err := a.Source.Open(); err != nil {
		return err
	}
	w.Begin(w.Tick().Add(1), false)
	a.Scene.Ticks++
	if err := a.Source.Visit(a); err != nil {
		return err
	}
	w.OwnersChanged() // a playback edits entities directly
	w.Rouse()

	if a.Tap.Simulating != nil {
		a.Tap.Simulating()
	}
	w.Call("Game.Update", a.game.Update)
	w.Rouse()
	w.Settle()
	for _, e := range w.Active() {
		a.prepareInput(a.Scene.Tracks[e.Index])
	}
	a.watch()
	w.Simulate()
	w.Rouse()

	a.Save()
	a.summarise()
	if a.Tap.Saved != nil {
		a.Tap.Saved()
	}
	if err := a.Source.Saved(); err != nil {
		return err
	}
	a.Publish()
	if a.Tap.Published != nil {
		a.Tap.Published(&a.Scene)
	}
	return nil
}

// prepareInput decides the input with which an entity runs this tick.
func (a *Authority) prepareInput(t *scene.Track) {
	e, now := t.Entity, a.world.Tick()
	switch {
	case !a.world.Steps(e):
		return
	case e.Driver == 0:
		t.Tenure++
		e.Input.Zero()
		if !e.Kind.Input.Empty {
			e.Sight = sim.Present()
		}
		a.world.Gather(e)
	case !e.Kind.Input.Empty:
		a.Source.Input(t)
	}
	if t.Ran != nil {
		t.Ran.Put(now, e.Sight, e.Input)
	}
}

// Save stores the entities as they are, as the present tick's states. Besides
// [Authority.Tick], a playback calls it to rebuild a world's past.
func (a *Authority) Save() {
	a.world.EndLoans()
	a.Scene.Save()
	a.hitboxes.index(&a.Scene, a.depth)
}

// Publish completes the scene. Events raised from now on belong to the next.
func (a *Authority) Publish() {
	a.Scene.Outline()
	a.Scene.SetEvents(a.events.take())
}

// Conclude ends a tick whose scene has been sent.
func (a *Authority) Conclude() {
	a.world.Release(func(e *sim.Entity) bool { return !e.Alive })
	a.Scene.Shelve()
	a.world.Post()
	a.Announce()
}

// Adopt readies an entity that was added to the world without a spawn.
func (a *Authority) Adopt(e *sim.Entity) {
	a.Scene.Start(e)
	a.hitboxes.start(e)
}
