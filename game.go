package foretick

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Game is a game's rules, the same on server and client. It holds no state, so
// one Game serves any number of worlds. It must not change after its first use.
type Game struct {
	Name string
	// TickRate is in ticks a second, from 10 to 128. The default is 30.
	TickRate int
	// Declares lists the game's kinds, events, messages and assets.
	Declares []Declaration

	// Start runs on the server before the first tick.
	Start func(w *World)
	// Join runs on the server when a player is ready to play.
	Join func(w *World, p Player)
	// Leave runs on the server when a player has gone for good or the server
	// stops. It is the place to save a character. Afterwards the player's entities
	// are removed, unless their kind is Persistent.
	Leave func(w *World, p Player)
	// Update runs on the server on each tick, before the entities step.
	Update func(w *World)
	// Physics runs on server and client on each tick, after the entities have
	// stepped. It should move only those for which [World.Simulates] is true.
	Physics func(w *World)
	// Save appends what the whole world keeps outside its entities, such as another physics
	// engine with its contacts. Clients call it at the end of each tick, and a recording
	// keeps it with each full state.
	Save func(w *World, dst []byte) []byte
	// Restore is called when a client or a playback goes to another tick, before each
	// [Controller.Restore]. It gets what Save made of that tick, or nothing if it has none.
	Restore func(w *World, saved []byte)

	// Scenery returns the geometry that stops shots. See [Rewound].
	Scenery func(w *World) *collide.Mesh
	// CanSee, if set, decides whether a player is sent an entity that is in range.
	// It is not asked about the player's own, and is bound by the same rules as
	// the functions of [Interest].
	CanSee func(w *World, viewer PlayerID, entity EntityID) bool
	// Interest limits what each player is sent of a crowd.
	Interest Interest
	// PrivateRoster keeps clients from being told of the other players, which
	// saves traffic in a very large world.
	PrivateRoster bool
	// Spectators and KillCams are off when nil.
	Spectators *Spectators
	KillCams   *KillCams
	// Codes, if set, is the text that `replay --learn-codes` wrote from a recording of the
	// game. It makes frames smaller, and stays safe when the game changes. Server and
	// clients must have the same.
	Codes string

	once  sync.Once
	rules *Rules
	err   error
}

// Declaration is a [Kind], [WorldState], [Event], [Message], [Result], [Asset] or [Lint], or a
// [Group] of them.
type Declaration interface {
	declare(d *sim.Definition)
}

// Group is several declarations that a library hands over as one.
type Group []Declaration

func (g Group) declare(d *sim.Definition) {
	for _, declaration := range g {
		if declaration != nil {
			declaration.declare(d)
		}
	}
}

// Lint lets a library add to [Rules.Warnings]. It is given the names of the game's kinds.
type Lint func(kinds []string) (warnings []string)

func (l Lint) declare(d *sim.Definition) { d.Lints = append(d.Lints, l) }

// Rules is a game that has been checked.
type Rules sim.Rules

// Check reports every mistake in how the game is set up, each with what to
// change. Servers and clients call it when they start.
func (g *Game) Check() (*Rules, error) {
	g.once.Do(func() {
		d := g.define()
		if err := errors.Join(d.Compile(), d.CheckInterest(), d.CheckSpectators()); err != nil {
			g.err = fmt.Errorf("game %q: %w", g.Name, err)
			return
		}
		g.rules = (*Rules)(sim.Wrap(d))
	})
	return g.rules, g.err
}

// Hash identifies the game's schema. A server refuses a client with another.
func (r *Rules) Hash() uint64 { return (*sim.Rules)(r).Definition().Hash }

// Warnings lists what is allowed but probably not meant.
func (r *Rules) Warnings() []string { return slices.Clone((*sim.Rules)(r).Definition().Warnings) }

func (g *Game) define() *sim.Definition {
	d := &sim.Definition{
		Name:          g.Name,
		Rate:          cmp.Or(sim.Rate(g.TickRate), sim.DefaultRate),
		PrivateRoster: g.PrivateRoster,
		Codes:         g.Codes,
		Interest:      g.Interest.define(),
		Spectators:    g.Spectators.define(),
		KillCams:      g.KillCams.define(),
		Start:         worldHook(g.Start),
		Update:        worldHook(g.Update),
		Physics:       worldHook(g.Physics),
		Join:          playerHook(g.Join),
		Leave:         playerHook(g.Leave),
	}
	if g.Save != nil {
		d.Save = func(w *sim.World, dst []byte) []byte { return g.Save((*World)(w), dst) }
	}
	if g.Restore != nil {
		d.Restore = func(w *sim.World, saved []byte) { g.Restore((*World)(w), saved) }
	}
	if g.Scenery != nil {
		d.Scenery = func(w *sim.World) *collide.Mesh { return g.Scenery((*World)(w)) }
	}
	if g.CanSee != nil {
		d.CanSee = func(w *sim.World, viewer PlayerID, entity EntityID) bool {
			return g.CanSee((*World)(w), viewer, entity)
		}
		d.Permits = d.CanSee
	}
	Group(g.Declares).declare(d)
	return d
}

func worldHook(f func(*World)) func(*sim.World) {
	if f == nil {
		return nil
	}
	return func(w *sim.World) { f((*World)(w)) }
}

func playerHook(f func(*World, Player)) func(*sim.World, Player) {
	if f == nil {
		return nil
	}
	return func(w *sim.World, p Player) { f((*World)(w), p) }
}
