package client

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// SetInput sets the input of every entity that this client drives and whose input
// is an I. It holds until the next call. Call it for each drawn frame: a field
// tagged once is kept until a tick has used it, with the aim and the view of the
// frame on which it was set, and then cleared.
func SetInput[I any](c *Client, input I) error { return SetEntityInput(c, 0, input) }

// SetEntityInput is [SetInput] for one entity, which then ignores SetInput. It is an
// error if the entity takes another type of input.
func SetEntityInput[I any](c *Client, id foretick.EntityID, input I) error {
	for _, k := range c.game.Kinds {
		if sim.Is[*I](k.Input) {
			return c.setInput(id, k.Input, func(v sim.Value) { *sim.As[I](v) = input })
		}
	}
	return fmt.Errorf("no kind of this game has the input %T", *new(I))
}

func (c *Client) setInput(id sim.EntityID, t *sim.Type, fill func(sim.Value)) error {
	if e := c.find(id); e != nil && !t.Same(e.Kind.Input) {
		return fmt.Errorf("entity %d is of kind %q, whose input is %s and not %s", id, e.Kind.Name, e.Kind.Input.Name, t.Name)
	}
	p := c.pendingFor(id, t)
	fill(p.held)
	p.latch(c.shown())
	return nil
}

// pendingInput is what the player wants an entity to do, between ticks.
type pendingInput struct {
	id        sim.EntityID // zero for all with this input
	inputType *sim.Type
	// held is the newest input, without its one-shot actions.
	held sim.Value
	// press, if pressed, is the input of the first frame since the last tick that
	// had a one-shot action, and seen is what was on the screen then.
	press   sim.Value
	pressed bool
	seen    screen
}

func (c *Client) pendingFor(id sim.EntityID, t *sim.Type) *pendingInput {
	for _, p := range c.pending {
		if p.id == id && p.inputType.Same(t) {
			return p
		}
	}
	p := &pendingInput{id: id, inputType: t, held: t.New(), press: t.New()}
	c.pending = append(c.pending, p)
	return p
}

// latch moves the one-shot actions of held into press.
func (p *pendingInput) latch(seen screen) {
	if p.pressed {
		p.press.Latch(p.held)
		p.held.Strip()
		return
	}
	p.press.Set(p.held)
	p.pressed, p.seen = p.held.Strip(), seen
}

// pendingOf returns the pending input that applies to an entity, or nil.
func (c *Client) pendingOf(e *entity) (found *pendingInput) {
	for _, p := range c.pending {
		if p.inputType.Same(e.Kind.Input) && (p.id == e.ID || p.id == 0 && found == nil) {
			found = p
		}
	}
	return found
}

// drives reports whether this client supplies an entity's input.
func (c *Client) drives(e *entity) bool {
	if e.Kind.Input.Empty || e.endedBy(c.frames.newest) {
		return false
	}
	if e.confirmed() && !sim.Ahead(e.role) {
		return e.latest().Driver == c.Player()
	}
	return e.Driver == c.Player()
}

// gather makes and stores this tick's inputs. Presses wait for the last tick of a
// burst, since the earlier ones may be too late for the server.
func (c *Client) gather(withPresses bool) {
	now := c.world.Tick()
	for _, e := range c.entities {
		if !c.drives(e) {
			continue
		}
		e.Sight = c.shown().sight(now)
		switch p := c.pendingOf(e); {
		case p == nil:
			e.Input.Zero()
		case p.pressed && withPresses:
			e.Input.Set(p.press)
			e.Sight = p.seen.sight(now)
			e.Sight.Predicted = min(sim.OffsetOf(now, p.seen.predicted), protocol.MaxPredictedOffset)
		default:
			e.Input.Set(p.held)
		}
		if c.world.Use(e.Entity) {
			c.world.Gather(e.Entity)
		} else {
			c.world.Clean(e.Entity)
		}
		if e.made == nil {
			e.made = sim.NewInputLog(e.Kind.Input, c.depth())
		}
		e.made.Put(now, e.Sight, e.Input)
	}
	if withPresses {
		c.spendPresses()
	}
}

func (c *Client) spendPresses() {
	kept := c.pending[:0]
	for _, p := range c.pending {
		p.pressed = false
		if p.id == 0 || c.find(p.id) != nil {
			kept = append(kept, p)
		}
	}
	c.pending = kept
}

// loadInput sets the input with which an entity runs tick t: the one that the server
// used, or else this client's own, or else a guess from the last one known.
func (c *Client) loadInput(e *entity, t sim.Tick) {
	if e.Kind.Input.Empty {
		return
	}
	known, own := e.relayed.At(t), e.made.At(t)
	switch {
	case known != nil:
		e.Input.Set(known.Value)
	case own != nil && e.Driver == c.Player():
		e.Input.Set(own.Value)
		e.Sight = own.Sight
		return
	default:
		c.extrapolate(e, t)
	}
	e.Sight = sim.Present()
	c.world.Clean(e.Entity)
}

func (c *Client) extrapolate(e *entity, t sim.Tick) {
	last := e.relayed.Before(t)
	if own := e.made.Before(t); own != nil && e.Driver == c.Player() && (last == nil || own.Tick.After(last.Tick)) {
		last = own
	}
	if last == nil {
		e.Input.Zero()
		return
	}
	e.Input.Set(last.Value)
	if e.Driver == c.Player() {
		c.world.Guess(e.Entity, t.Sub(last.Tick))
	} else {
		c.world.Extrapolate(e.Entity, t.Sub(last.Tick))
	}
}
