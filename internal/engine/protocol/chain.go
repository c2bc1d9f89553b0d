package protocol

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Chain codes one entity's states for a reader that misses none, each against the two
// before it. The writer and the reader keep one each.
type Chain struct {
	Kind *sim.Kind
	Form wire.Audience

	// states is a ring, of which known up to newest are baselines.
	states        [3]sim.Snapshot
	newest, known int
}

// Last returns the newest state.
func (c *Chain) Last() *sim.Snapshot { return &c.states[c.newest] }

// Restart has the next state coded whole.
func (c *Chain) Restart() { c.known = 0 }

// Write codes a state as that of a tick. It leaves out the entity's random numbers.
func (c *Chain) Write(w *wire.Writer, t sim.Tick, from *sim.Snapshot) {
	s, base := c.push(t)
	s.Header = from.Public()
	s.State.Set(from.State)
	WriteState(w, s, base, c.Form)
}

// Read decodes the state of a tick into Last.
func (c *Chain) Read(r *wire.Reader, t sim.Tick) {
	s, base := c.push(t)
	ReadState(r, s, base, c.Form)
}

// Hold notes that the newest state is that of a later tick too.
func (c *Chain) Hold(t sim.Tick) { c.Last().Tick, c.known = t, min(c.known, 1) }

func (c *Chain) push(t sim.Tick) (next *sim.Snapshot, base Baselines) {
	if c.known > 0 && t.Sub(c.Last().Tick) <= MaxBasisAge {
		base.Last = c.Last()
	} else {
		c.known = 0
	}
	if c.known > 1 {
		base.Older = &c.states[(c.newest+2)%3]
	}
	c.newest, c.known = (c.newest+1)%3, min(c.known+1, 2)
	next = c.Last()
	next.Tick, next.Alive = t, true
	return next, base
}

// Chains recycles chains.
type Chains struct{ free [][]*Chain }

// Take returns a chain with no states yet.
func (p *Chains) Take(k *sim.Kind, form wire.Audience) *Chain {
	var c *Chain
	if k.Index < len(p.free) && len(p.free[k.Index]) > 0 {
		free := p.free[k.Index]
		c, p.free[k.Index] = free[len(free)-1], free[:len(free)-1]
	} else {
		c = &Chain{Kind: k}
	}
	for i := range c.states {
		if s := &c.states[i]; s.State == nil {
			s.State = k.State.New()
		} else {
			s.State.Zero() // decoding one form leaves the fields of another as they were
		}
	}
	c.Form, c.known = form, 0
	return c
}

// Give takes a chain back.
func (p *Chains) Give(c *Chain) {
	for len(p.free) <= c.Kind.Index {
		p.free = append(p.free, nil)
	}
	p.free[c.Kind.Index] = append(p.free[c.Kind.Index], c)
}
