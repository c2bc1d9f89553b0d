package worlds_test

import (
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/vale/audit"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/examples/vale/scripts"
	"github.com/foretick/foretick/examples/vale/worlds"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the first seed of the storms")
	seeds     = flag.Uint64("seeds", 2, "how many storms to run")
	nodes     = flag.Int("nodes", 1, "the nodes in each storm")
)

var peaceful, wild = load(false), load(true)

func load(monsters bool) func() (realm.Config, error) {
	return sync.OnceValues(func() (config realm.Config, err error) {
		config = worlds.Config()
		for i := 0; i < len(config.Types) && err == nil; i++ {
			config.Types[i].Game, err = worlds.Game(config.Types[i].Name, monsters)
		}
		return config, err
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// vale is a lab in which each of some scripts has a player.
type vale struct {
	*realmlab.Lab
	t *testing.T
	// where holds the world in which each player last arrived.
	where []string
}

func start(t *testing.T, games func() (realm.Config, error), config realmlab.Config, bots ...lab.Script) vale {
	t.Helper()
	world, err := games()
	check(t, err)
	config.Link = lab.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.01}
	l, err := realmlab.New(world, config)
	check(t, err)
	t.Cleanup(l.Close)
	v := vale{l, t, make([]string, len(bots))}
	for i, script := range bots {
		class := rules.Classes()[i%len(rules.Classes())]
		p, err := l.Join(realmlab.PlayerConfig{Script: script, Rejoin: true, Client: client.Config{Payload: class}})
		check(t, err)
		check(t, client.OnMessage(p.Client, func(a rules.Arrived) { v.where[i] = a.World }))
	}
	v.until("all play", func() bool {
		return !slices.ContainsFunc(l.Players(), func(p *realmlab.Player) bool { return !p.Playing() })
	})
	v.run(time.Second)
	return v
}

func (v vale) run(d time.Duration) { check(v.t, v.Run(d)) }

func (v vale) until(what string, done func() bool) {
	v.t.Helper()
	if err := v.RunUntil(2*time.Minute, done); err != nil {
		v.t.Fatalf("waiting until %s: %v", what, err)
	}
}

// hero returns a player's hero on the server.
func (v vale) hero(player int) (*rules.Hero, kit.Character) {
	v.t.Helper()
	c := v.Players()[player].Client
	if s, _ := v.Server(realm.ParsePlace(v.where[player])); s != nil {
		for id, hero := range foretick.Owned[*rules.Hero](s.World(), c.Player()) {
			return hero, kit.Of(s.World(), id, hero)
		}
	}
	v.t.Fatalf("player %d has no hero in %q", player, v.where[player])
	return nil, kit.Character{}
}

func send[T any](v vale, player int, message T) {
	check(v.t, client.Send(v.Players()[player].Client, message))
	v.run(time.Second)
}

// travel puts a player on a portal, and waits until it is in a world of a type.
func (v vale) travel(player int, portal dmath.Vec3, world string) {
	v.t.Helper()
	_, c := v.hero(player)
	check(v.t, c.Teleport(kit.Place{Feet: portal}))
	p := v.Players()[player]
	v.until("it is in the "+world, func() bool { return p.Playing() && strings.HasPrefix(v.where[player], world) })
	v.run(time.Second)
}

var toWilds, toDungeon, toTown = dmath.Vec3{Z: 12}, dmath.Vec3{X: -12}, dmath.Vec3{Z: -8}

func storm(t *testing.T, config realmlab.Config) realmlab.Report {
	v := start(t, peaceful, config, slices.Repeat([]lab.Script{scripts.Trade}, 6)...)
	check(t, scripts.JudgeTrade(v.Lab))
	check(t, v.Storm(20*time.Second))
	return v.Report()
}

func TestGoldAndItemsSurviveAStorm(t *testing.T) {
	var trades float64
	var crashes, travels int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run("", func(t *testing.T) {
			r := storm(t, realmlab.Config{Seed: seed, Nodes: *nodes})
			if r.Violations > 0 || r.WorldPanics > 0 || r.Extra["trades"] == 0 {
				t.Errorf("seed %d: %+v", seed, r)
			}
			trades, travels, crashes = trades+r.Extra["trades"], travels+r.Travels, crashes+r.Crashes
		})
	}
	t.Logf("%v trades, %d travels, %d crashes", trades, travels, crashes)
}

func TestATankAHealerAndAMageClearTheDungeon(t *testing.T) {
	v := start(t, wild, realmlab.Config{Seed: 1}, scripts.Raid, scripts.Raid, scripts.Raid)
	var deaths int
	for _, p := range v.Players() {
		check(t, client.On(p.Client, func(e client.Event[kit.Death]) {
			if p.Client.World().OwnerOf(e.Entity) == p.Client.Player() {
				deaths++
			}
		}))
	}
	v.until("the boss falls", func() bool { return v.Report().Extra["bosses_slain"] == 1 })
	t.Logf("the boss fell after %v", v.Now())
	v.run(15 * time.Second)

	contents, err := v.Contents()
	check(t, err)
	book, err := audit.Of(contents)
	check(t, err)
	var gold, items int
	for _, h := range book.Holders {
		gold, items = gold+int(h.Gold), items+len(h.Items)
	}
	if deaths > 0 || gold != 3*rules.StartingGold+60 || items != 3*rules.StartingItems+4 {
		t.Errorf("after %d deaths the party has saved %d gold and %d items", deaths, gold, items)
	}
}

func TestATankAloneFallsToTheBoss(t *testing.T) {
	v := start(t, wild, realmlab.Config{Seed: 1}, scripts.Raid)
	var dead bool
	check(t, client.On(v.Players()[0].Client, func(client.Event[kit.Death]) { dead = true }))
	v.until("somebody dies", func() bool { return dead })
	if hero, _ := v.hero(0); !hero.Dead {
		t.Error("the boss died first")
	}
}

func TestAnOfferThatChangesMustBeAcceptedAgain(t *testing.T) {
	v := start(t, peaceful, realmlab.Config{}, nil, nil)
	a, ac := v.hero(0)
	_, bc := v.hero(1)
	helm := a.Items.Inventory[0]
	id := ac.UniqueID(helm)
	send(v, 0, rules.Propose{To: bc.ID, Items: [6]uint32{helm.ID}})
	send(v, 1, rules.Propose{To: ac.ID, Gold: 30})
	send(v, 1, rules.Accept{Revision: 1})
	send(v, 0, rules.Propose{To: bc.ID})
	send(v, 0, rules.Accept{Revision: 1})
	if b, _ := v.hero(1); b.Gold != 100 {
		t.Fatalf("the buyer paid for nothing, and has %d gold", b.Gold)
	}

	send(v, 0, rules.Propose{To: bc.ID, Items: [6]uint32{helm.ID}})
	send(v, 0, rules.Accept{Revision: 1})
	send(v, 1, rules.Accept{Revision: 3})
	a, _ = v.hero(0)
	b, bc := v.hero(1)
	if bought := b.Items.Inventory[4]; a.Gold != 130 || b.Gold != 70 || bc.UniqueID(bought) != id || bought.Seed != helm.Seed {
		t.Errorf("they have %d and %d gold, and the buyer %+v", a.Gold, b.Gold, bought)
	}
}

func TestAnEndingWorldReturnsWhatWasDropped(t *testing.T) {
	v := start(t, peaceful, realmlab.Config{}, nil)
	v.travel(0, toDungeon, "dungeon")
	hero, _ := v.hero(0)
	send(v, 0, rules.Drop{Item: hero.Items.Inventory[0].ID})
	send(v, 0, rules.Drop{Gold: 40})
	v.travel(0, toTown, "town")
	if hero, _ = v.hero(0); hero.Gold != 60 || len(hero.Items.Inventory) != 3 {
		t.Fatalf("it left with %d gold and %d items", hero.Gold, len(hero.Items.Inventory))
	}
	v.until("the parcels come", func() bool {
		hero, _ := v.hero(0)
		return hero.Gold == 100 && len(hero.Items.Inventory) == 4
	})
}

func TestChatCrossesWorldsAndAPartyKeepsItsOwn(t *testing.T) {
	v := start(t, peaceful, realmlab.Config{}, nil, nil, nil)
	send(v, 0, rules.Say{Text: "/party owls"})
	v.travel(0, toWilds, "wilds")
	send(v, 1, rules.Say{Text: "/party owls"})
	heard := make([]string, 3)
	for i, p := range v.Players() {
		check(t, client.OnMessage(p.Client, func(c rules.Chat) { heard[i] += c.Text + ";" }))
	}
	send(v, 2, rules.Say{Text: "<b>all</b>"})
	send(v, 1, rules.Say{Text: "/p ours"})
	if want := []string{"<b>all</b>;ours;", "<b>all</b>;ours;", "<b>all</b>;"}; !slices.Equal(heard, want) {
		t.Errorf("they heard %q", heard)
	}
}

func TestThePageLinksNoLastingCode(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "..")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	check(t, err)
	if packages := string(out); !strings.Contains(packages, "vale/rules") || strings.Contains(packages, "foretick/lasting") || strings.Contains(packages, "protobuf") {
		t.Errorf("the page links:\n%s", out)
	}
}
