package sight

import (
	"slices"

	"github.com/foretick/foretick/dmath"
)

// mostShadows is how many shadows are cut from a card for one eye. What is left after that,
// behind geometry much finer than a body, is judged by a ray to the middle of each patch.
const mostShadows = 32

// Memory is what speeds up one viewer's next look at one body. The zero value is ready.
type Memory struct {
	// first is the point of the outlook that last saw the body.
	first int
	// seen means that the last look found it.
	seen bool
	// blockers holds, for each point, the triangles that last hid the body from it.
	blockers []blockers
}

// blockers holds the indexes of some triangles plus one, and then zeros.
type blockers [6]int32

func (b *blockers) add(triangle int32) {
	if i := slices.Index(b[:], 0); i >= 0 && !slices.Contains(b[:i], triangle) {
		b[i] = triangle
	}
}

// Search is the room in which to look for bodies, one at a time.
type Search struct {
	*Outlook
	card card
	// heart is the middle of the body. A part of the card that is walled off from it is not
	// the body's.
	heart dmath.Vec3

	eye dmath.Vec3
	// open holds the patches that are not known to be hidden from the eye.
	open []patch
	// guesses holds triangles that probably hide them, and shadows those of the first few.
	guesses []int32
	shadows []shadow
	// used holds the triangles that have hidden a patch.
	used blockers
}

// Sees reports whether any part of a body can be seen from any of an outlook's points.
func (s *Search) Sees(o *Outlook, b *Body, m *Memory) bool {
	if len(o.points) == 0 {
		return false
	}
	// What was in sight is mostly in plain sight, which one ray shows.
	if m.seen && o.clear(o.points[m.first%len(o.points)], b.Middle) {
		return true
	}
	for len(m.blockers) < len(o.points) {
		m.blockers = append(m.blockers, blockers{})
	}
	s.Outlook, s.heart, s.used = o, b.Middle, blockers{}
	faced := o.points[0]
	s.card = b.facing(faced)
	for n := range o.points {
		i := (m.first + n) % len(o.points)
		// A card serves the eyes that look at it from about the same side.
		if s.eye = o.points[i]; 16*s.eye.Sub(faced).LenSq() > b.Middle.Sub(faced).LenSq() {
			faced, s.card = s.eye, b.facing(s.eye)
		}
		if s.look(&m.blockers[i]) {
			m.first, m.seen = i, true
			return true
		}
	}
	m.seen = false
	return false
}

// look cuts shadows from the card until none of it is left, or the eye sees a patch.
func (s *Search) look(known *blockers) bool {
	s.guesses, s.shadows = s.guesses[:0], s.shadows[:0]
	s.guess(known)
	s.guess(&s.used) // by the eye before, which is near
	if len(s.guesses) > 0 && s.shadow(0).coversCard() {
		s.used = blockers{s.guesses[0]}
		*known = s.used
		return false
	}
	s.used, s.open = blockers{}, append(s.open[:0], wholeCard)
	seen := false
	for cuts := 0; len(s.open) > 0 && !seen; cuts++ {
		p := s.open[len(s.open)-1]
		s.open = s.open[:len(s.open)-1]
		var found shadow
		switch s.probe(&p, &found) {
		case inSight:
			seen = true
		case shaded:
			if cuts < mostShadows {
				s.open = p.without(s.open, &found)
			}
		case behindDoors:
		}
	}
	*known = s.used
	return seen
}

func (s *Search) guess(known *blockers) {
	for _, triangle := range known {
		if triangle == 0 {
			return
		}
		if int(triangle) <= s.scenery.Len() && !slices.Contains(s.guesses, triangle) { // the scenery may have been replaced
			s.guesses = append(s.guesses, triangle)
		}
	}
}

// shadow returns that of a guess. They are asked for in order.
func (s *Search) shadow(i int) *shadow {
	if i == len(s.shadows) {
		s.shadows = append(s.shadows, shadow{})
		s.shadows[i].cast(s.eye, s.scenery.Triangle(int(s.guesses[i]-1)), &s.card)
	}
	return &s.shadows[i]
}

// verdict is what a look at a point or a patch has found.
type verdict uint8

const (
	inSight verdict = iota
	// shaded comes with a shadow that covers the point, or some of the patch.
	shaded
	behindDoors
)

// probe looks at the middle of a patch. Doors cast no shadows, but they are convex, so one
// hides the patch if it hides the corners too.
func (s *Search) probe(p *patch, found *shadow) verdict {
	const inwards = 0.01
	middle := p.middle()
	v := s.probePoint(middle, found)
	for i := 0; v == behindDoors && i < p.n; i++ {
		corner := p.corners[i]
		v = s.probePoint(point{dmath.Lerp(corner.x, middle.x, inwards), dmath.Lerp(corner.y, middle.y, inwards)}, found)
	}
	return v
}

func (s *Search) probePoint(p point, found *shadow) verdict {
	for i, triangle := range s.guesses {
		if guessed := s.shadow(i); guessed.covers(p) {
			s.used.add(triangle)
			*found = *guessed
			return shaded
		}
	}
	at := s.card.at(p)
	if triangle, blocked := s.scenery.Blocker(s.eye, at.Sub(s.eye)); blocked {
		s.guesses = append(s.guesses, int32(triangle+1))
		s.used.add(int32(triangle + 1))
		*found = *s.shadow(len(s.guesses) - 1)
		return shaded
	}
	if _, blocked := s.firstDoor(s.eye, at.Sub(s.eye)); blocked {
		return behindDoors
	}
	if triangle, blocked := s.scenery.Blocker(s.heart, at.Sub(s.heart)); blocked {
		found.cast(s.heart, s.scenery.Triangle(triangle), &s.card)
		return shaded
	}
	if _, blocked := s.firstDoor(s.heart, at.Sub(s.heart)); blocked {
		return behindDoors
	}
	return inSight
}
