// Package scripts is what kickoff's bots do, and what its lab counts.
package scripts

import (
	"errors"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/kickoff/rules"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/physics"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// Chase plays as a person does: from what is on the screen, changing keys every 80 to 200 ms.
func Chase(b *lab.Bot) func() {
	var next time.Duration
	var keys rules.Input
	return func() {
		keys.Jump = false
		if b.Now >= next {
			next = b.Now + time.Duration(b.Rand.Range(80, 200)*float64(time.Millisecond))
			keys = change(keys, decide(b.Client.View(), b.Client.Player()), &b.Rand)
		}
		if err := client.SetInput(b.Client, keys); err != nil {
			panic(err)
		}
	}
}

// change returns the wanted keys, or if they are held already, the same with the throttle let go
// in a turn, or else with a tap of the steering.
func change(held, wanted rules.Input, r *dmath.Rand) rules.Input {
	switch {
	case wanted != held:
	case held.Steer != 0:
		wanted.Throttle = 0
	default:
		wanted.Steer = wire.Axis(math.Copysign(127, r.Range(-1, 1)))
	}
	return wanted
}

func decide(view *client.View, player foretick.PlayerID) rules.Input {
	var own *rules.Car
	var ball *rules.Ball
	for _, e := range view.Entities {
		switch state := e.State.(type) {
		case *rules.Ball:
			ball = state
		case *rules.Car:
			if e.Owner == player {
				own = state
			}
		}
	}
	if own == nil || ball == nil {
		return rules.Input{}
	}
	return rules.Chase(own, ball.Position, view.Predicted.Tick)
}

// Idle leaves everything at rest.
func Idle(*lab.Bot) func() { return func() {} }

// Alone has the first bot chase the ball through the crates, and any others stand by.
func Alone(b *lab.Bot) func() {
	if b.Index > 0 {
		return Idle(b)
	}
	return Chase(b)
}

// Measure counts awake_bodies, which is a mean over the ticks, escaped, ball_hits and goals.
func Measure(l *lab.Lab) error {
	l.Watch(func(_ *lab.Player, e *client.Entity) bool { return e.Kind == "ball" })
	w, escaped := l.Server.World(), map[foretick.EntityID]bool{}
	var ticks, mean float64
	l.OnTick(func() {
		if l.Now() <= lab.WarmUpTime {
			ticks, mean = 0, 0
		} else {
			ticks++
			change := (float64(physics.StatsOf(w).Awake) - mean) / ticks
			mean += change
			l.Add("awake_bodies", change)
		}
		for id, o := range foretick.All[physics.Object](w) {
			if _, isNet := o.(*rules.Net); !isNet && !rules.OnPitch(o.RigidBody().Position) {
				escaped[id] = true
			}
		}
		l.Max("escaped", float64(len(escaped)))
	})
	l.Add("ball_hits", 0)
	l.Add("goals", 0)
	return errors.Join(
		server.On(l.Server, func(e server.Event[physics.Impact]) {
			if _, byCar := foretick.Get[*rules.Car](w, e.Value.Other); byCar {
				l.Add("ball_hits", 1)
			}
		}),
		server.On(l.Server, func(server.Event[rules.Scored]) { l.Add("goals", 1) }),
	)
}
