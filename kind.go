package foretick

import (
	"cmp"
	"fmt"
	"time"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Kind declares a sort of entity: its state S, its input I, and the controllers
// that turn one tick's state into the next. Both structs need a codec from
// `foretick gen`. Only Name is required.
type Kind[S wire.Coded[S], I wire.Coded[I]] struct {
	Name        string
	Controllers []Controller[S, I]
	// Priority orders entities within a tick, highest first. Ties run in the
	// order of their creation.
	Priority int

	// Policy is what clients do with a new entity of this kind.
	Policy Policy
	// Forward sends every client the owner's state and the inputs, so that they
	// can simulate the entity. Nothing tagged owner is then a secret.
	Forward bool
	// Interval is the time between the states that a client is sent of a forwarded entity
	// that it neither owns nor drives [a tick]. Between them it relies on its prediction, so
	// a long one suits what moves only when it is hit. It is at most 250 ms.
	Interval time.Duration
	// PredictRange is how near a player must be to be forwarded the entity. Farther ones
	// are sent as to observers, and interpolated. Zero is no limit. An entity at rest costs
	// nothing either way, so it stays predicted until it changes.
	PredictRange float64
	// Persistent entities pass to the server when their owner leaves.
	Persistent bool

	// Pose says where an entity is. The view blends and smooths it, and Range and
	// Hitboxes need it. It may read only what observers are sent. The time is for
	// entities whose place is worked out and not stored, such as projectiles. Up
	// is y, so a flat game uses x and z.
	Pose func(state *S, at Time) Pose
	// Hitboxes appends the shapes that shots can hit, relative to the pose. It may
	// read only what observers are sent.
	Hitboxes func(dst []collide.Shape, state *S) []collide.Shape
	// HitboxNames names those shapes in order, such as "body" and "head". Several may share
	// a name, and any past the end of the list have none.
	HitboxNames []string
	// BlendHitboxes gives Hitboxes the state blended between two ticks, as the view draws
	// it, for shapes that follow an animation. Otherwise it gets the state of a whole tick.
	BlendHitboxes bool
	// Range is how near a player must be to be sent the entity. Zero is no limit.
	Range float64
	// Hysteresis is the share of Range by which an entity must leave it to be
	// hidden again, such as 0.1.
	Hysteresis float64
	// Ranked entities, typically characters, compete for each viewer's budget in a
	// game with [Streaming].
	Ranked bool
	// Culled entities are not sent to enemies who cannot see their Hitboxes, in a game
	// with [Culling].
	Culled bool
	// Tie says which ranked entity this one belongs to.
	Tie func(state *S) Tie

	// Smoothing is the time in which the drawn error of a correction halves. The
	// default is 60 ms.
	Smoothing time.Duration
	// SnapDistance is the error past which the view jumps. The default is 5.
	SnapDistance float64
	// Mismatch can force a rollback when prediction and server agree, or agree
	// within the tolerance of their fields.
	Mismatch func(predicted, verified *S) bool
	// Label returns what explanations call the field at a path, such as "run_speed" for
	// "State.Attributes[10].Value", or nothing to keep the path. It may read only assets.
	Label func(w *World, path string) string

	// Sanitize limits an input to what a player may ask for. It runs on the
	// client and again on the server, and must leave a sane input unchanged.
	Sanitize func(input *I)
	// Repeat adjusts the last input to stand in for a missing one. Fields tagged
	// once are already cleared.
	Repeat func(input *I)
	// Neutral turns the last input into one that does nothing, once inputs have
	// been missing for 250 ms. The default is the zero input.
	Neutral func(input *I)
	// Extrapolate adjusts another player's last known input for age ticks later.
	// Fields tagged once are already cleared. The default is Repeat.
	Extrapolate func(input *I, age Ticks)

	// OnStart runs before an entity's first step, and OnRemove when it is removed.
	// They are part of the simulation, so a replay runs them again.
	OnStart, OnRemove func(s Step, state *S)
	// OnReuse runs when a spawn reuses the memory of a removed entity, with that one's
	// state. Machines reuse different entities, so it may take over
	// buffers but must not change the outcome.
	OnReuse func(s Step, state, previous *S)
	// OnOwner runs when a rule has given the entity a new owner.
	OnOwner func(s Step, state *S, previous PlayerID)
	// OnTeam runs when a rule has put the entity in another team, or in none.
	OnTeam func(s Step, state *S, previous Team)
}

// StepFunc is one phase of a controller. It changes state, and reads input.
type StepFunc[S, I any] = func(s Step, state *S, input *I)

// Controller is one stage of a kind's pipeline. It needs only Order and Step.
type Controller[S, I any] struct {
	// Name appears in error reports.
	Name string
	// Order places the controller among those of its kind, lowest first.
	Order int
	Step  StepFunc[S, I]

	// Gather writes the input, on the machine that drives the entity and never in
	// a replay. On the server the input starts as zero: this is where a monster
	// thinks. On a client it starts as what the player set.
	Gather StepFunc[S, I]
	// Late runs once every entity has stepped.
	Late StepFunc[S, I]
	// Post runs once the tick has been saved. It must not change the state.
	Post StepFunc[S, I]

	// Save appends what the controller keeps outside the struct, such as a body in
	// a physics engine. Clients call it at the end of each tick.
	Save func(s Step, state *S, dst []byte) []byte
	// Restore is called when a client has set the state to that of another tick.
	// It gets what Save made of that tick, or nothing if the entity is new here.
	// The state may be the server's correction, and overrules the saved bytes.
	Restore func(s Step, state *S, saved []byte)
}

func (k Kind[S, I]) declare(d *sim.Definition) {
	kind := &sim.Kind{
		Name:         k.Name,
		State:        sim.TypeOf[S](),
		Input:        sim.TypeOf[I](),
		Priority:     k.Priority,
		Policy:       k.Policy,
		Forward:      k.Forward,
		Interval:     k.Interval,
		PredictRange: k.PredictRange,
		Persistent:   k.Persistent,
		Range:        k.Range,
		Hysteresis:   k.Hysteresis,
		Ranked:       k.Ranked,
		Culled:       k.Culled,
		Smoothing:    cmp.Or(k.Smoothing, 60*time.Millisecond),
		SnapDistance: cmp.Or(k.SnapDistance, 5),
		Sanitize:     inputHook(k.Sanitize),
		Repeat:       inputHook(k.Repeat),
		Neutral:      inputHook(k.Neutral),
		OnStart:      stateHook(k.OnStart),
		OnRemove:     stateHook(k.OnRemove),
	}
	codec := (*new(S)).Codec()
	kind.Flatten = func(dst []float64, state any) []float64 { return codec.Flatten(dst, state.(*S)) }
	for _, c := range k.Controllers {
		kind.Controllers = append(kind.Controllers, c.erase())
	}
	if k.Pose != nil {
		kind.Pose = func(v sim.Value, at Time) Pose { return k.Pose(sim.As[S](v), at) }
	}
	if k.Hitboxes != nil {
		kind.Hitboxes = func(dst []collide.Shape, v sim.Value) []collide.Shape { return k.Hitboxes(dst, sim.As[S](v)) }
	}
	kind.HitboxNames, kind.BlendHitboxes = k.HitboxNames, k.BlendHitboxes
	if k.Tie != nil {
		kind.Tie = func(v sim.Value) sim.Tie { return sim.Tie(k.Tie(sim.As[S](v))) }
	}
	if k.Mismatch != nil {
		kind.Mismatch = func(a, b sim.Value) bool { return k.Mismatch(sim.As[S](a), sim.As[S](b)) }
	}
	if k.Label != nil {
		kind.Label = func(w *sim.World, path string) string { return k.Label((*World)(w), path) }
	}
	if k.Extrapolate != nil {
		kind.Extrapolate = func(v sim.Value, age Ticks) { k.Extrapolate(sim.As[I](v), age) }
	}
	if k.OnReuse != nil {
		kind.OnReuse = func(w *sim.World, e *sim.Entity, previous sim.Value) {
			k.OnReuse(stepOf(w, e), sim.As[S](e.State), sim.As[S](previous))
		}
	}
	if k.OnOwner != nil {
		kind.OnOwner = func(w *sim.World, e *sim.Entity, previous PlayerID) {
			k.OnOwner(stepOf(w, e), sim.As[S](e.State), previous)
		}
	}
	if k.OnTeam != nil {
		kind.OnTeam = func(w *sim.World, e *sim.Entity, previous Team) {
			k.OnTeam(stepOf(w, e), sim.As[S](e.State), previous)
		}
	}
	d.Kinds = append(d.Kinds, kind)
}

func (c Controller[S, I]) erase() sim.Controller {
	erased := sim.Controller{
		Name:   cmp.Or(c.Name, fmt.Sprint("controller ", c.Order)),
		Order:  c.Order,
		Gather: stepHook(c.Gather),
		Step:   stepHook(c.Step),
		Late:   stepHook(c.Late),
		Post:   stepHook(c.Post),
	}
	if c.Save != nil {
		erased.Save = func(w *sim.World, e *sim.Entity, dst []byte) []byte {
			return c.Save(stepOf(w, e), sim.As[S](e.State), dst)
		}
	}
	if c.Restore != nil {
		erased.Restore = func(w *sim.World, e *sim.Entity, saved []byte) {
			c.Restore(stepOf(w, e), sim.As[S](e.State), saved)
		}
	}
	return erased
}

func stepHook[S, I any](f StepFunc[S, I]) sim.Hook {
	if f == nil {
		return nil
	}
	return func(w *sim.World, e *sim.Entity) { f(stepOf(w, e), sim.As[S](e.State), sim.As[I](e.Input)) }
}

func stateHook[S any](f func(Step, *S)) sim.Hook {
	if f == nil {
		return nil
	}
	return func(w *sim.World, e *sim.Entity) { f(stepOf(w, e), sim.As[S](e.State)) }
}

func inputHook[I any](f func(*I)) func(sim.Value) {
	if f == nil {
		return nil
	}
	return func(v sim.Value) { f(sim.As[I](v)) }
}
