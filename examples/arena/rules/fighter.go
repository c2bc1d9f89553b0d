package rules

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
)

// How long the dead stay down.
const (
	PlayerRespawn  = 4 * time.Second
	MonsterRespawn = 10 * time.Second
)

// Fighter is a player's character, a monster or a pet.
//
//foretick:gen
type Fighter struct {
	kit.State
	Kills  uint32 `foretick:"owner"`
	Deaths uint32 `foretick:"owner"`
	// Down is how long it has been dead.
	Down foretick.Ticks `foretick:"owner"`

	// lair is where a monster comes back to life.
	lair dmath.Vec3 `foretick:"server"`
}

// respawn brings the dead back, except for pets. A player's client runs it too, so
// it knows when and where without waiting for the server.
func respawn(s foretick.Step, f *Fighter, _ *kit.Input) {
	if !f.Dead {
		f.Down = 0
		return
	}
	f.Down++
	wait := PlayerRespawn
	if s.Owner() == 0 {
		wait = MonsterRespawn
	}
	if f.Down < s.Ticks(wait) {
		return
	}
	switch c := kit.Of(s.World, s.Entity(), f); {
	case f.Master != 0:
		s.Remove(c.ID)
	case s.Owner() == 0:
		c.Respawn()
		must(c.Teleport(kit.Place{Feet: f.lair}))
	default:
		c.Respawn()
		restock(s.World, c)
	}
}

// restock replaces the consumables that a character started with and has used.
func restock(w *foretick.World, c kit.Character) {
	all := kit.ContentOf(w)
	for _, stack := range all.Creatures.At(c.Creature).Inventory {
		if used := max(stack.Count, 1) - c.Count(stack.Item); used > 0 && all.Items.Named(stack.Item).Use != nil {
			_, _ = c.Give(stack.Item, used) // one with a full inventory goes without
		}
	}
}

// Own returns a client's own character as its view has it, or nil.
func Own(c *client.Client, view *client.View) *client.Entity {
	for _, e := range view.Entities {
		if e.Kind == kit.PlayerKind && e.Driver == c.Player() {
			return e
		}
	}
	return nil
}
