package rules

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/kit"
)

// Newcomer is the payload of a player who wants time to read the help, as the page does.
const Newcomer = "newcomer"

// spareNewcomers keeps monsters from a newcomer who still stands on a spawn point, and
// has not been in a fight.
func spareNewcomers(s foretick.Step, _ kit.Character, chosen foretick.EntityID) foretick.EntityID {
	if player, _ := s.Player(s.OwnerOf(chosen)); player.Payload != Newcomer {
		return chosen
	}
	foe, ok := kit.Find(s.World, chosen)
	if !ok || foe.InCombat {
		return chosen
	}
	under := func(spawn level.Spawn) bool { return spawn.Position.Dist(foe.Motion.Position) < 1 }
	if slices.ContainsFunc(foretick.Loaded[*level.Level](s.World).Spawns, under) {
		return 0
	}
	return chosen
}
