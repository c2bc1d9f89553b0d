package interest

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
	// shedRange stands in for the range of a kind that has none.
	shedRange = 100
)

// Pace is how often one viewer is sent one entity. The zero value is every tick.
type Pace struct {
	// Interval is in ticks. Trail is how many ticks behind the view clock the client is
	// told to draw the entity.
	Interval, Trail uint8
	// Outranked means that the viewer's full-rate places went to others.
	Outranked bool
}

// pacing is a pace and what the next is worked out from.
type pacing struct {
	Pace
	// eased is how many ticks of the trail the client has reached by now.
	eased uint8
	// band is the number of times that distance doubles the interval.
	band uint8
}

// pace decides how often the viewer is sent each entity until its next review.
func (s *Selector) pace() {
	v, now, rate := s.viewer, s.world.Tick(), s.world.Setup().Rate
	ease := int(min(now.Sub(v.reviewed), sim.Ticks(rate))) / protocol.TrailEase
	longest := int(rate.Ticks(longestInterval))
	v.reviewed, v.slowed = now, false
	for i := range v.seats {
		seat := &v.seats[i]
		t := seat.track
		if t == nil || seat.form != wire.Observers || !t.Placed {
			continue
		}
		distance := math.Sqrt(v.distanceSq(t))
		far := min(s.distanceInterval(&seat.pacing, distance), longest)
		shed := min(shedInterval(s.clock.Shedding, distance, cmp.Or(t.Entity.Kind.Range, shedRange)), longest)
		if distance <= v.engagement {
			shed = min(shed, sim.ViewInterval)
		}
		wanted := max(far, shed, 1+count(seat.Outranked))
		if s.needed.has(t.Index) { // its children are drawn relative to it
			far, wanted = 1, 1
		}
		seat.set(wanted, far > 1 || wanted > sim.ViewInterval, max(ease, 0))
		s.view.SetPace(i, seat.Pace)
		v.slowed = v.slowed || wanted > 1
	}
}

// shedInterval returns the ticks between updates of an entity in an overloaded server.
// The first level slows the outer half of its range, and each further one reaches inwards.
func shedInterval(level int, distance, reach float64) int {
	inner := count(distance <= reach/2) + count(distance <= reach/4)
	return 1 << max(level-inner, 0)
}

// distanceInterval returns the interval that the game's levels of detail ask for.
func (s *Selector) distanceInterval(p *pacing, distance float64) int {
	rules, engagement := s.game.Interest.Detail, s.viewer.engagement
	if rules == nil {
		return 1
	}
	// An edge lies further out for an entity that is crossing it outwards.
	beyond := func(edge float64, already bool) bool {
		return distance > edge*(1+rules.Hysteresis) || already && distance > edge
	}
	if !beyond(engagement, p.Trail > 0) {
		p.band = 0
		return 1
	}
	p.band = uint8(count(beyond(rules.Near, p.band > 0)) + count(beyond(rules.Far, p.band > 1)))
	if rules.Crowd == 0 {
		return 1 << p.band
	}
	return min(1+s.viewer.visible/rules.Crowd, mostCrowded) << p.band
}

// set aims for an interval, given the ticks of delay that the client has had time to
// ease in. The interval grows only as the delay does, so the view never runs dry.
func (p *pacing) set(wanted int, trails bool, ease int) {
	eased, trail := min(int(p.eased)+ease, int(p.Trail)), 0
	if trails {
		trail = wanted - 1
	}
	p.Trail, p.eased = uint8(trail), uint8(min(eased, trail))
	p.Interval = uint8(min(wanted, max(sim.ViewInterval, eased+1)))
}
