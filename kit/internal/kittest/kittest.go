// Package kittest runs a scripted case twice and demands the same outcome: once
// with the server alone doing the simulating, and once played by a client at 200 ms
// that replays on every frame. Both runs cross the wrap of the tick.
package kittest

import (
	"math"
	"reflect"
	"testing"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// A case's ticks count from 0, at 30 a second. The player joins before spawnTick.
const (
	startTick = -120
	spawnTick = -45
	wrapTick  = 5
	tickZero  = foretick.Tick(math.MaxUint32 - wrapTick + 1)
)

// Case is a story about a hero, who stands at the origin facing +Z.
type Case struct {
	Content content.Definitions
	// TOML, if set, is content too.
	TOML string
	// Config gets its Content from the case. Its Level defaults to [Floor].
	Config kit.Config
	// Hero names the hero's creature. With none it knows every ability.
	Hero string
	// Others are spawned after the hero. See [Dummy].
	Others []kit.SpawnOptions
	// Ticks is the length of the case.
	Ticks int

	// Game, if set, adjusts the game before it starts.
	Game func(s *Scene, game *foretick.Game)
	// Setup runs on the server when all have spawned, 45 ticks before tick 0.
	Setup func(s *Scene)
	// Input writes the hero's input for a tick. It must not change the scene.
	Input func(s *Scene, tick int, in *kit.Input)
	// After runs on the server at the end of each tick, to check or to interfere.
	After func(s *Scene, tick int)
	// Check runs at the end of each run.
	Check func(s *Scene)
	// Surprises allows corrections and cancelled events, for a case in which the
	// server does something that the client cannot foresee.
	Surprises bool
}

// Scene is one run of a case.
type Scene struct {
	*testing.T
	World   *foretick.World
	Content *content.Content
	Lab     *lab.Lab
	// Player is the hero's. It predicts nothing unless Predicting is set.
	Player     *lab.Player
	Predicting bool

	ids       []foretick.EntityID
	states    [][]kit.State
	events    []Event[any]
	told      []Event[any]
	cancelled []Event[any]
}

// Event is something that was raised, at one of the case's ticks.
type Event[T any] struct {
	Value  T
	Entity foretick.EntityID
	Tick   int
}

// Run runs a case both ways.
func Run(t *testing.T, c Case) {
	t.Helper()
	var alone, predicted *Scene
	t.Run("server", func(t *testing.T) { alone = c.play(t, false) })
	t.Run("predicted", func(t *testing.T) { predicted = c.play(t, true) })
	if alone == nil || predicted == nil {
		return
	}
	for tick := range c.Ticks {
		for i := range alone.states[tick] {
			if d := (kit.State{}).Codec().Diff(nil, &alone.states[tick][i], &predicted.states[tick][i], wire.Server); len(d) > 0 {
				t.Fatalf("tick %d: character %d differs between the runs: %v", tick, i, d)
			}
		}
	}
	if !reflect.DeepEqual(alone.events, predicted.events) {
		t.Errorf("the events differ between the runs:\n%+v\n%+v", alone.events, predicted.events)
	}
}

func (c *Case) play(t *testing.T, predicting bool) *Scene {
	s := &Scene{T: t, Predicting: predicting}
	config := lab.Config{Seed: 1, Server: server.Config{StartTick: tickZero.Add(startTick)}}
	if predicting {
		config.Link, config.Client = lab.Link{RTT: 200 * time.Millisecond}, client.Config{ForceReplay: true}
	}
	var err error
	s.Lab, err = lab.New(c.game(s), config)
	s.Must(err)
	s.World = s.Lab.Server.World()
	s.Player, err = s.Lab.Join(lab.PlayerConfig{})
	s.Must(err)
	s.Player.Client.SetPredicting(predicting)
	s.listen()
	s.Lab.OnTick(func() { c.afterTick(s) })

	s.runTo(-1)
	before := s.Player.Client.Stats().Corrections
	s.runTo(c.Ticks - 1)
	if c.Check != nil {
		c.Check(s)
	}
	s.runTo(c.Ticks + 15) // for the client to hear the end
	if n := s.Player.Client.Stats().Corrections - before; predicting && !c.Surprises && (n > 0 || len(s.cancelled) > 0) {
		t.Errorf("the client had %d corrections, and cancelled %+v", n, s.cancelled)
	}
	if predicting {
		s.checkToldOnce(c.Ticks)
	}
	return s
}

func (c *Case) game(s *Scene) *foretick.Game {
	var err error
	s.Content, err = contentfile.LoadFS(fstest.MapFS{"case.toml": {Data: []byte("version = 1\n" + c.TOML)}}, c.Content)
	s.Must(err)
	config := c.Config
	if config.Content = s.Content; config.Level == nil {
		config.Level = Floor()
	}
	k, err := kit.New(config)
	s.Must(err)
	write := func(step foretick.Step, _ *kit.State, in *kit.Input) {
		if step.Driver() == 0 {
			return
		}
		*in = kit.Input{}
		if tick := int(step.Tick().Sub(tickZero)); c.Input != nil && tick >= 0 && tick < c.Ticks {
			c.Input(s, tick, in)
		}
	}
	script := foretick.Controller[kit.State, kit.Input]{Name: "script", Step: write}
	if s.Predicting {
		script.Gather, script.Step = write, func(foretick.Step, *kit.State, *kit.Input) {}
	}
	game := &foretick.Game{
		Name: "case", Declares: []foretick.Declaration{k.Declarations(), kit.Kinds(k, script)},
		Scenery: movement.Scenery, Start: movement.SpawnPlatforms,
	}
	if len(config.Level.Markers) > 0 {
		game.Declares, game.Start = append(game.Declares, movement.DoorKind()), kit.Start
	}
	if c.Game != nil {
		c.Game(s, game)
	}
	return game
}

func (c *Case) afterTick(s *Scene) {
	switch tick := s.Tick(); {
	case tick == spawnTick:
		c.spawn(s)
	case tick >= 0 && tick < c.Ticks:
		states := make([]kit.State, len(s.ids))
		for i, id := range s.ids {
			if found, ok := kit.Find(s.World, id); ok {
				states[i] = *found.State
			}
		}
		if s.states = append(s.states, states); c.After != nil {
			c.After(s, tick)
		}
	}
}

func (c *Case) spawn(s *Scene) {
	hero := kit.SpawnOptions{Creature: c.Hero, Owner: s.Player.Client.Player(), At: &kit.Place{}}
	for _, options := range append([]kit.SpawnOptions{hero}, c.Others...) {
		spawned, err := kit.Spawn(s.World, kit.State{}, options)
		s.Must(err)
		s.ids = append(s.ids, spawned.ID)
	}
	for i := 0; c.Hero == "" && i < s.Content.Abilities.Len(); i++ {
		s.Must(s.Hero().Grant(s.Content.Abilities.Names()[i]))
	}
	if c.Setup != nil {
		c.Setup(s)
	}
}

func (s *Scene) runTo(tick int) {
	s.Must(s.Lab.RunUntil(time.Hour, func() bool { return s.Tick() >= tick }))
}

// Must ends the run if there is an error.
func (s *Scene) Must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

// Tick returns the case's last tick run.
func (s *Scene) Tick() int { return int(s.World.Tick().Sub(tickZero)) }

// Hero returns the server's hero.
func (s *Scene) Hero() kit.Character { return s.Other(-1) }

// Other returns the server's character for one of [Case.Others].
func (s *Scene) Other(i int) kit.Character {
	c, ok := kit.Find(s.World, s.OtherID(i))
	if s.Helper(); !ok {
		s.Fatalf("character %d is gone", i)
	}
	return c
}

// OtherID returns the id of one of [Case.Others].
func (s *Scene) OtherID(i int) foretick.EntityID { return s.ids[i+1] }

// Ability returns the index of an ability.
func (s *Scene) Ability(name string) content.Index { return s.Content.Abilities.Index(name) }

// Resource fails the run unless a character has an amount of a resource.
func (s *Scene) Resource(c kit.Character, name string, want float64) {
	s.Helper()
	if got, _ := c.Resource(name); math.Abs(got-want) > 0.01 {
		s.Errorf("tick %d: character %d has %v %s, want %v", s.Tick(), c.ID, got, name, want)
	}
}

// Dummy returns a monster that stands still at a place on the floor.
func Dummy(x, z float64) kit.SpawnOptions {
	return kit.SpawnOptions{At: &kit.Place{Feet: dmath.Vec3{X: x, Z: z}}, Mindless: true}
}
