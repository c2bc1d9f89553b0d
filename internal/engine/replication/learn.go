package replication

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/row"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// learntAges are the ages of the baselines that a learner takes in turn: those of near and
// far clients.
var learntAges = [...]time.Duration{70 * time.Millisecond, 130 * time.Millisecond, 170 * time.Millisecond, 230 * time.Millisecond, 300 * time.Millisecond}

// A learner codes one of an entity's deltas in learntNear without a far baseline, and a whole
// state beside one in learntWhole.
const learntNear, learntWhole = 8, 32

// Learner fits a game's codes to its scenes. It codes them as if for clients who see
// everything, and counts the symbols.
type Learner struct {
	book    *row.Book
	layouts []*row.Layout // by kind
	events  sim.EventCodes
	coder   protocol.Coder
	bits    wire.Writer
}

// NewLearner returns a learner that has seen nothing of a game.
func NewLearner(game *sim.Definition) *Learner {
	l := &Learner{book: row.NewLearner()}
	for _, k := range game.Kinds {
		l.layouts = append(l.layouts, k.NewLayout(l.book))
	}
	l.events = sim.NewEventCodes(l.book, game.Events)
	return l
}

// Study counts the symbols of a tick.
func (l *Learner) Study(s *scene.Scene) {
	w := s.World
	now, rate := w.Tick(), w.Setup().Rate
	l.bits.Reset()
	for _, e := range w.Active() {
		t, layout := s.Tracks[e.Index], l.layouts[e.Kind.Index]
		if !e.Alive || layout == nil || !e.Kind.HasObservers() || e.Observed.Still() {
			continue
		}
		turn := s.Ticks + uint64(e.Index)
		basis := protocol.Basis{Age: uint16(rate.Ticks(learntAges[turn%uint64(len(learntAges))])), Span: protocol.UsualSpan, Far: turn%learntNear != 0}
		base, found := basis.Find(e.Observed, now)
		if found && !t.Fixed() && now.Sub(t.Changed) <= rate.Ticks(sleepAfter) {
			l.coder.WriteRow(&l.bits, layout, e.Observed.At(now), base)
		}
		if e.Born == now || turn%learntWhole == 0 {
			l.coder.WriteRow(&l.bits, layout, e.Observed.At(now), protocol.Baselines{})
		}
	}
	l.studyEvents(s)
}

func (l *Learner) studyEvents(s *scene.Scene) {
	// A message holds what one client hears of a tick, which may be few of its events.
	const perMessage = 8
	for i, e := range s.Events {
		if e.Type.ServerOnly {
			continue
		}
		l.coder.WriteEvent(&l.bits, &l.events, e.Type, e.ID, e.Value, s.World.Tick())
		if i%perMessage == 0 {
			protocol.EndEvents(&l.bits, &l.events)
		}
	}
}

// Codes returns what has been learnt, for Game.Codes.
func (l *Learner) Codes() string { return l.book.Learnt() }
