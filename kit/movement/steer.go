package movement

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
	"github.com/foretick/foretick/wire"
)

// Goal is what a steered character is doing.
type Goal uint8

const (
	// Idle stands still.
	Idle Goal = iota
	// Wander strolls between random points within Range of Home, with rests.
	Wander
	// Follow keeps within Range of Target. It walks, runs or sprints by how far
	// behind it is.
	Follow
	// Chase runs until it is within Range of Target.
	Chase
	// Go runs until it is within Range of Point.
	Go
)

const (
	// A follower runs once it is runGap out of range, and sprints at sprintGap.
	runGap, sprintGap = 1, 8
	// A wanderer has arrived when it is this near to its destination.
	arrivalRange = 0.5
	// A wanderer gives up on a destination after patience, and rests up to maxRest.
	patience, maxRest = 10 * time.Second, 3 * time.Second
	// A character that covers less than stuckDistance in stuckTime is stuck, and
	// goes a random way for the same time.
	stuckDistance, stuckTime = 0.15, 500 * time.Millisecond
	// A character that skirts an obstacle keeps skirtRange from walls, until it
	// sees sightRange towards its destination.
	skirtRange, sightRange = 1, 6
	// turns is the number of headings that it tries.
	turns = 16
	// maxDrop is the furthest that the ground ahead may lie below the feet.
	maxDrop = 1
)

// Steering is the mind of a character that the server drives. Keep it in the
// character's state: none of it is sent, and a recording replays it. The
// exported fields may be changed at any time.
//
// Steering feels its way and plans no path, so it will not solve a maze.
//
//foretick:gen
type Steering struct {
	Goal   Goal              `foretick:"server"`
	Target foretick.EntityID `foretick:"server"`
	Home   dmath.Vec3        `foretick:"server"`
	Range  float64           `foretick:"server"`
	Point  dmath.Vec3        `foretick:"server,added"`

	memory memory `foretick:"server"`
}

type memory struct {
	// random is not the entity's own generator, whose draws clients predict.
	random dmath.Rand

	destination   dmath.Vec3 // of a wanderer
	inRange       bool       // of its home, on the last tick
	strollFor     foretick.Ticks
	restFor       foretick.Ticks
	side          int8 // to which it skirts an obstacle: 1, -1, or 0 for none
	mark          dmath.Vec3
	sinceMark     foretick.Ticks
	escapeHeading float64
	escapeFor     foretick.Ticks
}

// course is where a steered character wants to go in this tick.
type course struct {
	offset dmath.Vec3 // from its feet
	speed  float64    // 0 if it only looks there
}

// Steer returns the input that takes a character towards its goal, round walls
// and clear of ledges. Call it from [foretick.Controller.Gather].
func (m *Mover) Steer(s foretick.Step, st *State, steering *Steering) Input {
	w, mind := s.World, &steering.memory
	r, ok := rideOn(w, st.Platform)
	if !ok {
		return Input{}
	}
	mind.seed(s)
	feet, heading := r.now.toWorld(st.Position), st.Yaw+r.now.yaw
	c := m.plot(w, steering, feet)
	if c.offset != (dmath.Vec3{}) {
		heading = headingOf(c.offset)
	}
	if c.speed == 0 || !st.Grounded {
		mind.sinceMark, mind.escapeFor, mind.side = 0, 0, 0
		return Input{Aim: wire.AimFromAngles(heading, 0)}
	}
	f := m.feeler(w, feet, m.Height(st), c.speed)
	heading, ok = mind.skirt(&f, mind.unstick(w, st.Position, heading), c.offset.Len())
	in := Input{Aim: wire.AimFromAngles(heading, 0)}
	if ok {
		in.Forward, in.Sprint = wire.NewAxis(c.speed/m.config.RunSpeed), c.speed > m.config.RunSpeed
	}
	return in
}

// Head returns the input that takes a character straight at a point, as along a path
// that has been planned. The speed is at most its running speed, before any scale. It
// steps aside for a moment when it is stuck.
func (m *Mover) Head(s foretick.Step, st *State, steering *Steering, point dmath.Vec3, speed float64) Input {
	w, mind := s.World, &steering.memory
	mind.seed(s)
	feet, _ := st.Feet(w)
	offset := horizontal(point.Sub(feet))
	straight := headingOf(offset)
	heading := mind.unstick(w, st.Position, straight)
	if heading == straight {
		speed = min(speed, offset.Len()/w.Dt())
	} else if f := m.feeler(w, feet, m.Height(st), speed); !f.open(heading, f.stride) {
		heading, mind.escapeFor = straight, 0
	}
	return Input{Aim: wire.AimFromAngles(heading, 0), Forward: wire.NewAxis(speed / m.config.RunSpeed)}
}

func (mind *memory) seed(s foretick.Step) {
	if mind.random == (dmath.Rand{}) {
		copied := *s.Rand()
		mind.random = dmath.NewRand(copied.Uint64())
	}
}

func (m *Mover) plot(w *foretick.World, steering *Steering, feet dmath.Vec3) course {
	if steering.Goal == Wander {
		return m.stroll(w, steering, feet)
	}
	target, ok := w.PoseOf(steering.Target)
	if steering.Goal == Go {
		target.Position, ok = steering.Point, steering.Point.IsFinite()
	}
	if !ok || steering.Goal == Idle {
		return course{}
	}
	c := course{offset: horizontal(target.Position.Sub(feet))}
	switch gap := c.offset.Len() - steering.Range; {
	case gap <= 0:
	case steering.Goal == Follow && gap < runGap:
		c.speed = m.config.WalkSpeed
	case steering.Goal == Follow && gap > sprintGap:
		c.speed = m.config.SprintSpeed
	default:
		c.speed = m.config.RunSpeed
	}
	return c
}

func (m *Mover) stroll(w *foretick.World, steering *Steering, feet dmath.Vec3) course {
	mind := &steering.memory
	arrived := horizontal(mind.destination.Sub(feet)).Len() < arrivalRange
	// A detour that leaves the range has failed, unless it began outside.
	inRange := horizontal(steering.Home.Sub(feet)).Len() <= steering.Range
	strayed := mind.side != 0 && mind.inRange && !inRange
	mind.inRange = inRange
	if mind.strollFor <= 0 || arrived || strayed {
		distance := steering.Range * math.Sqrt(mind.random.Float64()) // even over the disc
		mind.destination = steering.Home.Add(along(mind.random.Range(-math.Pi, math.Pi)).Scale(distance))
		mind.strollFor = w.Ticks(patience)
		mind.restFor = 1 + foretick.Ticks(mind.random.IntN(int(w.Ticks(maxRest))))
	}
	if mind.restFor > 0 {
		mind.restFor--
		return course{}
	}
	mind.strollFor--
	return course{offset: horizontal(mind.destination.Sub(feet)), speed: m.config.WalkSpeed}
}

// unstick returns the heading, or a random one for a while after the character
// has got nowhere. That covers what the feeler misses, such as a knee-high wall.
func (mind *memory) unstick(w *foretick.World, position dmath.Vec3, heading float64) float64 {
	period := w.Ticks(stuckTime)
	if mind.sinceMark >= period {
		if position.Dist(mind.mark) < stuckDistance {
			mind.escapeHeading, mind.escapeFor = heading+mind.random.Range(math.Pi/2, 3*math.Pi/2), period
		}
		mind.sinceMark = 0
	}
	if mind.sinceMark == 0 {
		mind.mark = position
	}
	mind.sinceMark++
	if mind.escapeFor == 0 {
		return heading
	}
	mind.escapeFor--
	return mind.escapeHeading
}

// skirt returns the open heading that is nearest to the one wanted. It keeps to
// one side until the way is clear, so that it follows a wall to its end.
func (mind *memory) skirt(f *feeler, heading, distance float64) (float64, bool) {
	sight := f.stride
	if mind.side != 0 {
		sight = min(distance, sightRange)
	}
	if f.open(heading, sight) {
		mind.side = 0
		return heading, true
	}
	for i := 1; i < turns; i++ {
		angle := float64(float64(i) * (2 * math.Pi / turns))
		for _, side := range [...]int8{1, -1} {
			turned := heading + float64(float64(side)*angle)
			if side != -mind.side && f.open(turned, skirtRange) {
				mind.side = side
				return turned, true
			}
		}
	}
	mind.side = 0
	return heading, false
}

// feeler probes the way ahead of a character.
type feeler struct {
	motor.World
	waist, brow dmath.Vec3
	depth       float64 // from the waist down to the lowest ground that will do
	stride      float64 // how far ahead there must be ground
	walkableY   float64 // the least upward part of a walkable normal
}

func (m *Mover) feeler(w *foretick.World, feet dmath.Vec3, height, speed float64) feeler {
	waist := float64(height / 2)
	return feeler{
		World:     m.surroundings(w, feet, sightRange),
		waist:     feet.Add(up(waist)),
		brow:      feet.Add(up(height - m.config.AimDrop)),
		depth:     waist + maxDrop,
		stride:    m.config.Radius + float64(speed*w.Dt()),
		walkableY: dmath.Cos(m.config.MaxSlope),
	}
}

// open reports whether a heading has no wall within sight, and ground to step on.
func (f *feeler) open(heading, sight float64) bool {
	direction := along(heading)
	ahead := direction.Scale(max(sight, f.stride))
	if hit, ok := f.ray(f.brow, ahead); ok && hit.Normal.Y < f.walkableY {
		return false
	}
	if hit, ok := f.ray(f.waist, ahead); ok {
		if hit.Normal.Y < f.walkableY {
			return false
		}
		if hit.Distance <= f.stride {
			return true // The ground rises ahead.
		}
	}
	ground, ok := f.ray(f.waist.Add(direction.Scale(f.stride)), up(-f.depth))
	return ok && ground.Normal.Y >= f.walkableY
}

func (f *feeler) ray(origin, motion dmath.Vec3) (collide.Hit, bool) {
	first, found := f.Mesh.Ray(origin, motion)
	for _, p := range f.Platforms {
		hit, ok := collide.Ray(origin, motion, collide.Box(p.Center, p.Half, p.Rotation))
		if ok && (!found || hit.Distance < first.Distance) {
			first, found = hit, true
		}
	}
	return first, found
}

func along(heading float64) dmath.Vec3 {
	return dmath.Vec3{X: dmath.Sin(heading), Z: dmath.Cos(heading)}
}

func horizontal(v dmath.Vec3) dmath.Vec3 { return dmath.Vec3{X: v.X, Z: v.Z} }
