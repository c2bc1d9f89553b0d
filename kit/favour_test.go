package kit_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// rifleRange is a game in which each player stands at the origin and fires on every tick, with
// a wall a metre behind it. With a lie, a client claims to be that far from where it is.
func rifleRange(t *testing.T, favour bool, lie dmath.Vec3, recoil ...content.Action) *foretick.Game {
	s := wilds{TB: t}
	c, err := content.Compile(content.Definitions{
		Buffs:     []content.Buff{{Name: "mire", Duration: time.Second, Bonuses: bonusOf(content.RunSpeed, -80)}},
		Abilities: []content.Ability{{Name: "rifle", Spawn: content.Eye, Reach: 20, On: content.Triggers{PreSpawn: recoil}}},
		Creatures: []content.Creature{{Name: "gunner", Abilities: []content.Known{{Ability: "rifle"}}}},
	})
	s.must(err)
	k, err := kit.New(kit.Config{Content: c, Level: kittest.Floor(-1), FavourShooter: favour})
	s.must(err)
	shift := func(order int, by dmath.Vec3) foretick.Controller[kit.State, kit.Input] {
		return foretick.Controller[kit.State, kit.Input]{Order: order, Gather: func(_ foretick.Step, state *kit.State, _ *kit.Input) {
			state.Motion.Position = state.Motion.Position.Add(by)
		}}
	}
	return &foretick.Game{
		Name: "range",
		Declares: []foretick.Declaration{
			k.Declarations(), kit.Kinds(k, shift(kit.MovementOrder-1, lie), shift(kit.MovementOrder+1, lie.Scale(-1))),
		},
		Scenery: movement.Scenery,
		Join: func(w *foretick.World, p foretick.Player) {
			_, err := kit.Spawn(w, kit.State{}, kit.SpawnOptions{Creature: "gunner", Owner: p.ID, At: &kit.Place{}})
			s.must(err)
		},
	}
}

// firing is one shot on the range.
type firing struct {
	// after counts the ticks since the disturbance.
	after foretick.Ticks
	// body is where the server had the shooter's feet. Predicted and fired are where the shot
	// had them on the client and on the server.
	body, predicted, fired dmath.Vec3
}

// fireThrough disturbs a shooter once, and returns its shots from a little before until a second after.
func fireThrough(t *testing.T, favour bool, lie dmath.Vec3, right wire.Axis, disturb func(kit.Character), recoil ...content.Action) (shots []firing) {
	s, measures := wilds{TB: t}, movement.DefaultConfig()
	down := dmath.Vec3{Y: measures.AimDrop - measures.Height}
	l, err := lab.New(rifleRange(t, favour, dmath.Vec3{}, recoil...), lab.Config{Seed: 1, Link: lab.Link{RTT: 200 * time.Millisecond}})
	s.must(err)
	var file bytes.Buffer
	s.must(l.Server.Record(&file, ""))
	p, err := l.Join(lab.PlayerConfig{Game: rifleRange(t, false, lie, recoil...), Script: func(b *lab.Bot) func() {
		return func() {
			s.must(client.SetInput(b.Client, kit.Input{Input: movement.Input{Right: right}, Ability: 1}))
		}
	}})
	s.must(err)
	predicted := map[foretick.Tick]dmath.Vec3{}
	s.must(client.On(p.Client, func(e client.Event[kit.Shot]) {
		if _, heard := predicted[e.Tick]; !heard {
			predicted[e.Tick] = e.Value.From.Add(down)
		}
	}))
	s.must(l.WarmUp())

	w := l.Server.World()
	when := w.Tick().Add(10)
	s.must(server.On(l.Server, func(e server.Event[kit.Shot]) {
		c, _ := kit.Find(w, e.Entity)
		shots = append(shots, firing{e.Tick.Sub(when), c.Motion.Position, predicted[e.Tick], e.Value.From.Add(down)})
		if e.Tick == when {
			disturb(c)
		}
	}))
	s.must(l.RunUntil(time.Minute, func() bool { return w.Tick() == when.Add(30) }))
	expect(t, "shots", len(shots), 40)

	s.must(l.Server.Close(""))
	playback, err := server.NewPlayback(rifleRange(t, false, dmath.Vec3{}, recoil...), bytes.NewReader(file.Bytes()), server.Config{})
	s.must(err)
	s.must(playback.Advance(playback.Last()))
	return shots
}

// shotRounding is the most by which an event misplaces a shot.
const shotRounding = 0.05

func knockSideways(c kit.Character) { c.Push(dmath.Vec3{X: 4, Y: 3}) }

func TestAFavouredShooterFiresFromWhereItSawItself(t *testing.T) {
	for name, disturb := range map[string]func(kit.Character){
		"pushed": knockSideways,
		"slowed": func(c kit.Character) { wilds{TB: t}.must(c.ApplyBuff("mire", 0)) },
	} {
		for _, favour := range []bool{false, true} {
			worst := 0.0
			for _, shot := range fireThrough(t, favour, dmath.Vec3{}, 127, disturb) {
				worst = max(worst, shot.fired.Dist(shot.predicted))
			}
			if favour && worst > shotRounding || !favour && worst < 0.5 {
				t.Errorf("%s, favoured %v: a shot came from %.2f m beside where its client had it", name, favour, worst)
			}
		}
	}
}

func TestAClientThatLiesAboutItsPlaceIsHeldToTheBound(t *testing.T) {
	const history = 17
	gained := 0.0
	for _, shot := range fireThrough(t, true, dmath.Vec3{Z: 8}, 0, knockSideways) {
		// It would have stayed at the origin.
		gain, bound := shot.fired.Dist(shot.body), shot.body.Len()
		if shot.after <= 0 || shot.after > history {
			bound = 0
		}
		if math.Abs(shot.predicted.Z-8) > shotRounding || gain > bound+shotRounding {
			t.Errorf("%+v: it gained %.2f m, and was displaced by %.2f m", shot, gain, bound)
		}
		gained = max(gained, gain)
	}
	if gained < 0.5 {
		t.Errorf("no claim was believed by more than %.2f m", gained)
	}
}

// A client foresees a push by its own ability, so that is no excuse.
func TestALiarGainsNothingByPushingItself(t *testing.T) {
	lunge := content.Action{Do: content.Push, To: content.Caster, Amount: 2}
	for _, shot := range fireThrough(t, true, dmath.Vec3{X: 8}, 0, func(kit.Character) {}, lunge) {
		if shot.body.Z <= 0 || math.Abs(shot.predicted.X-8) > shotRounding || math.Abs(shot.fired.X) > shotRounding {
			t.Fatalf("%+v: want it pushed along Z, and its claim along X ignored", shot)
		}
	}
}

func TestNoClaimLeadsThroughAWall(t *testing.T) {
	for _, shot := range fireThrough(t, true, dmath.Vec3{Z: -20}, 0, func(c kit.Character) { c.Push(dmath.Vec3{X: 10, Y: 3}) }) {
		if shot.predicted.Z < -1 || shot.fired.Z < -1 {
			t.Errorf("%+v: the shot came from behind the wall", shot)
		}
	}
}
