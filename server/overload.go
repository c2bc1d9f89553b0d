package server

import "time"

const (
	// loadWindow and loadUpdates are the least time and the fewest calls of Update over
	// which the load is judged, so that one stall is not taken for an overload.
	loadWindow  = time.Second
	loadUpdates = 4

	// deepestShedding is the level at which whole frames are left out too.
	deepestShedding = 3
	// shedRange stands in for the range of a kind that has none.
	shedRange = 100

	// A level is given back after this many calm windows. Each relapse doubles the wait.
	leastCalm, mostCalm = 2, 16
)

// load tells from how late Update is called whether the server keeps up.
type load struct {
	level int

	opened        time.Duration // the start of this window
	updates, late int
	// calm counts the windows since the last trouble or change of level, and relapses
	// how often giving a level back has proved too early.
	calm, relapses int
	eased          bool
}

// watchLoad takes note of a call of Update that came some time after a tick was due.
func (s *Server) watchLoad(behind time.Duration) {
	l := &s.load
	if behind < 0 {
		return
	}
	if l.updates == 0 {
		l.opened = s.now
	}
	l.updates++
	l.late += count(behind >= s.rate.Period())
	if s.now-l.opened < loadWindow || l.updates < loadUpdates {
		return
	}
	before := l.level
	l.judge()
	switch {
	case l.level > before:
		s.config.Logger.Warn("the server cannot keep up, and sheds distant updates", "level", l.level)
	case l.level < before:
		s.config.Logger.Info("the server is keeping up, and sheds less", "level", l.level)
	}
}

// judge ends a window.
func (l *load) judge() {
	overloaded, calm := 2*l.late > l.updates, 10*l.late <= l.updates
	l.updates, l.late = 0, 0
	if l.calm++; !calm {
		l.calm = 0
	}
	switch {
	case overloaded:
		l.relapses += count(l.eased && leastCalm<<l.relapses < mostCalm)
		l.level, l.eased = min(l.level+1, deepestShedding), false
	case l.level > 0 && l.calm >= leastCalm<<l.relapses:
		l.level, l.calm, l.eased = l.level-1, 0, true
	case l.calm >= 2*mostCalm:
		l.relapses, l.eased = 0, false
	}
}

// interval returns the ticks between updates of an entity at a distance. The first
// level slows the outer half of its range, and each further one reaches inwards.
func (l *load) interval(distance, reach float64) int {
	inner := count(distance <= reach/2) + count(distance <= reach/4)
	return 1 << max(l.level-inner, 0)
}

// skipsFrame reports whether a client goes without a frame on this tick. Most of what
// a client costs is its datagram, so the deepest level sends half of them.
func (s *Server) skipsFrame(c *Conn) bool {
	return s.load.level == deepestShedding && (s.stats.Ticks+uint64(c.player.ID))%2 == 0
}
