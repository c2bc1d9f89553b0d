package tape

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/sim"
)

// queueAllowed is how long a picture may take, beyond two round trips, before that counts as
// a queue. One round trip is for sending a lost part again.
const queueAllowed = 150 * time.Millisecond

// pace decides which ticks have a picture. The stream sends only as fast as its link allows,
// so the longer a picture waits in it, the further apart the next are. Footage thus keeps
// time on a narrow link, and is less smooth.
type pace struct {
	// now counts the ticks, and pictured is the last that had a picture.
	now, pictured sim.Ticks
	// credit is the bytes that the budget allows, and may be overdrawn.
	credit   int
	underWay []parcel
}

// parcel is a picture that the client is not known to have.
type parcel struct {
	sent sim.Ticks
	end  link.Mark
}

// allows moves on by a tick, and reports whether that may have a picture.
func (p *pace) allows(out Stream, bytesPerTick int, patience sim.Ticks) bool {
	p.now++
	p.credit = min(p.credit+bytesPerTick, 2*bytesPerTick)
	p.underWay = slices.DeleteFunc(p.underWay, func(k parcel) bool { return out.Before(k.end) == 0 })
	var queue sim.Ticks
	if len(p.underWay) > 0 {
		queue = p.now - p.underWay[0].sent - patience
	}
	return p.credit >= 0 && p.now-p.pictured > queue/2
}

// spend notes a picture that has been queued.
func (p *pace) spend(end link.Mark, bytes int) {
	p.credit, p.pictured, p.underWay = p.credit-bytes, p.now, append(p.underWay, parcel{p.now, end})
}
