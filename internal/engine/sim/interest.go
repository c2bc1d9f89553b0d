package sim

import (
	"errors"
	"fmt"
	"time"
)

// Interest is foretick.Interest with its defaults filled in.
type Interest struct {
	Viewpoint  func(w *World, player PlayerID) EntityID
	Engagement func(w *World, viewer EntityID) float64
	Review     time.Duration
	Streaming  *Streaming
	Detail     *Detail
	Culling    *Culling
}

// Streaming is foretick.Streaming with its defaults filled in.
type Streaming struct {
	Budget, Keep              int
	Rank                      func(w *World, viewer, other EntityID) (score float64, pinned bool)
	Proximity, PinRange       float64
	FullRateEngaged, FullRate int
	Shrink                    *Shrink
}

// Shrink is foretick.Shrink with its defaults filled in.
type Shrink struct {
	Radius        float64
	Sparse, Dense int
	Floor, Step   float64
}

// Detail is foretick.Detail with its defaults filled in.
type Detail struct {
	Near, Far, Hysteresis float64
	Crowd                 int
}

// Tie is foretick.Tie.
type Tie struct {
	To, Target EntityID
	Radius     float64
}

// CheckInterest reports every mistake in the settings of who is sent what.
func (d *Definition) CheckInterest() error {
	var faults []error
	require := func(ok bool, format string, args ...any) {
		if !ok {
			faults = append(faults, fmt.Errorf(format, args...))
		}
	}
	require(d.Interest.Review > 0, "Interest.Review must not be negative")
	for _, k := range d.Kinds {
		require(k.Range > 0 || !k.Ranked && k.Tie == nil, "kind %q: Ranked and Tie need a Range", k.Name)
		require(!k.Ranked || k.Tie == nil, "kind %q is Ranked and has a Tie: choose one", k.Name)
	}
	if s := d.Interest.Streaming; s != nil {
		require(min(s.Budget, s.FullRate, s.FullRateEngaged) > 0 && s.Proximity > 0 && s.PinRange > 0, "the numbers of Interest.Streaming must not be negative")
		require(s.Keep >= s.Budget, "Streaming.Keep (%d) is under Streaming.Budget (%d): raise it", s.Keep, s.Budget)
		if k := s.Shrink; k != nil {
			require(k.Radius > 0 && k.Floor > 0 && k.Step > 0 && k.Sparse > 0, "the numbers of Streaming.Shrink must not be negative")
			require(k.Dense > k.Sparse, "Shrink.Dense (%d) must be above Shrink.Sparse (%d)", k.Dense, k.Sparse)
		}
	}
	if l := d.Interest.Detail; l != nil {
		require(l.Near > 0 && l.Hysteresis > 0 && l.Crowd >= 0, "the numbers of Interest.Detail must not be negative")
		require(l.Far >= l.Near, "Detail.Far (%v) is under Detail.Near (%v): raise it", l.Far, l.Near)
	}
	d.checkSight(require)
	return errors.Join(faults...)
}
