package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// search holds the runs of one workload, of which there is at least one.
type search []run

// search looks for the most players that hold. It starts where the cost of the first run
// would nearly fill the core, and then halves the gap.
func (p programs) search(ctx context.Context, w workload, first run, trials int, length time.Duration) (search, error) {
	runs, holds, fails := search{first}, 0, mostPlayers+w.step
	for range trials {
		last := runs[len(runs)-1]
		if last.fault == "" {
			holds = last.players
		} else {
			fails = last.players
		}
		next := (holds + fails) / 2
		if fails > mostPlayers {
			next = min(max(int(0.9*float64(holds)/last.coreShare()), holds+2*w.step), mostPlayers)
		}
		if next -= next % w.step; next <= holds {
			break
		}
		r, err := p.run(ctx, w, next, length)
		if ctx.Err() != nil || errors.Is(err, errWrongState) {
			return runs, err
		}
		if err != nil { // so far past the limit that bots cannot join or stay
			r = run{players: next, fault: err.Error(), loadLimited: true}
		}
		runs = append(runs, r)
	}
	return runs, nil
}

// most says how many players the search found one core to hold with nothing shed.
func (s search) most() string {
	var best, bound run
	for _, t := range s {
		if t.fault == "" && t.players > best.players {
			best = t
		} else if t.fault != "" && (bound.players == 0 || t.players < bound.players) {
			bound = t
		}
	}
	switch {
	case best.players == 0:
		return s[0].name + ": no run held 30 Hz. Is the machine idle?"
	case bound.players == 0 || bound.loadLimited:
		return fmt.Sprintf("%s: one core holds at least %d players at 30 Hz, and is then %.0f%% busy.", s[0].name, best.players, 100*best.coreShare())
	}
	return fmt.Sprintf("%s: one core holds %d players at 30 Hz, and not %d.", s[0].name, best.players, bound.players)
}
