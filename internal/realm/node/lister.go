package node

import (
	"context"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/realm"
)

// listEvery is the least time between two reports to the directory.
const listEvery = 500 * time.Millisecond

// lister keeps a world's entry in the directory up to date.
type lister struct {
	chore
	locked bool
	// arrived lists the tickets that have been used since the last report.
	arrived []string
	// told is the last report that the directory took.
	told ledger.Occupancy
}

// list reports a change in the world's seats. A world that has been empty for long enough asks
// whether anyone is on the way, and ends if not.
func (w *World) list() {
	l, stats := &w.lister, w.server.Stats()
	w.players.Store(int64(stats.Players))
	if stats.Players+stats.Connections+len(w.guests.stays) > 0 {
		w.used = w.now
	}
	idle := w.kind.Mode != realm.Permanent && w.now-w.used > w.linger
	changed := stats.Players != l.told.Players || l.locked != l.told.Locked || len(l.arrived) > 0
	if l.busy || w.now < l.due && l.locked == l.told.Locked || !idle && !changed || w.stage != playing {
		return
	}
	report, used := ledger.Occupancy{Players: stats.Players, Locked: l.locked, Arrived: l.arrived}, w.used
	l.busy, l.due, l.arrived = true, w.now+listEvery, nil
	w.do(func(ctx context.Context) func() {
		reserved, err := w.node.ledger.Report(ctx, w.tenure.Run, report)
		if err != nil {
			_ = w.node.ledger.Sleep(ctx, listEvery) // it ends early only with the process
		}
		return func() {
			l.busy = false
			if err != nil {
				l.arrived = append(l.arrived, report.Arrived...)
				return
			}
			l.told = report
			w.wantsEnd = w.wantsEnd || idle && reserved == 0 && w.used == used
		}
	})
}
