// Package scripts holds the ways in which the vale's bots play.
package scripts

import (
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// turn is what a bot has to go on in one frame.
type turn struct {
	*lab.Bot
	view  *client.View
	level *level.Level
	// hero and self are the bot's character as drawn, and feet where that is.
	hero *rules.Hero
	self kit.Character
	feet dmath.Vec3
}

// play returns a bot's frame, which sets the input that decide returns.
func play(b *lab.Bot, decide func(t turn) kit.Input) (frame func()) {
	return func() {
		w, view := b.Client.World(), b.Client.View()
		for _, e := range view.Entities {
			if hero, ok := e.State.(*rules.Hero); ok && e.Driver == b.Client.Player() {
				t := turn{b, view, foretick.Loaded[*level.Level](w), hero, kit.Of(w, e.ID, hero), e.Pose.Position}
				must(client.SetInput(b.Client, decide(t)))
			}
		}
	}
}

// must stops a run on an error that only a mistake in a script can give.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// send ignores a failure, which means that the link is down or busy. The bot tries again later.
func send[T any](t turn, message T) { _ = client.Send(t.Client, message) }

// after returns a time that lies some seconds ahead.
func (t turn) after(least, most float64) time.Duration {
	return t.Now + time.Duration(t.Rand.Range(least, most)*float64(time.Second))
}

// toward faces a point, and runs at it while it is further away than some metres.
func (t turn) toward(point dmath.Vec3, near float64) (in kit.Input) {
	way := point.Sub(t.feet)
	in.Aim = wire.AimFromAngles(dmath.Atan2(way.X, way.Z), 0)
	if way.Y = 0; way.Len() > near {
		in.Forward = math.MaxInt8
	}
	return in
}

// nearest returns the nearest entity in view that a test accepts, or nil.
func (t turn) nearest(accept func(*client.Entity) bool) (best *client.Entity) {
	for _, e := range t.view.Entities {
		if e.ID != t.self.ID && accept(e) && (best == nil || e.Pose.Position.Dist(t.feet) < best.Pose.Position.Dist(t.feet)) {
			best = e
		}
	}
	return best
}

func (t turn) nearestPile() *client.Entity {
	return t.nearest(func(e *client.Entity) bool { return e.Kind == "loot" })
}

// joinParty puts the bot with its neighbours by index.
func (t turn) joinParty() { send(t, rules.Say{Text: fmt.Sprint("/party bots ", t.Index/partySize)}) }

// portals returns the regions that lead to other worlds.
func (t turn) portals() (portals []*level.Region) {
	for i := range t.level.Regions {
		if _, ok := t.level.Regions[i].Properties.Text("world"); ok {
			portals = append(portals, &t.level.Regions[i])
		}
	}
	return portals
}
