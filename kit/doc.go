// Package kit is a predicted character for an online action RPG: movement, buffs,
// cooldowns, equipment, attributes and abilities, with shots and targets judged
// against what the caster saw.
//
// Describe the game in package content, make a [Kit], and declare it:
//
//	k, err := kit.New(kit.Config{Content: compiled, Level: arena})
//	game := &foretick.Game{
//		Name:     "duel",
//		Declares: []foretick.Declaration{k.Declarations(), kit.Kinds[kit.State, kit.Input](k)},
//		Scenery:  movement.Scenery,
//		Start:    kit.Start,
//		Join: func(w *foretick.World, p foretick.Player) {
//			_, err := kit.Spawn(w, kit.State{}, kit.SpawnOptions{Creature: "hero", Owner: p.ID})
//			...
//		},
//	}
//
// To add to a character, embed [State] and [Input] in structs of your own and
// pass your controllers to [Kinds]. Players, monsters and pets run the same ones.
//
// [Find] returns a [Character], through which the server's code grants, gives,
// applies, damages and heals, and through which a HUD reads. [Listen] tells the
// server's code of damage, healing and deaths. Clients hear events, such as
// [Cast], [Shot] and [Report].
//
// A creature with a brain finds paths, weighs threat and keeps to a home. [Start] spawns
// those of the level's camps, and its doors.
//
// All that a player does to its own character is predicted exactly. Kills, pets
// and what others do come from the server.
package kit

//go:generate go run github.com/foretick/foretick/cmd/foretick gen
