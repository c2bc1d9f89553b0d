package scripts

import (
	"errors"
	"math"
	"time"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// stageWalk takes out all that could act on a walker.
func stageWalk(config *rules.Config, _ int) error {
	quiet := *config.Level
	quiet.Regions = nil
	config.Level, config.Monsters = &quiet, 0
	return nil
}

func walk(b *lab.Bot) func() {
	var w walker
	return play(b, func(t turn) kit.Input { return kit.Input{Input: w.step(t)} })
}

// timer goes off at random intervals. The zero value goes off at once.
type timer struct{ due time.Duration }

// rings reports whether the timer is due, and if so sets it for some seconds later.
func (m *timer) rings(t turn, least, most float64) bool {
	if t.Now < m.due {
		return false
	}
	m.due = t.Now + time.Duration(t.Rand.Range(least, most)*float64(time.Second))
	return true
}

// walker crosses the level in legs. It avoids nothing, so that it meets every
// wall, slope and edge.
type walker struct {
	leg, jump timer
	heading   float64
	gait      movement.Input
}

func (w *walker) step(t turn) movement.Input {
	if w.leg.rings(t, 0.5, 4) {
		w.heading = t.Rand.Range(-math.Pi, math.Pi)
		w.gait = movement.Input{
			Forward: wire.NewAxis(1),
			Right:   wire.NewAxis(float64(t.Rand.IntN(3) - 1)),
			Sprint:  t.chance(0.4),
			Crouch:  t.chance(0.15),
		}
	}
	// The aim circles the heading, like a hand on a mouse, and so is never still.
	const sway, rate = 0.3, 2.5
	phase := float64(t.Now.Seconds()*rate) + float64(t.Index)
	in := w.gait
	in.Aim = wire.AimFromAngles(w.heading+float64(sway*dmath.Sin(phase)), sway*dmath.Cos(phase))
	in.Jump = w.jump.rings(t, 0.5, 5)
	return in
}

// stageSolo makes the bots allies, whose shots pass through each other, and gives
// them potions for a long run.
func stageSolo(config *rules.Config, players int) error {
	config.Welcome = func(c kit.Character) error {
		const potions = 50
		c.Team = 1
		_, err := c.Give(potion, potions)
		return err
	}
	return errors.Join(stageWalk(config, players), needItem(config, potion))
}

// solo uses all that a client can predict, which is everything but the pet.
func solo(b *lab.Bot) func() {
	var w walker
	var h hands
	return play(b, func(t turn) kit.Input {
		in := kit.Input{Input: w.step(t)}
		h.act(t, &in)
		if ability := t.content.Abilities.At(in.Ability); ability != nil && ability.Pet != nil {
			in.Ability = 0
		}
		return in
	})
}
