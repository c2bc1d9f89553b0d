package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
)

const (
	boardSize     = 8
	boardInterval = 500 * time.Millisecond
)

// Board is the score board. It has no place, so every player is sent it, and it
// holds only the leaders, so a crowd does not make it dearer.
//
//foretick:gen
type Board struct {
	Leaders []Standing
}

// Standing is one line of the board.
type Standing struct {
	Player        foretick.PlayerID
	Kills, Deaths uint32
}

// Key orders the board's list on the wire.
func (s Standing) Key() foretick.PlayerID { return s.Player }

// Compare orders standings, best first.
func (s Standing) Compare(t Standing) int {
	return cmp.Or(cmp.Compare(t.Kills, s.Kills), cmp.Compare(s.Deaths, t.Deaths), cmp.Compare(s.Player, t.Player))
}

// score counts a kill. Pets count for nothing, since anyone can summon another.
func score(e kit.Encounter) {
	if e.Target.Master != 0 {
		return
	}
	scoreForTeam(e)
	if victim, ok := foretick.Get[*Fighter](e.World, e.Target.ID); ok {
		victim.Deaths++
	}
	if killer, ok := foretick.Get[*Fighter](e.World, e.Source); ok && e.Source != e.Target.ID {
		killer.Kills++
	}
}

// ranking is room to sort every player in, kept so that a tick allocates nothing.
type ranking []Standing

func rank(s foretick.Step, b *Board, _ *foretick.NoInput) {
	if s.Ticks(s.Elapsed())%s.Ticks(boardInterval) != 0 {
		return
	}
	room := foretick.Local[ranking](s.World)
	all := (*room)[:0]
	for id, f := range foretick.All[*Fighter](s.World) {
		if player := s.DriverOf(id); player != 0 {
			all = append(all, Standing{player, f.Kills, f.Deaths})
		}
	}
	*room = all
	slices.SortFunc(all, Standing.Compare)
	leaders := all[:min(len(all), boardSize)]
	slices.SortFunc(leaders, func(a, b Standing) int { return cmp.Compare(a.Key(), b.Key()) })
	if !slices.Equal(leaders, b.Leaders) {
		b.Leaders = slices.Clone(leaders)
	}
}
