package playback

import (
	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/recording"
)

// lineup holds the team of each player that had one when the last tick was saved. It is to
// the roster what their snapshots are to the entities.
type lineup map[sim.PlayerID]sim.Team

func (l lineup) save(w *sim.World) {
	clear(l)
	for _, m := range w.Roster() {
		if m.Team != 0 {
			l[m.ID] = m.Team
		}
	}
}

// changes lists the players who are now in another team.
func (l lineup) changes(w *sim.World) (changes []recording.Assignment) {
	for _, m := range w.Roster() {
		if m.Team != l[m.ID] {
			changes = append(changes, recording.Assignment{Player: m.ID, Team: m.Team})
		}
	}
	return changes
}

// restore makes the roster's teams those that were saved, with some changes. It leaves the
// entities alone, since their teams are recorded with them.
func (l lineup) restore(a *authority.Authority, changes []recording.Assignment) {
	for _, m := range a.Scene.World.Roster() {
		team := l[m.ID]
		for _, change := range changes {
			if change.Player == m.ID {
				team = change.Team
			}
		}
		if m.Team != team && !m.Gone {
			m.Team = team
			a.Enrol(m)
		}
	}
}
