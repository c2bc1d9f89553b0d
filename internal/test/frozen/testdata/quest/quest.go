// Package quest is a game that uses most of the kit.
package quest

import (
	"embed"
	"errors"
	"io/fs"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

//go:embed content level
var files embed.FS

// Hero is a character. It has fields of the kit's types that have no codec of their
// own, so that its generated code spells them out.
//
//foretick:gen
type Hero struct {
	kit.State
	Down     foretick.Ticks
	Stash    []kit.Item      `foretick:"owner"`
	LastBuff []kit.Buff      `foretick:"server"`
	Waits    []kit.Cooldown  `foretick:"server"`
	Pool     kit.Pool        `foretick:"server"`
	Gauge    kit.Gauge       `foretick:"server"`
	Known    []kit.Known     `foretick:"server"`
	Stats    []kit.Attribute `foretick:"server"`
	Cast     kit.Casting     `foretick:"server"`
	Home     kit.Place       `foretick:"server"`
	Fell     foretick.Pose   `foretick:"server"`
}

// Input adds a button to the kit's.
//
//foretick:gen
type Input struct {
	kit.Input
	Remember bool `foretick:"once"`
}

// Gift asks for potions.
//
//foretick:gen
type Gift struct{ Count uint8 }

// Load compiles the content and the level.
func Load() (kit.Config, error) {
	folder, errFolder := fs.Sub(files, "content")
	content, errContent := contentfile.LoadFS(folder)
	level, _, errLevel := levelfile.LoadFS(files, "level/yard.obj")
	return kit.Config{Content: content, Level: level, Verdicts: true}, errors.Join(errFolder, errContent, errLevel)
}

// New returns the game.
func New(config kit.Config) (*foretick.Game, error) {
	k, err := kit.New(config)
	if err != nil {
		return nil, err
	}
	spawn := func(w *foretick.World, creature string, owner foretick.PlayerID, n int) {
		spawns := config.Level.Spawns
		at := kit.Place{Feet: spawns[n%len(spawns)].Position}
		if _, err := kit.Spawn(w, Hero{Home: at}, kit.SpawnOptions{Creature: creature, Owner: owner, At: &at}); err != nil {
			panic(err)
		}
	}
	return &foretick.Game{
		Name: "quest",
		Declares: []foretick.Declaration{
			k.Declarations(),
			kit.Kinds(k, foretick.Controller[Hero, Input]{Name: "hero", Order: kit.AbilitiesOrder + 1, Step: step}),
			foretick.Message[Gift]{Name: "gift", Receive: gift},
		},
		Scenery:  movement.Scenery,
		Interest: kit.Interest(),
		Start: func(w *foretick.World) {
			movement.SpawnPlatforms(w)
			spawn(w, "brute", 0, 3)
			spawn(w, "wisp", 0, 2)
		},
		Join: func(w *foretick.World, p foretick.Player) { spawn(w, "player", p.ID, int(p.ID)-1) },
	}, nil
}

func step(s foretick.Step, h *Hero, in *Input) {
	if in.Remember {
		h.Stash, h.LastBuff, h.Waits = h.Items.Equipment, h.Buffs, h.Cooldowns
		h.Pool, h.Gauge, h.Known, h.Stats, h.Cast = h.Resources[0], h.Gauges[0], h.Abilities, h.Attributes, h.Casting
	}
	if !h.Dead {
		h.Down = 0
		return
	}
	h.Fell = h.Motion.Pose()
	if h.Down++; h.Down < s.Ticks(2*time.Second) {
		return
	}
	if h.Master != 0 {
		s.Remove(s.Entity())
	} else {
		kit.Of(s.World, s.Entity(), h).Respawn()
	}
}

func gift(w *foretick.World, from foretick.PlayerID, g Gift) {
	for id, h := range foretick.All[*Hero](w) {
		if w.DriverOf(id) == from {
			_, _ = kit.Of(w, id, h).Give("potion", int(g.Count))
		}
	}
}

// App returns the game as a program.
func App() host.App {
	return host.App{
		Name: "quest",
		Game: func(host.Options) (*foretick.Game, error) {
			config, err := Load()
			if err != nil {
				return nil, err
			}
			return New(config)
		},
		Scripts: []host.Script{{Name: "brawl", Play: Brawl}},
	}
}

// Brawl is a bot that tries each of its abilities and items in turn on somebody.
func Brawl(b *lab.Bot) func() {
	var in Input
	var next time.Duration
	turn := 4 * int(b.Rand.IntN(3))
	return func() {
		var own, foe *client.Entity
		for _, e := range b.Client.View().Entities {
			if h, ok := e.State.(*Hero); ok && e.Driver == b.Client.Player() {
				own = e
			} else if ok && !h.Dead && e.Owner != b.Client.Player() && (foe == nil || int(e.ID)%3 == turn/6%3) {
				foe = e
			}
		}
		if own == nil || foe == nil {
			return
		}
		self := kit.Of(b.Client.World(), own.ID, own.State.(*Hero))
		in = Input{Input: kit.Input{Input: in.Input.Input, Target: foe.ID, Held: b.Now < next}}
		path := foe.Pose.Position.Sub(own.Pose.Position)
		in.Aim = wire.NewAim(path.Sub(dmath.Vec3{Y: 0.6}))
		if b.Now >= next+100*time.Millisecond && !self.Busy() {
			next = b.Now + time.Duration(b.Rand.Range(0.3, 1.1)*float64(time.Second))
			in.Forward, in.Right = wire.NewAxis(path.Len()/4-0.5), wire.NewAxis(b.Rand.Range(-0.6, 0.6))
			turn++
			choose(b, self, turn, &in)
		}
		if err := client.SetInput(b.Client, in); err != nil {
			panic(err)
		}
	}
}

func choose(b *lab.Bot, self kit.Character, turn int, in *Input) {
	in.Remember, in.Dismount = turn%3 == 0, turn%4 == 0
	switch bag := self.Items.Inventory; {
	case turn%11 == 0:
		in.Consume = kit.ContentOf(b.Client.World()).Items.Index("potion")
		_ = client.Send(b.Client, Gift{Count: 2})
	case turn%5 == 0 && len(bag) > 0:
		in.Equip = bag[len(bag)-1].ID
	default:
		in.Ability = self.Abilities[turn%len(self.Abilities)].Ability
	}
}
