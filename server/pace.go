package server

import (
	"cmp"
	"math"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

const (
	// longestInterval keeps a slowed entity's baselines within the history.
	longestInterval = 400 * time.Millisecond
	// mostCrowded caps the multiplier of a crowd.
	mostCrowded = 8
)

// pace is how often one viewer is sent one entity. The zero value is every tick.
type pace struct {
	// interval is in ticks. Trail is how many ticks behind the view clock the client is
	// told to draw the entity, and eased how many of those it has reached by now.
	interval, trail, eased uint8
	// band is the number of times that distance doubles the interval.
	band uint8
	// outranked means that the viewer's full-rate places went to others.
	outranked bool
}

// pace decides how often a viewer is sent each entity until its next review.
func (b *builder) pace(c *Conn) {
	s, v := b.server, &c.view
	ease := int(min(b.now.Sub(v.reviewed), sim.Ticks(s.rate))) / protocol.TrailEase
	longest := int(s.rate.Ticks(longestInterval))
	v.reviewed, v.paced = b.now, false
	for i := range v.slots {
		slot := &v.slots[i]
		t := slot.track
		if t == nil || slot.form != wire.Observers || !t.placed {
			continue
		}
		distance := math.Sqrt(c.player.distanceSq(t))
		far := min(c.distanceInterval(&slot.pace, distance), longest)
		shed := min(s.load.interval(distance, cmp.Or(t.Kind.Range, shedRange)), longest)
		if distance <= v.engagement {
			shed = min(shed, sim.ViewInterval)
		}
		wanted := max(far, shed, 1+count(slot.outranked))
		slot.set(wanted, far > 1 || wanted > sim.ViewInterval, max(ease, 0))
		v.paced = v.paced || wanted > 1
	}
}

// distanceInterval returns the interval that the game's levels of detail ask for.
func (c *Conn) distanceInterval(p *pace, distance float64) int {
	rules, engagement := c.server.game.Interest.Detail, c.view.engagement
	if rules == nil {
		return 1
	}
	// An edge lies further out for an entity that is crossing it outwards.
	beyond := func(edge float64, already bool) bool {
		return distance > edge*(1+rules.Hysteresis) || already && distance > edge
	}
	if !beyond(engagement, p.trail > 0) {
		p.band = 0
		return 1
	}
	p.band = uint8(count(beyond(rules.Near, p.band > 0)) + count(beyond(rules.Far, p.band > 1)))
	if rules.Crowd == 0 {
		return 1 << p.band
	}
	return min(1+c.stats.Visible/rules.Crowd, mostCrowded) << p.band
}

// set aims for an interval, given the ticks of delay that the client has had time to
// ease in. The interval grows only as the delay does, so the view never runs dry.
func (p *pace) set(wanted int, trails bool, ease int) {
	eased, trail := min(int(p.eased)+ease, int(p.trail)), 0
	if trails {
		trail = wanted - 1
	}
	p.trail, p.eased = uint8(trail), uint8(min(eased, trail))
	p.interval = uint8(min(wanted, max(sim.ViewInterval, eased+1)))
}

// rests reports whether a slowed entity is left out of this tick's frame. Its turns
// are offset by a phase, so that neither one tick nor one frame carries them all.
func (s *slot) rests(now sim.Tick, phase uint32) bool {
	if s.track.abrupt.After(s.sent) {
		return false
	}
	sinceTurn := (uint32(now) + phase) % uint32(s.interval)
	return now.Sub(s.sent) <= sim.Ticks(sinceTurn)
}
