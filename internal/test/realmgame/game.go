// Package realmgame is a small game for testing the realm. Its heroes hand each other gold,
// drop it, post it and travel, and none is ever made or used up.
package realmgame

import (
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/realm"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// StartingGold is what a new hero has.
const StartingGold = 100

// Hero is a player's character.
//
//foretick:gen
type Hero struct {
	Gold uint32 `lasting:""`
	// Deeds counts the times that it has asked for a commit.
	Deeds  uint32  `lasting:""`
	Relics []Relic `foretick:"cap=8" lasting:""`
	// World and Point say where it has arrived.
	World, Point string
}

// Relic is a thing with an id.
//
//foretick:gen
type Relic struct {
	ID foretick.UniqueID `lasting:""`
}

// Key implements keyed.Entry.
func (r Relic) Key() uint64 { return r.ID.Low }

// Pile is gold on the ground, with who dropped it.
//
//foretick:gen
type Pile struct {
	Gold      uint32 `lasting:""`
	Account   string `lasting:""`
	Character string `lasting:""`
}

// Parcel is gold in a letter.
//
//foretick:gen
type Parcel struct {
	Gold uint32 `lasting:""`
}

// Chat is a topic's message.
//
//foretick:gen
type Chat struct {
	Text string `lasting:""`
}

// Verb is what a [Command] does.
type Verb uint8

// The verbs, and what each takes as its Text.
const (
	Give    Verb = iota // a coin to the next hero
	Drop                // a coin
	PickUp              // the first pile
	Post                // a coin to an account
	Go                  // to a world
	GoAll               // everyone to a world
	Deed                // and ask for a commit
	Say                 // to all worlds
	Whisper             // to those that listen to "party"
	Listen              // to "party"
	Who                 // is on line
	Forge               // a relic
	Bestow              // its relics on the next hero
	Lock
	End
	Ban
	Panic // having made gold
)

// Command is a player's message.
//
//foretick:gen
type Command struct {
	Verb Verb
	Text string
}

// News is the server's message, for a test to read.
//
//foretick:gen
type News struct{ Text string }

// Witness is told what happens in the worlds of a game. Its functions may be nil.
type Witness struct {
	// Joined is given each hero as it arrives, and Durable each count of deeds that was committed.
	Joined  func(account string, hero Hero)
	Durable func(account string, deeds uint32)
	Traded  func(account string)
}

// Config returns a realm of all the [Types].
func Config(tickRate int, witness Witness) realm.Config {
	return realm.Config{Types: Types(New(tickRate, witness))}
}

// Types returns a town, wilds of three seats, dungeons, lasting houses and matches of two.
func Types(game *foretick.Game) []realm.Type {
	return []realm.Type{
		{Name: "town", Game: game, Lasting: true},
		{Name: "wilds", Game: game, Mode: realm.Channelled, Seats: 3, Linger: 5 * time.Second, Public: true},
		{Name: "dungeon", Game: game, Mode: realm.OnDemand, Linger: 3 * time.Second},
		{Name: "house", Game: game, Mode: realm.OnDemand, Lasting: true, Linger: time.Second},
		{Name: "match", Game: game, Mode: realm.OnDemand, Seats: 2, Linger: time.Second, Public: true},
	}
}

// New returns the rules.
func New(tickRate int, witness Witness) *foretick.Game {
	return &foretick.Game{
		Name: "realmgame", TickRate: tickRate, Join: witness.join,
		Declares: []foretick.Declaration{
			foretick.Kind[Hero, foretick.NoInput]{Name: "hero"},
			foretick.Kind[Pile, foretick.NoInput]{Name: "pile"},
			foretick.Message[Command]{Name: "command", Receive: witness.obey},
			foretick.Message[News]{Name: "news"},
			realm.Declare(realm.Hooks{
				End:       returnPiles,
				Committed: witness.committed,
				Stayed:    func(w *foretick.World, p foretick.PlayerID, why string) { tell(w, p, "stayed: %s", why) },
				Stalled:   func(w *foretick.World, stalled bool) { tell(w, 0, "stalled: %v", stalled) },
				Found: func(w *foretick.World, tag uint64, online []realm.Presence) {
					for _, p := range online {
						tell(w, foretick.PlayerID(tag), "%s is in %s", p.Name, p.World)
					}
				},
				Mail: []realm.Mail{
					realm.Letter[Parcel]{Name: "parcel", Receive: func(w *foretick.World, to foretick.PlayerID, p Parcel) bool {
						_, hero := HeroOf(w, to)
						hero.Gold += p.Gold
						return true
					}},
					realm.Topic[Chat]{Name: "chat", Receive: func(w *foretick.World, _ string, c Chat) { tell(w, 0, "chat: %s", c.Text) }},
				},
			}),
		},
	}
}

func tell(w *foretick.World, to foretick.PlayerID, format string, args ...any) {
	foretick.Send(w, to, News{fmt.Sprintf(format, args...)})
}

// HeroOf returns a player's hero, or nil.
func HeroOf(w *foretick.World, player foretick.PlayerID) (foretick.EntityID, *Hero) {
	for id, hero := range foretick.Owned[*Hero](w, player) {
		return id, hero
	}
	return 0, nil
}

func (s Witness) join(w *foretick.World, p foretick.Player) {
	id := foretick.Spawn(w, Hero{Gold: StartingGold}, foretick.SpawnOptions{Owner: p.ID})
	arrival, ok := realm.Keep(w, p, id)
	if !ok {
		return
	}
	_, hero := HeroOf(w, p.ID)
	hero.World, hero.Point = realm.Here(w).String(), arrival.Point
	if s.Joined != nil {
		s.Joined(p.Account, *hero)
	}
}

func (s Witness) committed(w *foretick.World, tag uint64) {
	if p, ok := w.Player(foretick.PlayerID(tag >> 32)); ok {
		tell(w, p.ID, "durable: %d", uint32(tag))
		if s.Durable != nil {
			s.Durable(p.Account, uint32(tag))
		}
	}
}

// returnPiles posts a vanishing world's gold to those who dropped it.
func returnPiles(w *foretick.World) {
	for id, pile := range foretick.All[*Pile](w) {
		if kind := realm.Here(w).Type; kind != "town" && kind != "house" {
			realm.Post(w, realm.Address{Account: pile.Account, Character: pile.Character}, Parcel{pile.Gold})
			w.Remove(id)
		}
	}
}

func (s Witness) obey(w *foretick.World, from foretick.PlayerID, c Command) {
	id, hero := HeroOf(w, from)
	if hero == nil {
		return
	}
	self, _ := realm.AddressOf(w, from)
	var everyone []foretick.PlayerID
	for p := range w.Players() {
		everyone = append(everyone, p.ID)
	}
	_, next := HeroOf(w, everyone[(slices.Index(everyone, from)+1)%len(everyone)])
	to := realm.ParsePlace(c.Text)
	to.Point = "gate"

	switch c.Verb {
	case Give, Drop, Post:
		s.spend(w, self, hero, next, c)
	case PickUp:
		for id, pile := range foretick.All[*Pile](w) {
			hero.Gold += pile.Gold
			w.Remove(id)
			break
		}
	case Go:
		realm.Travel(w, to, from)
	case GoAll:
		realm.Travel(w, to, everyone...)
	case Deed:
		hero.Deeds++
		realm.Commit(w, uint64(from)<<32|uint64(hero.Deeds))
	case Say:
		realm.Publish(w, "", Chat{c.Text})
	case Whisper:
		realm.Publish(w, "party", Chat{c.Text})
	case Listen:
		realm.Listen[Chat](w, "party", true)
	case Who:
		realm.Find(w, uint64(from))
	case Forge:
		hero.Relics = []Relic{{w.UniqueID(id, 0)}}
	case Bestow:
		next.Relics, hero.Relics = hero.Relics, nil
	case Lock:
		realm.Lock(w, true)
	case End:
		realm.End(w)
	case Ban:
		w.Kick(from, "banned")
	case Panic:
		hero.Gold += 1000
		realm.Commit(w, 0)
		panic("as ordered")
	}
}

func (s Witness) spend(w *foretick.World, self realm.Address, hero, next *Hero, c Command) {
	switch {
	case hero.Gold == 0:
		return
	case c.Verb == Drop:
		pile := foretick.Spawn(w, Pile{1, self.Account, self.Character}, foretick.SpawnOptions{})
		realm.KeepInWorld(w, pile)
		w.Sleep(pile)
	case c.Verb == Give && next != nil && next != hero:
		next.Gold++
	case c.Verb != Post || !realm.Post(w, realm.Address{Account: c.Text, Character: "main"}, Parcel{1}):
		return
	}
	hero.Gold--
	if s.Traded != nil {
		s.Traded(self.Account)
	}
}
