package rules

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
)

// What a new hero starts with. The items are listed in the content.
const (
	StartingGold  = 100
	StartingItems = 5
)

const (
	respawnDelay = 4 * time.Second
	// homePoint names the spawn points of those who have not come through a portal.
	homePoint = "home"
)

// Classes lists the creatures that a player can be: a tank, a healer and a mage.
func Classes() []string { return []string{"knight", "cleric", "mage"} }

// Hero is a player's character, or a monster.
//
//foretick:gen
type Hero struct {
	kit.State
	Gold uint32 `lasting:"" foretick:"owner"`
	// Password is the word that the hero's party shares, if it has one.
	Password string `lasting:"" foretick:"owner,cap=64"`
	Offer    Offer
	// Down is how long it has been dead.
	Down foretick.Ticks `foretick:"owner"`

	// quiet is the tick until which it may say nothing more.
	quiet foretick.Tick `foretick:"server"`
}

// Arrived tells a player which world it is in.
//
//foretick:gen
type Arrived struct{ World string }

// newHero spawns a player as if for the first time. One that has not asked for a class gets each in turn.
func newHero(w *foretick.World, p foretick.Player) kit.Character {
	class := p.Payload
	if classes := Classes(); !slices.Contains(classes, class) {
		class = classes[int(p.ID-1)%len(classes)]
	}
	c, err := kit.Spawn(w, Hero{Gold: StartingGold}, kit.SpawnOptions{Creature: class, Owner: p.ID})
	must(err)
	return c
}

// actor is a player's hero, as the game and as the kit see it.
type actor struct {
	*Hero
	c      kit.Character
	w      *foretick.World
	player foretick.PlayerID
}

func actorOf(w *foretick.World, player foretick.PlayerID) (actor, bool) {
	for id, hero := range foretick.Owned[*Hero](w, player) {
		return actor{hero, kit.Of(w, id, hero), w, player}, player != 0
	}
	return actor{}, false
}

// fromHero makes the handler of a message that only a player with a hero can send.
func fromHero[T any](handle func(actor, T)) func(*foretick.World, foretick.PlayerID, T) {
	return func(w *foretick.World, from foretick.PlayerID, message T) {
		if a, ok := actorOf(w, from); ok {
			handle(a, message)
		}
	}
}

// within reports whether two characters stand within some metres of each other.
func within(a, b kit.Character, metres float64) bool {
	here, _ := a.Motion.Feet(a.World())
	there, _ := b.Motion.Feet(b.World())
	return here.Dist(there) <= metres
}

// earn adds gold, up to the most that a purse holds.
func (h *Hero) earn(gold uint32) { h.Gold += min(gold, math.MaxUint32-h.Gold) }

// respawn brings a dead player back. Its client runs this too, and so does not wait for the server.
func respawn(s foretick.Step, h *Hero, _ *kit.Input) {
	if !h.Dead || s.Owner() == 0 {
		h.Down = 0
		return
	}
	if h.Down++; h.Down >= s.Ticks(respawnDelay) {
		kit.Of(s.World, s.Entity(), h).Respawn()
	}
}

// payBounty gives a monster's killer the gold that the content sets on it.
func payBounty(kill kit.Encounter) {
	killer, ok := foretick.Get[*Hero](kill.World, kill.Source)
	if creature := kit.ContentOf(kill.World).Creatures.At(kill.Target.Creature); ok && creature != nil {
		killer.earn(uint32(creature.Custom.Number("gold")))
	}
}
