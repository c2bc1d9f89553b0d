package rules

import (
	"hash/fnv"
	"strconv"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/realm"
)

// followRange is how near a member of the party must stand to go through a portal too.
const followRange = 8

func hashOf(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// partyKey names a hero's dungeon and its party's chat. A hero with no party has its own.
func partyKey(c kit.Character) string {
	id := c.Party
	if id == 0 {
		address, _ := realm.AddressOf(c.World(), c.World().OwnerOf(c.ID))
		id = hashOf(address.Account + "\x00" + address.Character)
	}
	return strconv.FormatUint(id, 36)
}

// companions returns the player of a hero, and those of its party who stand near it.
func companions(c kit.Character) (players []foretick.PlayerID) {
	w := c.World()
	for id, other := range foretick.Awake[*Hero](w) {
		if id == c.ID || c.Party != 0 && other.Party == c.Party && within(c, kit.Of(w, id, other), followRange) {
			players = append(players, w.OwnerOf(id))
		}
	}
	return players
}

// welcome tells a player where it is, and has the world listen to its party.
func welcome(w *foretick.World, player foretick.PlayerID) {
	foretick.Send(w, player, Arrived{World: realm.Here(w).String()})
	if a, ok := actorOf(w, player); ok && a.Party != 0 {
		realm.Listen[Chat](w, partyKey(a.c), true)
	}
}

// joinParty puts a hero in the party of those who know a password, in whichever world they are.
func (a actor) joinParty(password string) {
	leaveParty(a.w, a.player)
	a.Password, a.Party = password, 0
	if password != "" {
		a.Party = hashOf(password)
		realm.Listen[Chat](a.w, partyKey(a.c), true)
	}
}

// leaveParty stops the world listening to a player's party, unless another of it is here.
func leaveParty(w *foretick.World, player foretick.PlayerID) {
	a, ok := actorOf(w, player)
	if !ok || a.Party == 0 {
		return
	}
	for id, other := range foretick.Awake[*Hero](w) {
		if id != a.c.ID && other.Party == a.Party {
			return
		}
	}
	realm.Listen[Chat](w, partyKey(a.c), false)
}
