// Package camera places a third-person camera where no wall, door or platform is between
// it and its character.
//
// A Go client calls [Boom.Place] on each frame. A page gets the same through web.Func:
//
//	boom := camera.Default()
//	web.Run(game, web.Func("camera", boom.Call))
//
//	const { x, y, z } = own.pose.position;
//	camera.position.fromArray(client.call("camera", "numbers", [x, y, z, yaw, pitch, dt]));
//
// The camera then looks along the same yaw and pitch.
package camera

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// Boom holds a camera behind a character. It gives way to a wall at once, and grows back
// gently. Its fields are in metres, and may change between frames.
type Boom struct {
	// The boom turns about a point that is Height above the feet, and Shoulder to the right.
	Height, Shoulder float64
	// Length is how far behind that point the camera is, where there is room.
	Length float64
	// Radius is how far the camera keeps from solids. It should cover the corners of the
	// near plane, and be less than the character's own.
	Radius float64

	// lost is how much of its length the boom has yet to grow back.
	lost float64
}

// Default returns a boom that suits the kit's default body.
func Default() *Boom { return &Boom{Height: 1.6, Length: 5, Radius: 0.2} }

// Place returns where the camera is in a frame that took dt seconds, for a character that
// is drawn with its feet at a point. The camera looks along an aim.
func (b *Boom) Place(w *foretick.World, feet dmath.Vec3, aim wire.Aim, dt float64) dmath.Vec3 {
	const (
		// knees is a height that is inside any body, even one that crouches under a roof.
		knees = 0.4
		// regrowth is the rate at which lost length returns, for each second.
		regrowth = 6
	)
	yaw, _ := aim.Angles()
	head := b.reach(w, feet.Add(dmath.Vec3{Y: knees}), dmath.Vec3{Y: b.Height - knees})
	pivot := b.reach(w, head, dmath.Yaw(yaw).Rotate(dmath.Vec3{X: -b.Shoulder}))
	back := aim.Direction().Scale(-1)
	room := b.reach(w, pivot, back.Scale(b.Length)).Dist(pivot)
	b.lost = max(b.Length-room, min(b.lost, b.Length)/(1+float64(regrowth*max(dt, 0))))
	return pivot.Add(back.Scale(b.Length - b.lost))
}

// reach returns where the camera stops, just short of anything in its way.
func (b *Boom) reach(w *foretick.World, from, motion dmath.Vec3) dmath.Vec3 {
	const short = 0.01
	if hit, ok := movement.AllSolids.Sweep(w, collide.Sphere(from, b.Radius), motion); ok {
		motion = motion.ClampLen(max(hit.Distance-short, 0))
	}
	return from.Add(motion)
}

// Call is [Boom.Place] for web.Func. It takes x, y and z of the feet, then yaw, pitch and
// dt, and perhaps a new Length. It returns x, y and z of the camera.
func (b *Boom) Call(c *client.Client, in []float64) ([]float64, error) {
	if len(in) != 6 && len(in) != 7 {
		return nil, fmt.Errorf("the camera takes x, y, z, yaw, pitch, dt and perhaps a length, not %d numbers", len(in))
	}
	if slices.ContainsFunc(in, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		return nil, fmt.Errorf("the camera's numbers must be finite, and are %v", in)
	}
	if c.World() == nil {
		return nil, errors.New("the camera needs the level: wait until the client is ready")
	}
	if len(in) == 7 {
		b.Length = max(in[6], 0)
	}
	at := b.Place(c.World(), dmath.Vec3{X: in[0], Y: in[1], Z: in[2]}, wire.AimFromAngles(in[3], in[4]), in[5])
	return []float64{at.X, at.Y, at.Z}, nil
}
