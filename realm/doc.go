// Package realm gives a game characters that last, worlds that come and go, and as
// many machines as it needs.
//
// The rules add [Declare] to their declarations, and keep each player's entity:
//
//	func join(w *foretick.World, p foretick.Player) {
//		hero := foretick.Spawn(w, Hero{Gold: 100}, foretick.SpawnOptions{Owner: p.ID})
//		realm.Keep(w, p, hero)
//	}
//
// From then on the fields that are tagged lasting are saved. Each commit holds all that
// the world has changed as of one tick, so a trade is never half saved. [Travel] takes
// players to another world, [Post] sends value to a character anywhere, and [Publish]
// carries chat.
//
// The game's program lists its world types in a [Config], for package host to serve and
// package realmlab to test.
//
// No function here waits. Answers come to the [Hooks] on a later tick, as recorded inputs,
// so a recording still plays. On a client, and on a server that is not in a realm, the
// functions that ask for something do nothing.
package realm
