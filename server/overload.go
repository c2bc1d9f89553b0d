package server

import (
	"time"

	"github.com/foretick/foretick/internal/engine/scene"
)

const (
	// loadWindow and loadUpdates are the least time and the fewest calls of Update over
	// which the load is judged, so that one stall is not taken for an overload.
	loadWindow  = time.Second
	loadUpdates = 4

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
		l.opened = s.clock.Now
	}
	l.updates++
	if behind >= s.rate.Period() {
		l.late++
	}
	if s.clock.Now-l.opened < loadWindow || l.updates < loadUpdates {
		return
	}
	before := l.level
	l.judge()
	s.clock.Shedding = l.level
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
	l.calm++
	if !calm {
		l.calm = 0
	}
	switch {
	case overloaded:
		if l.eased && leastCalm<<l.relapses < mostCalm {
			l.relapses++
		}
		l.level, l.eased = min(l.level+1, scene.DeepestShedding), false
	case l.level > 0 && l.calm >= leastCalm<<l.relapses:
		l.level, l.calm, l.eased = l.level-1, 0, true
	case l.calm >= 2*mostCalm:
		l.relapses, l.eased = 0, false
	}
}
