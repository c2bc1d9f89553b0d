package scripts

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

const potion = "potion"

func needItem(config *rules.Config, name string) error {
	if config.Content.Items.Named(name) == nil {
		return fmt.Errorf("the script needs an item named %q", name)
	}
	return nil
}

func stageFight(config *rules.Config, players int) error {
	config.Monsters = cmp.Or(config.Monsters, min(players/4, 16))
	return nil
}

// huddleRadius is how far from the first spawn point a huddle reaches.
const huddleRadius = 5

// stageHuddle moves every spawn point to near the first.
func stageHuddle(config *rules.Config, players int) error {
	const goldenAngle = 2.39996
	tight := *config.Level
	tight.Spawns = make([]level.Spawn, 64)
	for i := range tight.Spawns {
		out := wire.AimFromAngles(goldenAngle*float64(i), 0).Direction()
		distance := huddleRadius * math.Sqrt(float64(i)/float64(len(tight.Spawns)))
		tight.Spawns[i].Position = config.Level.Spawns[0].Position.Add(out.Scale(distance))
	}
	config.Level = &tight
	return stageFight(config, players)
}

func fight(b *lab.Bot) func() { return play(b, new(brawler).decide) }

func huddle(b *lab.Bot) func() {
	var fighter brawler
	return play(b, func(t turn) kit.Input {
		in := fighter.decide(t)
		spot := foretick.Loaded[*level.Level](t.Client.World()).Spawns[0].Position
		if back := spot.Sub(t.feet); back.Len() > huddleRadius {
			head(&in.Input, back)
		}
		return in
	})
}

// head sets the axes to go in a direction, whatever the aim.
func head(in *movement.Input, direction dmath.Vec3) {
	yaw, _ := in.Aim.Angles()
	local := dmath.Yaw(-yaw).Rotate(direction.Normalize())
	in.Forward, in.Right = wire.NewAxis(local.Z), wire.NewAxis(-local.X)
}

// brawler circles the nearest enemy and uses whatever comes to hand.
type brawler struct {
	legs  walker
	hands hands
	look  timer
	foe   foretick.EntityID
}

func (b *brawler) decide(t turn) kit.Input {
	const closeEnough, wobble = 4, 0.4
	if b.look.rings(t, 0.5, 1.5) {
		b.foe = t.nearest(func(e *client.Entity, f *rules.Fighter) bool { return !f.Dead && e.Owner != t.Client.Player() })
	}
	in := kit.Input{Input: b.legs.step(t)}
	if foe := t.view.Find(b.foe); foe != nil {
		mark := foe.Pose.Position.Add(dmath.Vec3{X: t.Rand.Range(-wobble, wobble), Y: chestHeight, Z: t.Rand.Range(-wobble, wobble)})
		in.Aim, in.Target = wire.NewAim(mark.Sub(t.eye())), foe.ID
		if mark.Dist(t.feet) < closeEnough {
			in.Forward = 0
		}
	}
	b.hands.act(t, &in)
	return in
}

// nearest returns the nearest character in view that is wanted, or zero.
func (t turn) nearest(wanted func(*client.Entity, *rules.Fighter) bool) (id foretick.EntityID) {
	best := math.Inf(1)
	for _, e := range t.view.Entities {
		f, ok := e.State.(*rules.Fighter)
		if distance := e.Pose.Position.Dist(t.feet); ok && distance < best && wanted(e, f) {
			id, best = e.ID, distance
		}
	}
	return id
}

// hands presses a button a few times a second.
type hands struct {
	press   timer
	release time.Duration
}

func (h *hands) act(t turn, in *kit.Input) {
	if !t.self.Busy() && h.press.rings(t, 0.2, 0.6) {
		h.release = t.Now + time.Duration(t.Rand.Range(0.6, 1.8)*float64(time.Second))
		choose(t, in)
	}
	in.Held = t.Now < h.release
}

func choose(t turn, in *kit.Input) {
	bag, worn, known := t.self.Items.Inventory, t.self.Items.Equipment, t.self.Abilities
	switch {
	case t.self.Mount != 0 && t.chance(0.2):
		in.Dismount = true
	case t.chance(0.08):
		in.Consume = t.content.Items.Index(potion)
	case len(bag) > 0 && t.chance(0.06):
		in.Equip = bag[t.Rand.IntN(len(bag))].ID
	case len(worn) > 0 && t.chance(0.02):
		in.Unequip = worn[t.Rand.IntN(len(worn))].ID
	case len(known) > 0:
		// The first that is ready, counting on from a random one.
		first := t.Rand.IntN(len(known))
		for i := range known {
			in.Ability = known[(first+i)%len(known)].Ability
			if t.self.Ready(t.content.Abilities.Name(in.Ability)) {
				return
			}
		}
	}
}
