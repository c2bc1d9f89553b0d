package foretick

import (
	"iter"
	"time"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

// World is every entity that one machine knows, at one tick.
//
// On the server it is the truth. On a client it holds the predicted entities at
// the tick being run, and the others as they were last received. Changes to
// those others are thrown away, so the same rules run safely on both.
//
//	type World struct {
//		// Kicked, if set, hears of each player that the rules kick.
//		Kicked func(PlayerID)
//	}
type World sim.World

func (w *World) engine() *sim.World { return (*sim.World)(w) }

// IsServer reports whether this is the authoritative world. It is the guard for
// whatever must happen exactly once, such as a reward.
func (w *World) IsServer() bool { return w.engine().IsServer() }

// Replaying reports whether a client is running a tick again after a rollback.
func (w *World) Replaying() bool { return w.engine().Replaying() }

// Tick returns the tick being run, or between ticks the last one run.
func (w *World) Tick() Tick { return w.engine().Tick() }

// Dt returns the length of a tick in seconds.
func (w *World) Dt() float64 { return 1 / float64(w.engine().Setup().Rate) }

// Ticks rounds a duration up to whole ticks. A negative one is none.
func (w *World) Ticks(d time.Duration) Ticks { return w.engine().Setup().Rate.Ticks(d) }

// Duration returns the length of a number of ticks.
func (w *World) Duration(n Ticks) time.Duration { return w.engine().Setup().Rate.Duration(n) }

// Elapsed returns the simulated time since the world started.
func (w *World) Elapsed() time.Duration {
	return w.engine().Setup().Rate.LongDuration(w.engine().Age(w.Tick()))
}

// Players returns the players of this tick, by ascending id.
func (w *World) Players() iter.Seq[Player] {
	return func(yield func(Player) bool) {
		for _, m := range w.engine().Roster() {
			if m.Present(w.Tick()) && !yield(m.Player) {
				return
			}
		}
	}
}

// Exists reports whether this machine knows a living entity with an id.
func (w *World) Exists(id EntityID) bool { return w.engine().Find(id) != nil }

// Simulates reports whether an entity takes part in the tick being run, so that
// a change to it counts. On the server every entity does.
func (w *World) Simulates(id EntityID) bool {
	e := w.engine().Find(id)
	return e != nil && e.Mode&sim.Live != 0
}

// OwnerOf returns the player who owns an entity, or zero.
func (w *World) OwnerOf(id EntityID) PlayerID { return w.header(id).Owner }

// DriverOf returns the player who supplies an entity's input, or zero.
func (w *World) DriverOf(id EntityID) PlayerID { return w.header(id).Driver }

func (w *World) header(id EntityID) sim.Header {
	if e := w.engine().Find(id); e != nil {
		return e.Header
	}
	return sim.Header{}
}

// PoseOf returns an entity's pose in the world, with any parent resolved.
func (w *World) PoseOf(id EntityID) (Pose, bool) { return w.engine().PoseOf(w.engine().Find(id)) }

// CanSee reports whether an entity exists and [Game.CanSee] lets a player know of it,
// whatever the distance. Ask it before a rule tells a player about another entity.
func (w *World) CanSee(viewer PlayerID, id EntityID) bool {
	return w.engine().CanSee(viewer, w.engine().Find(id))
}

// RandOf returns an entity's random generator, or nil. See [Step.Rand].
func (w *World) RandOf(id EntityID) *dmath.Rand {
	if e := w.engine().Find(id); e != nil {
		return &e.Rand
	}
	return nil
}

// SetOwner hands an entity to a new owner and driver. Zero is the server. The entity joins
// its new owner's team, or with the server keeps the one that it has.
func (w *World) SetOwner(id EntityID, owner, driver PlayerID) {
	w.engine().SetOwner(w.engine().Find(id), owner, driver)
}

// SetPolicy changes what clients do with an entity.
func (w *World) SetPolicy(id EntityID, p Policy) error {
	return w.engine().SetPolicy(w.engine().Find(id), p)
}

// Teleport marks this tick's move of an entity as a jump, which neither the view
// nor a rewind blends across.
func (w *World) Teleport(id EntityID) {
	if e := w.engine().Find(id); e != nil {
		e.Teleports++
	}
}

// Remove ends an entity. A client's predicted removal is undone if the server
// does not agree.
func (w *World) Remove(id EntityID) { w.engine().Remove(w.engine().Find(id)) }

// SpawnOptions describe a new entity.
type SpawnOptions struct {
	// Kind picks among kinds that share a state type. The default is the first.
	Kind string
	// Owner also drives the entity, unless it is ServerDriven.
	Owner        PlayerID
	ServerDriven bool
	// Lifetime, if positive, is the number of ticks that the entity steps before
	// it is removed. Observers work that out with nothing sent.
	Lifetime Ticks
	// Unpredicted leaves the spawn to the server. Set it on a spawn in a step that
	// only the server reaches, so that it does not disturb the predicted ones.
	Unpredicted bool
	// Parent makes the spawn count as one in that entity's step, wherever it is made. Set it
	// in Game.Physics, to the body that breaks or fires, to have the spawn predicted.
	Parent EntityID
	// Team is the entity's team. The default is that of the entity whose step spawns it, if
	// both have the same owner, and otherwise its owner's.
	Team Team
}

// Spawn makes an entity of the kind whose state is S. It first steps on the next
// tick.
//
// A spawn in a step, or with a Parent, is predicted by the clients that will predict the new entity.
// It has the same id everywhere, keeps it through replays, and is withdrawn if
// the server does not make it. Any other spawn returns zero on a client.
func Spawn[S any](w *World, state S, options SpawnOptions) EntityID {
	kind, err := sim.KindOf[S](w.engine().Game(), options.Kind)
	sim.Must(err)
	s := sim.Spawning{
		Kind: kind, Owner: options.Owner, Team: options.Team, Lifetime: options.Lifetime,
		Unpredicted: options.Unpredicted, Parent: options.Parent,
	}
	if !options.ServerDriven {
		s.Driver = options.Owner
	}
	return sim.Spawn(w.engine(), s, state)
}

// CheckSpawn returns the mistake for which [Spawn] would stop the world, if there is
// one: no kind has the state S and the name in the options.
func CheckSpawn[S any](w *World, options SpawnOptions) error {
	_, err := sim.KindOf[S](w.engine().Game(), options.Kind)
	return err
}

// Get returns the state of a living entity, to read or change. P is a pointer to
// the state's type, or an interface that it implements:
//
//	if puck, ok := foretick.Get[*Puck](w, id); ok { ... }
//
// The pointer is good until the tick ends.
func Get[P any](w *World, id EntityID) (P, bool) {
	e := w.engine().Find(id)
	if e == nil {
		var none P
		return none, false
	}
	state, ok := e.State.Pointer().(P)
	if !ok {
		sim.Must(sim.CheckState[P](w.engine().Game()))
	}
	return state, ok
}

// All returns the living entities whose state is a P, as for [Get], in the order
// in which they run. Those spawned in this tick come last. It includes those that sleep: see [Awake].
func All[P any](w *World) iter.Seq2[EntityID, P] {
	return func(yield func(EntityID, P) bool) {
		engine := w.engine()
		sim.Must(sim.CheckState[P](engine.Game()))
		for _, entities := range [...][]*sim.Entity{sim.Including[P](engine), engine.Pending()} {
			for _, e := range entities {
				if state, ok := e.State.Pointer().(P); ok && engine.Use(e) && !yield(e.ID, state) {
					return
				}
			}
		}
	}
}

// Local returns a value that belongs to this world alone, such as a physics
// engine. It starts as zero, and is neither sent nor rolled back: see
// [Controller.Save].
func Local[T any](w *World) *T { return sim.Local[T](w.engine()) }
