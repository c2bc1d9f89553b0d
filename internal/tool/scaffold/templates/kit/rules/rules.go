// Package rules is the game: the kit's characters fight, keep score and come back.
// A player's character is saved.
// The server and every client run this same code, so it reads no files.
package rules

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/realm"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen --ts ../page/rules.gen.ts --ts-type github.com/foretick/foretick/kit.Input --ts-type github.com/foretick/foretick/kit.Object --ts-type github.com/foretick/foretick/kit/movement.Platform

const respawnDelay = 3 * time.Second

// Fighter is the kit's character with this game's additions. Run go generate after
// changing it.
//
//foretick:gen
type Fighter struct {
	kit.State
	// Kills is saved, as is the kit's part and any other field with this tag.
	Kills uint16 `lasting:""`
	// Returns is the tick on which a dead fighter comes back.
	Returns foretick.Tick `foretick:"server"`
}

// Config is the server's choice of what to play. A client passes the zero value.
type Config struct {
	Content  *content.Content
	Level    *level.Level
	Monsters int
}

// New returns the game.
func New(config Config) (*foretick.Game, error) {
	k, err := kit.New(kit.Config{
		Content: config.Content, Level: config.Level,
		CastQueue: 200 * time.Millisecond, Refusals: true, RespawnAtHome: true, SleepDistance: 70,
	})
	if err != nil {
		return nil, err
	}
	return &foretick.Game{
		Name: "mygame",
		Declares: []foretick.Declaration{
			k.Declarations(),
			kit.Kinds(k, foretick.Controller[Fighter, kit.Input]{Name: "respawn", Order: kit.AbilitiesOrder + 1, Step: respawn}),
			movement.DoorKind(),
			realm.Declare(realm.Hooks{}),
		},
		Scenery: movement.Scenery,
		Start: func(w *foretick.World) {
			kit.Start(w) // the level's platforms, doors and camps
			kit.Listen(w, kit.Listener{Killed: score})
			for range config.Monsters {
				spawn(w, kit.SpawnOptions{Creature: "brute"})
			}
		},
		Join: func(w *foretick.World, p foretick.Player) {
			// Keep turns the new hero into the saved one, if there is one, and saves it from now on.
			realm.Keep(w, p, spawn(w, kit.SpawnOptions{Creature: "hero", Owner: p.ID}))
		},
	}, nil
}

func spawn(w *foretick.World, options kit.SpawnOptions) foretick.EntityID {
	c, err := kit.Spawn(w, Fighter{}, options)
	if err != nil {
		panic(err) // the content lacks the creature: the world stops, and says so
	}
	return c.ID
}

// score runs on the server, once for each kill.
func score(kill kit.Encounter) {
	w := kill.World
	if killer, ok := foretick.Get[*Fighter](w, kill.Source); ok && kill.Source != kill.Target.ID {
		killer.Kills++
	}
	if victim, ok := foretick.Get[*Fighter](w, kill.Target.ID); ok {
		victim.Returns = w.Tick().Add(w.Ticks(respawnDelay))
	}
}

// respawn is a controller of the game's own, which runs after the kit's.
func respawn(s foretick.Step, f *Fighter, _ *kit.Input) {
	if s.IsServer() && f.Dead && !s.Tick().Before(f.Returns) {
		kit.Of(s.World, s.Entity(), f).Respawn()
	}
}
