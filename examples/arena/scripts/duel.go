package scripts

import (
	"errors"
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// weapon is an ability, and the distance from which it is used.
type weapon struct {
	ability  string
	distance float64
}

// duel pairs players off: each with an odd id shoots at the next, who strafes.
type duel struct {
	weapon
	// shooters holds the bots by index, for the lab to ask what they drew.
	shooters map[int]*shooter
}

func newDuel(name, summary string, w weapon) Script {
	d := &duel{w, map[int]*shooter{}}
	return Script{name, summary, d.stage, d.play, func(l *lab.Lab) error {
		return errors.Join(measure(l), measureRewind(l, d.shooters))
	}}
}

// laneWidth is the room that each pair has, side by side around the level's first
// spawn point. Pairs beyond the number of lanes share them.
const laneWidth, lanes = 7, 4

func (d *duel) stage(config *rules.Config, players int) error {
	if config.Content.Abilities.Named(d.ability) == nil {
		return fmt.Errorf("the script needs an ability named %q", d.ability)
	}
	if err := stageWalk(config, players); err != nil {
		return err
	}
	middle := config.Level.Spawns[0].Position
	config.Level.Spawns = nil // of the copy that stageWalk made
	for lane := range lanes {
		post := middle.Add(dmath.Vec3{X: float64(laneWidth * (float64(lane) - (lanes-1)/2.0))})
		config.Level.Spawns = append(config.Level.Spawns,
			level.Spawn{Position: post}, level.Spawn{Position: post.Add(dmath.Vec3{Z: d.distance})})
	}
	config.Welcome = d.train
	return nil
}

// train makes a character run at 6 m/s, fire often, and neither tire nor die.
func (d *duel) train(c kit.Character) error {
	const plenty = content.MaxNumber
	faults := []error{c.Grant(d.ability), c.SetBase(content.RunSpeed, 150), c.SetBase(content.CooldownReduction, 175)}
	for _, resource := range []string{content.Health, content.Mana, content.Stamina} {
		faults = append(faults, c.SetBase(resource, plenty), c.ChangeResource(resource, plenty))
	}
	return errors.Join(faults...)
}

func (d *duel) play(b *lab.Bot) func() {
	s, target := &shooter{weapon: d.weapon}, new(strafer)
	d.shooters[b.Index] = s
	return play(b, func(t turn) kit.Input {
		if t.Client.Player()%2 == 0 {
			return target.decide(t)
		}
		return s.decide(t)
	})
}

// strafer runs from side to side of where it started, and turns at random.
type strafer struct {
	started      bool
	middle, goal float64
}

func (s *strafer) decide(t turn) (in kit.Input) {
	if !s.started {
		s.started, s.middle, s.goal = true, t.feet.X, 1
	}
	if side := math.Copysign(1, s.goal); side*(t.feet.X-s.middle) >= side*s.goal {
		s.goal = -side * t.Rand.Range(1, 3)
	}
	in.Aim = wire.AimFromAngles(math.Pi, 0) // towards the shooter, so +X is on the right
	in.Right = wire.NewAxis(math.Copysign(1, s.goal))
	return in
}

// shooter stands still and fires whenever it can.
type shooter struct {
	weapon
	last sighting
	// sightings holds, for each recent tick, the frame that its input was made on.
	sightings [128]sighting
}

// sighting is where a frame drew the target.
type sighting struct {
	tick    foretick.Tick
	at      foretick.Time
	target  foretick.EntityID
	feet    dmath.Vec3
	pressed bool
}

func (s *shooter) sightingFor(tick foretick.Tick) *sighting {
	return &s.sightings[int(tick)%len(s.sightings)]
}

func (s *shooter) decide(t turn) (in kit.Input) {
	rival := t.Client.Player() + 1
	target := t.view.Find(t.nearest(func(e *client.Entity, _ *rules.Fighter) bool { return e.Driver == rival }))
	ability := t.content.Abilities.Named(s.ability)
	if target == nil || ability == nil {
		return in
	}
	now := sighting{tick: t.Client.World().Tick().Add(1), at: t.view.Time, target: target.ID, feet: target.Pose.Position}
	in.Aim, in.Target, in.Held = s.aim(t, ability, now), target.ID, true
	if now.pressed = t.self.Ready(s.ability); now.pressed {
		in.Ability = t.content.Abilities.Index(s.ability)
	}
	// A tick's input is that of the first frame with a press, or else of the last.
	if kept := s.sightingFor(now.tick); kept.tick != now.tick || !kept.pressed {
		*kept = now
	}
	s.last = now
	return in
}

// aim picks a random point within twice the radius at which a shot would touch.
// It leads the target by the time that a projectile takes to get there.
func (s *shooter) aim(t turn, ability *content.Ability, now sighting) wire.Aim {
	path := now.feet.Add(dmath.Vec3{Y: chestHeight}).Sub(t.eye())
	if ticks := now.at.Since(now.tick) - s.last.at.Since(now.tick); ability.Speed > 0 && ticks > 0 {
		velocity := now.feet.Sub(s.last.feet).Scale(1 / (ticks * t.Client.World().Dt()))
		path = path.Add(velocity.Scale(path.Len() / ability.Speed))
	}
	radius := float64(2*(bodyRadius+ability.Shape.Radius)) + ability.Shape.Size.X
	across := t.Rand.Range(-1, 1)
	up := t.Rand.Range(-1, 1) * math.Sqrt(1-float64(across*across))
	side := path.Cross(dmath.Vec3{Y: 1}).Normalize()
	return wire.NewAim(path.Add(side.Scale(across * radius)).Add(dmath.Vec3{Y: float64(up * 2 * bodyRadius)}))
}
