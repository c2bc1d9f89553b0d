package client

import "github.com/foretick/foretick/internal/engine/sim"

// stage is how far an entity has got in its life on this client.
//
//	           begin                 a whole frame lacks it
//	unused ──────────▶ unconfirmed ─────────────────────────▶ refused
//	                        │      ◀──────── revive ─────────    │
//	                confirm │                                    │ confirm, by a
//	                        ▼      remove             review     ▼ state from before
//	                     present ─────────▶ removed ─────────▶ ended
//	                        ▲                  │                 │
//	                        └───── revive ─────┴─────────────────┘
//
// An entity of any stage is unused again once the view has passed its end.
type stage uint8

const (
	// unused is an entry of the pool that holds no entity.
	unused stage = iota
	// unconfirmed is an entity of which the server has sent no state: a predicted spawn.
	unconfirmed
	// refused is a predicted spawn that the server did not make.
	refused
	// present is an entity that the server is sending.
	present
	// removed is one that the server has stopped sending. The prediction has not been
	// checked against that yet.
	removed
	// ended is a removed entity whose prediction has been checked.
	ended
)

// life is an entity's stage. Only its methods change it.
type life struct {
	stage stage
	// goneAt is the first tick without the entity, if it is refused, removed or ended.
	goneAt sim.Tick
}

func (l *life) inUse() bool     { return l.stage != unused }
func (l *life) confirmed() bool { return l.stage >= present }
func (l *life) gone() bool      { return l.stage == refused || l.stage > present }

// goneBy reports whether the server has no such entity for this client on tick t.
func (l *life) goneBy(t sim.Tick) bool { return l.gone() && !t.Before(l.goneAt) }

func (l *life) begin() { *l = life{stage: unconfirmed} }

// confirm notes that a state has come from the server.
func (l *life) confirm() {
	switch l.stage {
	case unconfirmed:
		l.stage = present
	case refused:
		l.stage = ended
	}
}

// remove notes that the server sends the entity no more, from tick t on. The server
// repeats a removal until it is acknowledged, and only the first counts.
func (l *life) remove(t sim.Tick) {
	if l.stage == present {
		l.stage, l.goneAt = removed, t
	}
}

// revive notes that the server sent a spawn on tick t, and reports whether that undoes
// the entity's end. A spawn from before the end was merely overtaken.
func (l *life) revive(t sim.Tick) bool {
	if !l.goneBy(t) {
		return false
	}
	if l.stage == refused {
		l.stage = unconfirmed
	} else {
		l.stage = present
	}
	return true
}

// review reports, once, that the entity has come to an end that the prediction must be
// checked against. Complete is the newest tick of which the client has every spawn.
func (l *life) review(born sim.Tick, complete optionalTick) bool {
	switch {
	case l.stage == unconfirmed && complete.set && !complete.tick.Before(born):
		l.stage, l.goneAt = refused, complete.tick
	case l.stage == removed:
		l.stage = ended
	default:
		return false
	}
	return true
}

// optionalTick is a tick or none. Ticks wrap round, so no value can stand for none.
type optionalTick struct {
	tick sim.Tick
	set  bool
}

// raise moves it to t, unless it is later already.
func (o *optionalTick) raise(t sim.Tick) {
	if !o.set || t.After(o.tick) {
		*o = optionalTick{t, true}
	}
}

// lower moves it to t, unless it is earlier already.
func (o *optionalTick) lower(t sim.Tick) {
	if !o.set || t.Before(o.tick) {
		*o = optionalTick{t, true}
	}
}
