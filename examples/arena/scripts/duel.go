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

// laneWidth is the room that each pair has. The level has room for a few lanes, side by
// side around its first spawn point.
const laneWidth, lanesInLevel = 7, 4

func (d *duel) stage(config *rules.Config, players int) (err error) {
	if config.Content.Abilities.Named(d.ability) == nil {
		return fmt.Errorf("the script needs an ability named %q", d.ability)
	}
	if err := stageWalk(config, players); err != nil {
		return err
	}
	lanes, middle := max((players+1)/2, lanesInLevel), config.Level.Spawns[0].Position
	if lanes > lanesInLevel {
		middle = dmath.Vec3{}
		if config.Level, err = plain(float64(laneWidth * lanes)); err != nil {
			return fmt.Errorf("making room for %d duels: %w", lanes, err)
		}
	}
	config.Level.Spawns = nil // of a level that is the script's own by now
	for lane := range lanes {
		post := middle.Add(dmath.Vec3{X: float64(laneWidth * (float64(lane) - float64(float64(lanes-1)/2)))})
		config.Level.Spawns = append(config.Level.Spawns,
			level.Spawn{Position: post}, level.Spawn{Position: post.Add(dmath.Vec3{Z: d.distance})})
	}
	config.Welcome = d.train
	return nil
}

// plain returns flat ground around the origin, with a margin beyond a width.
func plain(width float64) (*level.Level, error) {
	const margin = 20
	x := float64(width/2) + margin
	l := &level.Level{
		Vertices:     []dmath.Vec3{{X: -x, Z: -margin}, {X: -x, Z: margin}, {X: x, Z: margin}, {X: x, Z: -margin}},
		Triangles:    [][3]uint32{{0, 1, 2}, {0, 2, 3}},
		Spawns:       []level.Spawn{{}},
		RespawnBelow: -margin,
	}
	return l, l.Compile()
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
	// frames holds, for each recent tick, the frame that its input was made on.
	frames [128]frame
}

// sighting is where a frame drew the target.
type sighting struct {
	tick foretick.Tick
	at   foretick.Time
	feet dmath.Vec3
}

// frame is where the view had each body, when the input for a tick was made.
type frame struct {
	tick    foretick.Tick
	pressed bool
	feet    map[foretick.EntityID]dmath.Vec3
	// shot is the serial of the shot that the press fired at once, if it did.
	shot uint32
}

// remember keeps a view for a tick. Its input is that of the first frame with a press, or
// else of the last.
func (s *shooter) remember(view *client.View, tick foretick.Tick, pressed bool) {
	f := &s.frames[int(tick)%len(s.frames)]
	if f.tick == tick && f.pressed {
		return
	}
	if f.feet == nil {
		f.feet = map[foretick.EntityID]dmath.Vec3{}
	}
	f.tick, f.pressed, f.shot = tick, pressed, 0
	clear(f.feet)
	for _, e := range view.Entities {
		f.feet[e.ID] = e.Pose.Position
	}
}

// noteShot notes a verdict that the client has predicted for a tick.
func (s *shooter) noteShot(serial uint32, tick foretick.Tick) {
	if f := &s.frames[int(tick)%len(s.frames)]; f.tick == tick && f.pressed {
		f.shot = serial
	}
}

// aimedOn returns the tick whose input aimed a shot. That is the one on which the server
// judged it, unless its press came late.
func (s *shooter) aimedOn(serial uint32, judged foretick.Tick) foretick.Tick {
	for _, f := range &s.frames {
		if f.shot != 0 && f.shot == serial && f.tick.Before(judged) {
			return f.tick
		}
	}
	return judged
}

// drew returns where a body was on the screen as a tick's input was made. One frame makes
// the inputs of several ticks if frames are slow.
func (s *shooter) drew(body foretick.EntityID, tick foretick.Tick) (feet dmath.Vec3, ok bool) {
	for range s.frames {
		if f := &s.frames[int(tick)%len(s.frames)]; f.tick == tick {
			feet, ok = f.feet[body]
			break
		}
		tick = tick.Add(-1)
	}
	return feet, ok
}

func (s *shooter) decide(t turn) (in kit.Input) {
	rival := t.Client.Player() + 1
	target := t.view.Find(t.nearest(func(e *client.Entity, _ *rules.Fighter) bool { return e.Driver == rival }))
	ability := t.content.Abilities.Named(s.ability)
	if target == nil || ability == nil {
		return in
	}
	now := sighting{tick: t.Client.World().Tick().Add(1), at: t.view.Time, feet: target.Pose.Position}
	in.Aim, in.Target, in.Held = s.aim(t, ability, now), target.ID, true
	pressed := t.self.Ready(s.ability)
	if pressed {
		in.Ability = t.content.Abilities.Index(s.ability)
	}
	s.remember(t.view, now.tick, pressed)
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
