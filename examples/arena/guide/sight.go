package guide

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// line reads a start, a motion and one number more.
func line(in []float64) (from, motion dmath.Vec3, last float64, err error) {
	if len(in) != 7 {
		return from, motion, 0, fmt.Errorf("a line is 7 numbers, not %d", len(in))
	}
	return dmath.Vec3{X: in[0], Y: in[1], Z: in[2]}, dmath.Vec3{X: in[3], Y: in[4], Z: in[5]}, in[6], nil
}

// Clearance takes a start, a motion and a radius, and returns how far a ball gets
// before it touches the level, a platform or a door.
func Clearance(c *client.Client, in []float64) ([]float64, error) {
	from, motion, radius, err := line(in)
	if err != nil {
		return nil, err
	}
	w := c.World()
	l, ball, free := foretick.Loaded[*level.Level](w), collide.Sphere(from, radius), motion.Len()
	if hit, ok := l.Mesh.Sweep(ball, motion); ok {
		free = hit.Distance
	}
	for _, p := range foretick.All[*movement.Platform](w) {
		pose := p.Pose(foretick.Time{Tick: w.Tick()})
		if hit, ok := collide.Sweep(ball, motion, collide.Box(pose.Position, l.Platforms[p.Index].HalfSize, pose.Rotation)); ok {
			free = min(free, hit.Distance)
		}
	}
	if hit, ok := movement.Doors.Sweep(w, ball, motion); ok {
		free = min(free, hit.Distance)
	}
	return []float64{free}, nil
}

// Aim takes the line through the crosshair and the id of the player's character. It
// returns the yaw and pitch that send a shot to the first thing on that line, the
// point where that is, and its entity or zero.
func Aim(c *client.Client, in []float64) ([]float64, error) {
	from, motion, id, err := line(in)
	if err != nil {
		return nil, err
	}
	w, self := c.World(), foretick.EntityID(id)
	drawn, err := w.RewindTo(c.Stats().View)
	if err != nil {
		drawn, err = w.RewindTo(foretick.Time{Tick: w.Tick()}) // the link has been down for seconds
	}
	if err != nil {
		return nil, err
	}
	hit, ok := drawn.Ray(from, motion, foretick.Query{Accept: func(other foretick.EntityID) bool { return other != self }})
	if !ok {
		hit.Point = from.Add(motion)
	}
	// A line that grazes a body from the camera could pass it from the eye, so the
	// shot goes a little way in.
	if pose, ok := drawn.PoseOf(hit.Entity); ok {
		const depth = 0.3
		hit.Point = hit.Point.Lerp(dmath.Vec3{X: pose.Position.X, Y: hit.Point.Y, Z: pose.Position.Z}, depth)
	}
	direction := motion
	if shooter, ok := kit.Find(w, self); ok {
		if eye, ok := nextEye(w, shooter); ok {
			direction = hit.Point.Sub(eye)
		}
	}
	yaw, pitch := wire.NewAim(direction).Angles()
	return []float64{yaw, pitch, hit.Point.X, hit.Point.Y, hit.Point.Z, float64(hit.Entity)}, nil
}

// nextEye returns where a character's shot will start on the coming tick, which is
// a stride ahead of where it is drawn.
func nextEye(w *foretick.World, c kit.Character) (dmath.Vec3, bool) {
	body := movement.DefaultConfig()
	if c.Motion.Crouched {
		body.Height = body.CrouchHeight
	}
	feet, ok := c.Motion.Feet(w)
	return feet.Add(dmath.Vec3{Y: body.Height - body.AimDrop}).Add(c.Motion.Velocity.Scale(w.Dt())), ok
}
