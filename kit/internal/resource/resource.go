// Package resource keeps what a character spends and regains, such as mana.
package resource

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/content"
)

// The places of the resources that every game has.
const (
	Health = iota
	Mana
	Stamina
)

const (
	// Pulse is the time between payments of regeneration, and the time for which
	// a decrease suspends them.
	Pulse = time.Second
	// pulsesPerRate is the number of pulses in the 5 s that a rate is authored for.
	pulsesPerRate = 5
	// crumb is the most that counts as nothing.
	crumb = 0.001
)

// Pool is one resource, as its owner knows it.
type Pool struct {
	Current float64 `foretick:"step=0.0001,blend=none"`
	Max     int32
	// Due is the tick of the next regeneration. It means nothing in a full pool.
	Due foretick.Tick
}

// Pools are a character's resources: health, mana, stamina, and the game's own
// by ascending id.
type Pools = [content.MaxResources]Pool

// Full reports whether nothing is missing.
func Full(p *Pool) bool { return p.Current >= float64(p.Max) }

// Covers reports whether the pool can pay an amount.
func Covers(p *Pool, amount float64) bool { return amount <= 0 || p.Current+crumb/10 >= amount }

// Survives reports whether something would be left after paying an amount.
func Survives(p *Pool, amount float64) bool { return p.Current-amount > crumb }

// Add changes the current value. A decrease suspends regeneration.
func Add(p *Pool, w *foretick.World, amount float64) {
	before := p.Current
	if Set(p, before+amount); p.Current < before {
		Rest(p, w)
	}
}

// Set replaces the current value, within the pool's bounds.
func Set(p *Pool, value float64) {
	if p.Current = min(value, float64(p.Max)); !(p.Current > crumb) {
		p.Current = 0
	}
}

// Rest puts the next regeneration a whole pulse away.
func Rest(p *Pool, w *foretick.World) { p.Due = w.Tick().Add(w.Ticks(Pulse)) }

// Resize sets the maximum. A falling one trims, and a rising one grants nothing.
func Resize(p *Pool, w *foretick.World, size int) {
	size = max(size, 0)
	if size > int(p.Max) && Full(p) {
		Rest(p, w)
	}
	p.Max = int32(size)
	Add(p, w, 0)
}

// Regenerate pays a pulse of a rate if one is due.
func Regenerate(p *Pool, w *foretick.World, rate float64) {
	if rate == 0 || Full(p) || w.Tick().Before(p.Due) {
		return
	}
	Set(p, p.Current+rate/pulsesPerRate)
	Rest(p, w)
}

// Gauge is one resource as other players see it, rounded up to whole units.
type Gauge struct{ Current, Max int32 }

// Gauges are the public form of [Pools].
type Gauges = [content.MaxResources]Gauge

// Measure returns what observers would be shown of some pools.
func Measure(pools *Pools) (gauges Gauges) {
	for i := range pools {
		gauges[i] = Gauge{Current: int32(math.Ceil(pools[i].Current)), Max: pools[i].Max}
	}
	return gauges
}
