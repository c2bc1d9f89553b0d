package rules_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	arenacontent "github.com/foretick/foretick/examples/arena/content"
	arenalevel "github.com/foretick/foretick/examples/arena/level"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/examples/arena/scripts"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func arena(t *testing.T) (config rules.Config) {
	t.Helper()
	var err error
	config.Level, _, err = arenalevel.Load()
	check(t, err)
	config.Content, err = arenacontent.Load()
	check(t, err)
	return config
}

func ms(n time.Duration) lab.Link { return lab.Link{RTT: n * time.Millisecond} }

// start returns a lab whose clients, like a browser's, are sent the level and content.
func start(t *testing.T, config rules.Config, settings lab.Config, players int, script lab.Script) *lab.Lab {
	t.Helper()
	bare, err := rules.New(rules.Config{})
	check(t, err)
	return startWith(t, config, settings, players, lab.PlayerConfig{Script: script, Game: bare})
}

func startWith(t *testing.T, config rules.Config, settings lab.Config, players int, player lab.PlayerConfig) *lab.Lab {
	t.Helper()
	game, err := rules.New(config)
	check(t, err)
	l, err := lab.New(game, settings)
	check(t, err)
	for range players {
		_, err := l.Join(player)
		check(t, err)
	}
	return l
}

// run is the lab command.
func run(t *testing.T, name string, players int, length time.Duration, settings lab.Config) lab.Report {
	t.Helper()
	script, _ := scripts.Named(name)
	config := arena(t)
	check(t, script.Stage(&config, players))
	l := startWith(t, config, settings, players, lab.PlayerConfig{Script: script.Play})
	check(t, script.Measure(l))
	check(t, l.WarmUp())
	check(t, l.Run(length))
	r := l.Report()
	if r.ClientTicks == 0 || r.WrongStates != 0 || r.Disconnects != 0 || r.Extra["fell_out"] != 0 || r.Extra["penetration_max_m"] > 0.02 {
		t.Fatalf("%s went wrong: %+v", name, r)
	}
	return r
}

// characterOf returns the server's character of a player.
func characterOf(t *testing.T, l *lab.Lab, player foretick.PlayerID) (kit.Character, *rules.Fighter) {
	t.Helper()
	w := l.Server.World()
	for id, f := range foretick.All[*rules.Fighter](w) {
		if w.DriverOf(id) == player {
			return kit.Of(w, id, f), f
		}
	}
	t.Fatalf("player %d has no character", player)
	return kit.Character{}, nil
}

func TestTheKilledAreScoredAndComeBackAsPredicted(t *testing.T) {
	l := start(t, arena(t), lab.Config{Link: ms(150)}, 2, nil)
	check(t, l.WarmUp())
	winner, loser := l.Players()[0].Client, l.Players()[1].Client
	killer, _ := characterOf(t, l, winner.Player())
	victim, _ := characterOf(t, l, loser.Player())
	check(t, victim.Take(victim.Items.Inventory[0].ID, 2))
	_, err := victim.Damage(killer.ID, 1000, "")
	check(t, err)

	check(t, l.Run(rules.PlayerRespawn/2))
	if !rules.Own(loser, loser.View()).State.(*rules.Fighter).Dead {
		t.Error("the victim does not see that it is dead")
	}
	l.Measure()
	check(t, l.Run(rules.PlayerRespawn))
	victim, _ = characterOf(t, l, loser.Player())
	if health, most := victim.Resource(content.Health); health != most || victim.Count("potion") != 5 {
		t.Errorf("it came back with %v of %v health and %d potions", health, most, victim.Count("potion"))
	}
	if r := l.Report(); r.Corrections != 0 {
		t.Errorf("coming back took %d corrections", r.Corrections)
	}

	got := map[foretick.PlayerID][2]uint32{}
	for _, e := range loser.View().Entities {
		if board, ok := e.State.(*rules.Board); ok {
			for _, s := range board.Leaders {
				got[s.Player] = [2]uint32{s.Kills, s.Deaths}
			}
		}
	}
	if got[winner.Player()] != [2]uint32{1, 0} || got[loser.Player()] != [2]uint32{0, 1} {
		t.Errorf("the board has these kills and deaths: %v", got)
	}
}

func TestAMonsterFightsBackAndReturnsToItsLair(t *testing.T) {
	config := arena(t)
	config.Monsters = 1
	lair := config.Level.Spawns[len(config.Level.Spawns)/2].Position
	l := start(t, config, lab.Config{}, 1, nil)
	check(t, l.WarmUp())
	player := l.Players()[0].Client.Player()
	strike := func(amount float64) {
		hero, _ := characterOf(t, l, player)
		monster, _ := characterOf(t, l, 0)
		_, err := monster.Damage(hero.ID, amount, "")
		check(t, err)
	}

	strike(1)
	check(t, l.RunUntil(15*time.Second, func() bool {
		hero, _ := characterOf(t, l, player)
		health, most := hero.Resource(content.Health)
		return health < most
	}))
	strike(1000)
	check(t, l.RunUntil(rules.MonsterRespawn+time.Second, func() bool {
		monster, _ := characterOf(t, l, 0)
		return monster.Alive()
	}))
	if monster, _ := characterOf(t, l, 0); monster.Motion.Position.Dist(lair) > 0.5 {
		t.Errorf("it came back at %v, and its lair is at %v", monster.Motion.Position, lair)
	}
}

func TestContentThatTheArenaCannotUseIsRefused(t *testing.T) {
	for want, creatures := range map[string][]content.Creature{
		`a creature named "player"`: nil,
		"no monsters":               {{Name: "player"}},
	} {
		config := arena(t)
		var err error
		config.Content, err = content.Compile(content.Definitions{Creatures: creatures})
		check(t, err)
		config.Monsters = 1
		if _, err := rules.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %s", err, want)
		}
	}
}

func TestWalkersAreNeverCorrectedOnACleanLink(t *testing.T) {
	for _, rtt := range []time.Duration{0, 150, 500} {
		r := run(t, "walk", 4, 10*time.Second, lab.Config{Link: ms(rtt)})
		if r.Corrections != 0 || r.LateInputs != 0 || r.UpBytesPerClientSecond > 750 {
			t.Errorf("at %d ms: %+v", rtt, r)
		}
	}
}

func TestASoloPlayerUsesTheWholeKitWithNoCorrection(t *testing.T) {
	script, _ := scripts.Named("solo")
	config := arena(t)
	check(t, script.Stage(&config, 1))
	l := start(t, config, lab.Config{Link: ms(200)}, 1, script.Play)
	used := map[string]bool{}
	check(t, client.On(l.Players()[0].Client, func(e client.Event[kit.Cast]) {
		if e.Value.Stage == kit.Completed {
			used[config.Content.Abilities.Name(e.Value.Ability)+config.Content.Items.Name(e.Value.Item)] = true
		}
	}))
	check(t, l.WarmUp())
	check(t, l.Run(90*time.Second))
	if r := l.Report(); r.Corrections != 0 {
		t.Errorf("%d corrections", r.Corrections)
	}
	for _, name := range []string{"ray", "fireball", "beam", "haste", "potion", "mount"} {
		if !used[name] {
			t.Errorf("it never used %s", name)
		}
	}
}

func TestDuelsAreJudgedAsTheShooterSawThem(t *testing.T) {
	for _, name := range []string{"duel", "duel-projectile", "duel-beam", "duel-melee"} {
		f := run(t, name, 4, 15*time.Second, lab.Config{Link: ms(150)}).Extra
		if f["shots"] < 50 || f["shots_agreed"] != f["shots"] || math.Abs(f["hits"]/f["shots"]-0.5) > 0.25 {
			t.Errorf("%s: %v", name, f)
		}
		if off, measured := f["rewind_error_max_m"]; !measured || off > 0.01 {
			t.Errorf("%s: %v", name, f)
		}
	}
}

func TestWithoutRewindingTheDuelsFiguresFail(t *testing.T) {
	f := run(t, "duel", 4, 10*time.Second, lab.Config{Link: ms(150), Server: server.Config{NoRewind: true}}).Extra
	if f["shots_agreed"] > 0.8*f["shots"] || f["rewind_error_max_m"] < 0.5 {
		t.Errorf("%v", f)
	}
}

func TestAHuddleStaysInOneSpot(t *testing.T) {
	script, _ := scripts.Named("huddle")
	config := arena(t)
	check(t, script.Stage(&config, 12))
	l := start(t, config, lab.Config{Link: ms(100)}, 12, script.Play)
	check(t, l.Run(8*time.Second))
	for _, p := range l.Players() {
		c, _ := characterOf(t, l, p.Client.Player())
		if feet := c.Motion.Position; feet.Dist(dmath.Vec3{Z: -10}) > 10 {
			t.Errorf("bot %d has strayed to %v", p.Index, feet)
		}
	}
}

// TestStateHash pins two runs, so that it fails on any platform that works out other
// bits. A change to the rules, the content or the engine changes them everywhere
// alike. They are what the lab command prints for the same flags.
func TestStateHash(t *testing.T) {
	link := lab.Link{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}
	for _, pinned := range []struct{ script, hash string }{
		{"walk", "eeceaf25687a703b"},
		{"fight", "cd5fde14ee1564a9"},
	} {
		r := run(t, pinned.script, 8, 10*time.Second, lab.Config{Seed: 1, Link: link, Server: server.Config{BytesPerSecond: 11_000}})
		if r.StateHash != pinned.hash {
			t.Errorf("%s: the state hash is %s, want %s", pinned.script, r.StateHash, pinned.hash)
		}
		if pinned.script == "fight" && r.Extra["hits"] < 20 {
			t.Errorf("the fight had only %v hits", r.Extra["hits"])
		}
	}
}
