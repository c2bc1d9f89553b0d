package rules

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

const (
	turnSpeed = 2 * math.Pi
	// groundTime is the mean time between a landing and the next jump, which makes
	// one jump in five seconds.
	groundTime = 5 - 2.0*jumpSpeed/gravity
)

// bot runs in legs of half a second to two seconds, and stands for a fifth of them.
type bot struct {
	*lab.Bot
	runner  foretick.EntityID
	decided foretick.Tick

	legEnds          foretick.Tick
	heading, forward float64
}

// Roam is the script of the crowd's players.
func Roam(b *lab.Bot) func() { return (&bot{Bot: b}).frame }

// frame decides once for each tick, whatever the frame rate.
func (b *bot) frame() {
	w := b.Client.World()
	if w.Tick() == b.decided {
		return
	}
	b.decided = w.Tick()
	r, ok := foretick.Get[*Runner](w, b.runner)
	if !ok {
		b.findRunner(w)
		return
	}
	if err := client.SetInput(b.Client, b.decide(w, r)); err != nil {
		panic(err) // Input is declared by New
	}
}

func (b *bot) findRunner(w *foretick.World) {
	for id := range foretick.All[*Runner](w) {
		if w.OwnerOf(id) == b.Client.Player() {
			b.runner, b.legEnds = id, w.Tick()
		}
	}
}

func (b *bot) decide(w *foretick.World, r *Runner) Input {
	if !w.Tick().Before(b.legEnds) {
		b.legEnds = w.Tick().Add(w.Ticks(time.Duration(500+b.Rand.IntN(1500)) * time.Millisecond))
		b.heading, b.forward = b.Rand.Range(-math.Pi, math.Pi), 1
		if b.Rand.IntN(5) == 0 {
			b.forward = 0
		}
	}
	side := foretick.Loaded[*field](w).side
	outward := func(at, towards float64) bool { return at <= 0 && towards < 0 || at >= side && towards > 0 }
	if outward(r.Position.X, dmath.Sin(b.heading)) {
		b.heading = -b.heading
	}
	if outward(r.Position.Z, dmath.Cos(b.heading)) {
		b.heading = math.Pi - b.heading
	}
	turn := dmath.Clamp(dmath.WrapAngle(b.heading-r.Yaw), -turnSpeed*w.Dt(), turnSpeed*w.Dt())
	return Input{
		Forward: wire.NewAxis(b.forward),
		Aim:     wire.AimFromAngles(r.Yaw+turn, 0),
		Jump:    r.Position.Y == 0 && b.Rand.Float64() < w.Dt()/groundTime,
	}
}
