package tape

import (
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

// lens decides how much of one tick a client may be shown.
type lens struct {
	spot
	// outlook is that of the watched player. Without one it is a free camera at eye, if free.
	outlook *outlook
	free    bool
	eye     dmath.Vec3
	// private adds what only that player and its team were sent.
	private bool
	// guarded leaves out what the witness was not sent too, but for the player's viewpoint.
	// A nil witness was sent nothing.
	guarded bool
	witness *outlook
}

// choice is an entity for a picture.
type choice struct {
	strip     int32
	predicted bool
}

// entities appends those that the lens shows. Witnessed is working space.
func (l *lens) entities(dst []choice, witnessed map[int32]bool) []choice {
	if l.outlook == nil {
		for i := range l.strips {
			if s := &l.strips[i]; l.in(s.open) && l.reaches(s.seenFrom) {
				dst = append(dst, choice{strip: int32(i)})
			}
		}
		return dst
	}
	clear(witnessed)
	if l.witness != nil {
		for _, s := range l.witness.sightings {
			if l.in(s.during) {
				witnessed[s.public] = true
			}
		}
	}
	for _, s := range l.outlook.sightings {
		switch {
		case !l.in(s.during) || l.guarded && !s.viewpoint && !witnessed[s.public]:
		case l.private:
			dst = append(dst, choice{s.private, s.predicted})
		default:
			dst = append(dst, choice{s.public, s.predicted})
		}
	}
	return dst
}

// hears reports whether the lens lets an event through, given the index of its notice.
func (l *lens) hears(i int32) bool {
	switch n := &l.notices[i]; {
	case l.outlook == nil:
		return n.open && l.reaches(n.heardFrom)
	case !l.outlook.hears(i) || n.secret && !l.private:
		return false
	case !l.guarded || n.on == l.outlook.viewpoints[l.offset] && n.on != 0:
		return true
	case n.secret:
		return l.saw(l.witness, n.on)
	}
	return l.witness.hears(i)
}

func (l *lens) reaches(from collide.Bounds) bool {
	return l.free && from.Contains(l.eye)
}

// saw reports whether an outlook, which may be nil, had an entity in view.
func (l *lens) saw(o *outlook, id sim.EntityID) bool {
	return o != nil && slices.ContainsFunc(o.sightings, func(s sighting) bool { return l.in(s.during) && l.strips[s.public].id == id })
}

// hears reports whether a player was sent an event. One with a nil outlook was not.
func (o *outlook) hears(notice int32) bool {
	if o == nil {
		return false
	}
	_, found := slices.BinarySearch(o.heard, notice)
	return found
}
