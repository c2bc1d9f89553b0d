package lab

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
)

// mostWatched is how many players [Lab.Watch] follows. That is each of [MixedLink]'s links
// twice, and keeps a run of thousands quick.
const mostWatched = 16

// Watch has the first 16 players draw on every frame, and adds to the [Report]
// how long their frames take and how well they draw. It judges the entities that choose
// accepts, or with nil all that have a pose. A later call replaces the choice.
//
// A frame is drawn just before the player's script runs, so it is the one that the
// script sees.
func (l *Lab) Watch(choose func(p *Player, e *client.Entity) bool) {
	if l.watch == nil {
		l.watch = &watch{judge: judge{server: l.audit.world}}
	}
	l.watch.choose = choose
}

type watch struct {
	choose func(*Player, *client.Entity) bool
	judge  judge
}

// screen is what the lab keeps of a watched player's frames.
type screen struct {
	// busy is the real time that the client has taken for the present frame.
	busy       time.Duration
	rollbackAt time.Time
	// last holds the entities of the frame that was drawn for the time lastAt, and next
	// is the room for those of the one after.
	last, next map[foretick.EntityID]place
	lastAt     time.Duration
}

func (p *Player) watched() bool { return p.lab.watch != nil && p.Index < mostWatched }

// timed runs a call into the client, and counts its time towards a watched frame.
func (p *Player) timed(call func()) {
	if !p.watched() {
		call()
		return
	}
	start := time.Now()
	call()
	p.screen.busy += time.Since(start)
}

// timeRollbacks adds the lab's stopwatch inside the client's own hooks.
func (p *Player) timeRollbacks(settings *client.Config) {
	before, after := settings.BeforeRollback, settings.AfterRollback
	settings.BeforeRollback = func(to foretick.Tick) {
		if before != nil {
			before(to)
		}
		p.screen.rollbackAt = time.Now()
	}
	settings.AfterRollback = func(to foretick.Tick) {
		if p.watched() {
			p.lab.tally.rollbackMicros.add(micros(time.Since(p.screen.rollbackAt)))
		}
		if after != nil {
			after(to)
		}
	}
}

// draw has a watched player draw the world as of its last update, and judges the result.
func (p *Player) draw() {
	l, s := p.lab, &p.screen
	var view *client.View
	p.timed(func() { view = p.Client.View() })

	if s.last == nil {
		s.last, s.next = map[foretick.EntityID]place{}, map[foretick.EntityID]place{}
	}
	canvas := newCanvas(p.Client, view, p.updatedAt-s.lastAt)
	for _, e := range view.Entities {
		if l.watch.choose != nil && !l.watch.choose(p, e) {
			continue
		}
		if d, ok := canvas.drawing(e, s.last); ok {
			s.next[e.ID] = d.place
			l.watch.judge.waiting = append(l.watch.judge.waiting, d)
		}
	}
	clear(s.last)
	s.last, s.next, s.lastAt = s.next, s.last, p.updatedAt
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
