// Package scripts holds the ways in which the arena's bots play, and what the lab
// counts while they do.
//
// Bots decide with package dmath and their own generators, so a run gives the same
// state hash on every CPU.
package scripts

import (
	"errors"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/lab"
)

// Script is one way to play.
type Script struct {
	Name, Summary string
	// Stage adjusts the server's game to suit a number of bots.
	Stage func(config *rules.Config, players int) error
	Play  lab.Script
	// Measure adds the arena's figures to a lab whose players have joined.
	Measure func(l *lab.Lab) error
}

// All returns every script, the default first.
func All() []Script {
	return []Script{
		{"walk", "run, jump, crouch and sprint, undisturbed", stageWalk, walk, measure},
		newDuel("duel", "an instant ray at strafing targets", weapon{"ray", 8}),
		newDuel("duel-projectile", "the same with darts", weapon{"poison", 8}),
		newDuel("duel-beam", "the same with a beam", weapon{"beam", 8}),
		newDuel("duel-melee", "the same with a sword", weapon{"sweep", 2.2}),
		{"fight", "the whole kit, against each other and monsters", stageFight, fight, measure},
		{"huddle", "fight, with everybody in one spot", stageHuddle, huddle, measure},
		{"solo", "cast, buff, drink, mount and sprint alone", stageSolo, solo, measure},
		{"chase", "walk off, and wait for a monster to find the way", stageChase, roam, countChases},
		{"peek", "walk in two teams, with sight culling on", stagePeek, walk, judgeSight},
	}
}

// Named returns the script with a name.
func Named(name string) (Script, bool) {
	for _, s := range All() {
		if s.Name == name {
			return s, true
		}
	}
	return Script{}, false
}

func measure(l *lab.Lab) error { return errors.Join(inspectMovement(l), countShots(l)) }

// turn is what a bot has to go on in one frame.
type turn struct {
	*lab.Bot
	view    *client.View
	content *content.Content
	// self is the bot's character as drawn, and feet where that is.
	self kit.Character
	feet dmath.Vec3
}

// play returns a bot's frame, which sets the input that decide returns.
func play(b *lab.Bot, decide func(t turn) kit.Input) (frame func()) {
	return func() {
		w, view := b.Client.World(), b.Client.View()
		own := rules.Own(b.Client, view)
		if own == nil {
			return
		}
		self := kit.Of(w, own.ID, own.State.(*rules.Fighter))
		input := decide(turn{b, view, kit.ContentOf(w), self, own.Pose.Position})
		if err := client.SetInput(b.Client, input); err != nil {
			panic(err) // the arena's characters take a kit.Input
		}
	}
}

func (t turn) chance(p float64) bool { return t.Rand.Float64() < p }

// eye returns where the bot's aim starts while it stands.
func (t turn) eye() dmath.Vec3 { return t.feet.Add(dmath.Vec3{Y: eyeHeight}) }

// The measures of a standing character, as in movement.DefaultConfig.
const (
	bodyRadius  = 0.3
	chestHeight = 0.8
	eyeHeight   = 1.45
)
