package realm

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/realm/local"
)

// Arrival says how a character has come into a world.
type Arrival struct {
	// Character is its name within the account.
	Character string
	// New means that nothing had been saved, so the entity is as the rules made it.
	New bool
	// Point is where it was sent by [Travel] or a login, if anywhere.
	Point string
	// From is the world that last saved it. A saved position belongs to that world.
	From Place
}

// Keep makes an entity a player's character. It sets the entity's lasting fields to what was
// saved, and from then on saves them. Call it in Game.Join, on an entity made as for a new
// character, with the Player that Join was given.
//
// If the saved data cannot be read, Keep removes the entity, turns the player away and
// returns false. The data is left as it is.
//
// A later call moves the saving to another entity, and loads nothing. An entity that is removed
// is saved as it was then.
func Keep(w *foretick.World, p foretick.Player, entity foretick.EntityID) (Arrival, bool) {
	s, engine := local.Of(w), (*sim.World)(w)
	member, _ := engine.Member(p.ID)
	loaded, ok := local.ParseArrival(p.Data)
	switch c := s.Characters[p.ID]; {
	case member.Character != "":
		if c != nil {
			c.ID, c.Entity, c.Final = entity, savable(w, entity), nil
		}
		return Arrival{Character: member.Character, From: Here(w)}, true
	case !ok && s.Served:
		panic("the first realm.Keep for a player must be given the Player of Game.Join, which has the saved data")
	case !ok:
		return Arrival{New: true}, true
	}
	c := &local.Character{Kept: local.Kept{ID: entity, Entity: savable(w, entity)}}
	if len(loaded.Data) > 0 {
		notes, err := c.Load(w, loaded.Data, loaded.Wall)
		if err != nil {
			s.Order(local.Order{Act: local.Unreadable, Players: []foretick.PlayerID{p.ID}, Err: err})
			w.Remove(entity)
			w.Kick(p.ID, "this character's record cannot be read, and has been left as it is")
			return Arrival{}, false
		}
		for _, note := range notes {
			s.Order(local.Order{Act: local.Warn, Err: fmt.Errorf("character %q of account %q: %s", loaded.Character, p.Account, note)})
		}
	}
	if s.Characters == nil {
		s.Characters = map[foretick.PlayerID]*local.Character{}
	}
	s.Characters[p.ID], member.Character = c, loaded.Character
	engine.Enrol(member)
	return Arrival{Character: loaded.Character, New: len(loaded.Data) == 0, Point: loaded.Point, From: Place(loaded.From)}, true
}

// KeepInWorld makes an entity one of the world's own, such as a chest or an item on the ground.
// Its lasting fields are in the same commits as the characters, until it is removed. When the
// world starts again it is made again, with a new id, no owner and its other fields zero.
func KeepInWorld(w *foretick.World, entity foretick.EntityID) {
	if s := local.Of(w); w.IsServer() && !s.Keeps(entity) {
		s.Keep(&local.Kept{ID: entity, Entity: savable(w, entity)})
	}
}

// savable returns an entity that has lasting fields, or stops the world.
func savable(w *foretick.World, id foretick.EntityID) *sim.Entity {
	e := (*sim.World)(w).Find(id)
	if e == nil {
		panic(fmt.Errorf("the realm cannot keep entity %d: %w", id, sim.ErrNoEntity))
	}
	sim.Must(local.Check(e.State.Pointer()))
	return e
}

// restore makes one of the world's own entities again, or has the node carry its data along.
func restore(w *foretick.World, n *local.Notice) {
	s, engine := local.Of(w), (*sim.World)(w)
	kinds := engine.Game().Kinds
	at := slices.IndexFunc(kinds, func(k *sim.Kind) bool { return k.Name == n.Name })
	if at < 0 {
		s.Order(local.Order{Act: local.Unreadable, Name: n.Name, Data: n.Data, Err: fmt.Errorf("the game has no kind %q", n.Name)})
		return
	}
	id := engine.SpawnWith(sim.Spawning{Kind: kinds[at]}, sim.Value.Zero)
	kept := &local.Kept{ID: id, Entity: engine.Find(id)}
	notes, err := kept.Load(w, n.Data, wallOf(n))
	if err != nil {
		kept.Entity.Alive = false // without OnRemove, since it never was
		s.Order(local.Order{Act: local.Unreadable, Name: n.Name, Data: n.Data, Err: err})
		return
	}
	for _, note := range notes {
		s.Order(local.Order{Act: local.Warn, Err: fmt.Errorf("an entity of kind %q: %s", n.Name, note)})
	}
	s.Keep(kept)
}

// AddressOf returns the address of a player's character, once it is kept.
func AddressOf(w *foretick.World, player foretick.PlayerID) (Address, bool) {
	if m, _ := (*sim.World)(w).Member(player); m.Character != "" && !m.Gone {
		return Address{m.Account, m.Character}, true
	}
	return Address{}, false
}

// Commit asks for this tick to be saved now, as after a purchase. [Hooks.Committed] is given the
// tag when it is durable. If the world crashes first, the hook is never called.
func Commit(w *foretick.World, tag uint64) {
	local.Of(w).Order(local.Order{Act: local.Commit, Tag: tag})
}
