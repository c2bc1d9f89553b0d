// Package rules is the arena's game: the kit's characters, who fight each other
// and some monsters, die, come back and keep score.
//
// The server and the browser both run it, so it reads no files. The server passes
// in a level and content, and each client is sent them.
package rules

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen --ts ../page/rules.gen.ts --ts-type github.com/foretick/foretick/kit.Input,github.com/foretick/foretick/kit.Object,github.com/foretick/foretick/kit.Cast,github.com/foretick/foretick/kit.Shot,github.com/foretick/foretick/kit.Impact,github.com/foretick/foretick/kit.Verdict,github.com/foretick/foretick/kit.Report,github.com/foretick/foretick/kit.Death,github.com/foretick/foretick/kit.Revival,github.com/foretick/foretick/kit/movement.Platform

// codes was learnt from a fight, in the folder above:
//
//	go run . lab --script fight --players 100 --seconds 20 --seed 7 --frame-rate 30 --rtt 100ms --record fight.rec
//	go run . replay fight.rec --learn-codes rules/codes.txt
//
//go:embed codes.txt
var codes string

// playerCreature names the creature that players start as.
const playerCreature = "player"

// Config is the server's choice of what to play. A client passes the zero value.
type Config struct {
	Level   *level.Level
	Content *content.Content
	// Monsters is how many there are. They take turns to be each creature of the
	// content that has a team.
	Monsters int
	// Teams shares the players out between [Blue] and [Red], and keeps a [Match].
	Teams bool
	// KillCams shows each player how it died, and Spectators lets clients watch.
	KillCams, Spectators bool
	// NoVerdicts keeps the server from telling shooters where it had their targets. A
	// client still predicts its own verdicts, which are then cancelled.
	NoVerdicts bool
	// FavourShooter lets a player who has just been pushed fire from where it saw itself.
	FavourShooter bool
	// Culling hides the enemies that a player cannot see. Trust is that of [foretick.Culling].
	Culling bool
	Trust   float64
	// Welcome, if set, adjusts each player's new character, and Update runs on each of the server's ticks.
	Welcome func(c kit.Character) error
	Update  func(w *foretick.World)
}

// New returns the game, or what the level and content lack for it.
func New(config Config) (*foretick.Game, error) {
	// Verdicts let the page draw, and the lab measure, how each shot was judged.
	settings := kit.Config{
		Level: config.Level, Content: config.Content, ChooseFoe: spareNewcomers,
		FavourShooter: config.FavourShooter, Verdicts: !config.NoVerdicts,
	}
	interest := kit.Interest()
	if config.Culling {
		interest.Culling, settings.Earshot = kit.Culling(), 30
		interest.Culling.Trust = config.Trust
	}
	k, err := kit.New(settings)
	if err = errors.Join(err, config.check()); err != nil {
		return nil, err
	}
	return config.allowWatching(&foretick.Game{
		Name: "arena",
		Declares: []foretick.Declaration{
			k.Declarations(),
			kit.Kinds(k, foretick.Controller[Fighter, kit.Input]{Name: "respawn", Order: kit.AbilitiesOrder + 1, Step: respawn}),
			foretick.Kind[Board, foretick.NoInput]{
				Name:        "board",
				Controllers: []foretick.Controller[Board, foretick.NoInput]{{Name: "rank", Step: rank}},
			},
			foretick.WorldState[Match]{Name: "match", Omit: !config.Teams},
		},
		Codes:    codes,
		Scenery:  movement.Scenery,
		Interest: interest,
		Start:    config.start,
		Join:     config.join,
		Update:   config.Update,
	}), nil
}

func (c Config) check() error {
	switch {
	case c.Content == nil:
		return nil
	case c.Content.Creatures.Named(playerCreature) == nil:
		return fmt.Errorf("the content needs a creature named %q", playerCreature)
	case c.Monsters > 0 && len(breeds(c.Content)) == 0:
		return errors.New("the content has no monsters: give a creature a team, or pass --npcs 0")
	}
	return nil
}

// breeds returns the names of the creatures that can be monsters.
func breeds(c *content.Content) []string {
	var names []string
	for _, creature := range c.Creatures.All() {
		if creature.Team != 0 && creature.Name != playerCreature {
			names = append(names, creature.Name)
		}
	}
	return names
}

func (c Config) start(w *foretick.World) {
	movement.SpawnPlatforms(w)
	foretick.Spawn(w, Board{}, foretick.SpawnOptions{})
	kit.Listen(w, kit.Listener{Killed: score})
	if c.KillCams {
		kit.Listen(w, kit.Listener{Killed: showKillCam})
	}

	names := breeds(c.Content)
	_, lairs := c.places()
	for i := range c.Monsters {
		lair := nth(lairs, i)
		_, err := kit.Spawn(w, Fighter{lair: lair.Feet}, kit.SpawnOptions{Creature: names[i%len(names)], At: &lair})
		must(err)
	}
}

func (c Config) join(w *foretick.World, p foretick.Player) {
	if c.Teams {
		enlist(w, p.ID)
	}
	gates, _ := c.places()
	at := nth(gates, int(p.ID)-1)
	character, err := kit.Spawn(w, Fighter{}, kit.SpawnOptions{Creature: playerCreature, Owner: p.ID, At: &at})
	must(err)
	if c.Welcome != nil {
		must(c.Welcome(character))
	}
}

// places shares out the level's spawn points. Monsters get the later half, so that a
// newcomer does not arrive beside one.
func (c Config) places() (gates, lairs []level.Spawn) {
	all := c.Level.Spawns
	if c.Monsters == 0 || len(all) < 2 {
		return all, all
	}
	return all[:len(all)/2], all[len(all)/2:]
}

// nth counts round and round some spawn points.
func nth(spawns []level.Spawn, n int) kit.Place {
	if len(spawns) == 0 {
		return kit.Place{}
	}
	spawn := spawns[n%len(spawns)]
	return kit.Place{Feet: spawn.Position, Yaw: spawn.Yaw}
}

// must stops the world, with a [foretick.Fault] that names the cause, on an error
// that checked content cannot give.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
