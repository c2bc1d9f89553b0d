package recipes

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

//foretick:gen
type Hero struct {
	Position dmath.Vec3 `foretick:"step=0.001"`
	Gold     uint32     `foretick:"owner" lasting:""`
	Potions  uint32     `foretick:"owner" lasting:""`
}

//foretick:gen
type Buy struct{ Potions uint8 }

var shop = foretick.Message[Buy]{Name: "buy", Receive: buy}

func buy(w *foretick.World, from foretick.PlayerID, order Buy) {
	price := 10 * uint32(order.Potions)
	for _, hero := range foretick.Owned[*Hero](w, from) {
		if hero.Gold >= price {
			hero.Gold -= price
			hero.Potions += uint32(order.Potions)
		}
	}
}

//foretick:gen
type Line struct {
	Name, Text string `lasting:""`
}

var say = foretick.Message[Line]{Name: "say", Receive: func(w *foretick.World, from foretick.PlayerID, line Line) {
	speaker, _ := w.Player(from)
	realm.Publish(w, "", Line{Name: speaker.Name, Text: line.Text})
}}

var chat = realm.Topic[Line]{Name: "chat", Receive: func(w *foretick.World, _ string, line Line) {
	foretick.Send(w, 0, line) // 0 is everyone in this world
}}

//foretick:gen
type Chest struct {
	Position dmath.Vec3 `lasting:""`
	Gold     uint32     `lasting:""`
}

var chests = foretick.Kind[Chest, foretick.NoInput]{
	Name:        "chest",
	Controllers: []foretick.Controller[Chest, foretick.NoInput]{{Name: "empty", Step: empty}},
}

func furnish(w *foretick.World, fresh bool) {
	if fresh { // otherwise the saved chest is back already
		realm.KeepInWorld(w, foretick.Spawn(w, Chest{Gold: 50}, foretick.SpawnOptions{}))
	}
}

func empty(s foretick.Step, chest *Chest, _ *foretick.NoInput) {
	for _, hero := range foretick.All[*Hero](s.World) {
		if hero.Position.Dist(chest.Position) < 1 {
			hero.Gold, chest.Gold = hero.Gold+chest.Gold, 0
		}
	}
}

//foretick:gen
type Gift struct {
	Gold uint32 `lasting:""`
}

func give(w *foretick.World, from *Hero, to realm.Address, gold uint32) {
	if from.Gold >= gold && realm.Post(w, to, Gift{Gold: gold}) {
		from.Gold -= gold
	}
}

var gifts = realm.Letter[Gift]{Name: "gift", Receive: func(w *foretick.World, to foretick.PlayerID, gift Gift) bool {
	for _, hero := range foretick.Owned[*Hero](w, to) {
		hero.Gold += gift.Gold
		return true
	}
	return false // the letter waits
}}

func town(name string) realm.Type {
	return realm.Type{Name: name, Lasting: true, Public: true, Game: &foretick.Game{
		Name: "town",
		Declares: []foretick.Declaration{
			foretick.Kind[Hero, foretick.NoInput]{Name: "hero"}, chests, shop, say,
			realm.Declare(realm.Hooks{Open: furnish, Mail: []realm.Mail{chat, gifts}}),
		},
		Join: func(w *foretick.World, p foretick.Player) {
			realm.Keep(w, p, foretick.Spawn(w, Hero{}, foretick.SpawnOptions{Owner: p.ID}))
		},
	}}
}

func (r rig) untilOwns(p *realmlab.Player, want Hero) {
	r.t.Helper()
	r.until(p.Account()+" has what it should", func() bool {
		if p.Playing() {
			for _, hero := range foretick.Owned[*Hero](p.Client.World(), p.Client.Player()) {
				return *hero == want
			}
		}
		return false
	})
}

func TestAShopSellsWhatAChestPaysForOnce(t *testing.T) {
	r := start(t, town("east"))
	ada := r.join(realmlab.PlayerConfig{})
	r.untilOwns(ada, Hero{Gold: 50})
	check(t, client.Send(ada.Client, Buy{Potions: 6}))
	check(t, client.Send(ada.Client, Buy{Potions: 2}))
	r.untilOwns(ada, Hero{Gold: 30, Potions: 2})

	check(t, r.Run(6*time.Second))
	r.Nodes()[0].Crash()
	r.Nodes()[0].Start()
	r.until("the crash is noticed", func() bool { return !ada.Playing() })
	r.until("she is back", ada.Playing)
	check(t, r.Run(time.Second))
	r.untilOwns(ada, Hero{Gold: 30, Potions: 2})
}

func TestChatAndGiftsCrossWorlds(t *testing.T) {
	r := start(t, town("east"), town("west"))
	ada, bo := r.join(realmlab.PlayerConfig{Account: "ada"}), r.join(realmlab.PlayerConfig{Account: "bo", World: "west"})
	var heard Line
	check(t, client.OnMessage(bo.Client, func(line Line) { heard = line }))
	check(t, client.Send(ada.Client, Line{Name: "the king", Text: "hello"}))
	r.until("bo hears ada", func() bool { return heard == Line{Name: "ada", Text: "hello"} })

	east, _ := r.Server(realm.Place{Type: "east"})
	for _, hero := range foretick.All[*Hero](east.World()) {
		give(east.World(), hero, realm.Address{Account: "bo", Character: "main"}, 20)
	}
	r.untilOwns(ada, Hero{Gold: 30})
	r.untilOwns(bo, Hero{Gold: 70})
}
