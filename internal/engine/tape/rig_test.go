package tape_test

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

const ms = time.Millisecond

type (
	walker = testgame.Walker
	rig    = labtest.Rig
)

func spectate(r rig, script lab.Script) *lab.Player {
	return r.AddWith(lab.PlayerConfig{Client: &client.Config{Spectate: true}, Script: script})
}

// circle is a script that never stands still, and stays near where it began.
func circle(b *lab.Bot) func() {
	return func() {
		turn := 2*b.Now.Seconds() + float64(b.Index)
		testgame.Steer(b.Client, testgame.Input{X: wire.NewAxis(math.Cos(turn)), Z: wire.NewAxis(math.Sin(turn))})
	}
}

// tap has a player that stands still tap once.
func tap(p *lab.Player) { labtest.Steer(p, testgame.Input{Tap: true}) }

// history is where the server had each walker on each tick.
type history map[foretick.Tick]map[foretick.EntityID]dmath.Vec3

func keepHistory(r rig) history {
	h := history{}
	r.OnTick(func() {
		places := map[foretick.EntityID]dmath.Vec3{}
		for id, w := range foretick.All[*walker](r.World()) {
			places[id] = w.Position
		}
		h[r.World().Tick()] = places
	})
	return h
}

// worstError returns how far from the truth a view has any walker.
func (h history) worstError(v *client.View) (worst float64) {
	for _, e := range v.Entities {
		at := v.Time
		if e.Policy == foretick.Full {
			at = v.Predicted
		}
		from, ok := h[at.Tick][e.ID]
		if to, next := h[at.Tick.Add(1)][e.ID]; ok && next {
			worst = max(worst, e.Pose.Position.Dist(from.Lerp(to, at.Since(at.Tick))))
		}
	}
	return worst
}

// place spawns an entity of a kind of part.
func place(r rig, kind string, part labtest.Part) foretick.EntityID {
	return foretick.Spawn(r.World(), part, foretick.SpawnOptions{Kind: kind})
}
