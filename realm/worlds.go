package realm

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/realm/local"
)

// Here returns the world's type and key, which are empty outside a realm. Clients know them
// too, so predicted rules may differ from one world to the next.
func Here(w *foretick.World) Place { return ParsePlace((*sim.World)(w).Setup().Place) }

// Travel takes players to another world, and seats them together or not at all. Each plays on
// while its client fetches what it needs, and then leaves this world as at a logout. If one cannot
// go, [Hooks.Stayed] says why. A change of map is the travel of everyone.
//
// A player who is on the way already, or was turned back within the last second, is left
// out. So a portal may call Travel on every tick.
func Travel(w *foretick.World, to Place, players ...foretick.PlayerID) {
	local.Of(w).Order(local.Order{Act: local.Travel, Place: local.Place(to), Players: slices.Clone(players)})
}

// Create has a world run, unless it does already, so that it is ready when players come.
func Create(w *foretick.World, world Place) {
	local.Of(w).Order(local.Order{Act: local.Create, Place: local.Place(world)})
}

// End ends this world once those who are travelling have gone. The other players are sent to the
// last world that they were in which is not on demand. A permanent world then starts again.
func End(w *foretick.World) { local.Of(w).Order(local.Order{Act: local.End}) }

// Lock stops or starts giving out this world's seats, as when a match begins. Its players can still come back.
func Lock(w *foretick.World, locked bool) {
	o := local.Order{Act: local.Lock}
	if locked {
		o.Tag = 1
	}
	local.Of(w).Order(o)
}

// Find asks which of some accounts are on line, and where. With none it asks for everyone, which
// reads every character's row. [Hooks.Found] is given the answer with the tag.
func Find(w *foretick.World, tag uint64, accounts ...string) {
	local.Of(w).Order(local.Order{Act: local.Find, Tag: tag, Texts: slices.Clone(accounts)})
}
