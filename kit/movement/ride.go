package movement

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// hopReach is how far from a platform an airborne character stays relative to it.
const hopReach = 3

// frame is a platform's place at one time. The zero frame is the world's own.
type frame struct {
	position dmath.Vec3
	yaw      float64
	rotation dmath.Quat // by yaw
}

func (f *frame) toWorld(p dmath.Vec3) dmath.Vec3 { return f.position.Add(f.rotation.Rotate(p)) }

func (f *frame) toLocal(p dmath.Vec3) dmath.Vec3 {
	return f.rotation.Inverse().Rotate(p.Sub(f.position))
}

// ride is a platform's move from the last tick to this one. The zero ride is
// that of the ground.
type ride struct {
	before, now frame
	reach       float64 // from the centre, within which a hop is part of the ride
}

// rideOn returns this tick's move of a platform, whether or not the platform has
// stepped yet. It fails if this machine does not know the platform at this tick.
func rideOn(w *foretick.World, id foretick.EntityID) (ride, bool) {
	if id == 0 {
		return ride{}, true
	}
	stored, ok := foretick.Get[*Platform](w, id)
	if !ok {
		return ride{}, false
	}
	p, now := *stored, w.Tick()
	route, ok := p.route(w)
	if !ok || !p.catchUp(route, now) {
		return ride{}, false
	}
	return ride{
		before: p.frameAt(foretick.Time{Tick: now.Add(-1)}),
		now:    p.frameAt(foretick.Time{Tick: now}),
		reach:  route.HalfSize.Len() + hopReach,
	}, true
}

// velocityAt returns the velocity in the world of a point fixed to the platform.
func (r *ride) velocityAt(local dmath.Vec3, dt float64) dmath.Vec3 {
	return r.now.toWorld(local).Sub(r.before.toWorld(local)).Scale(1 / dt)
}

// carry returns a character's body and yaw in the world, moved along with the
// platform if it stands on one.
func (r *ride) carry(w *foretick.World, config *motor.Config, st *State) (motor.Body, float64) {
	body := st.body(r.before.toWorld(st.Position))
	if !st.Grounded {
		return body, st.Yaw + r.before.yaw
	}
	to := r.now.toWorld(st.Position)
	// The motor undoes an overlap of half a radius. A longer carry could end
	// beyond a wall, so it stops once it is that deep.
	if motion, half := to.Sub(body.Position), float64(config.Radius/2); motion.Len() > half {
		core := collide.Capsule(body.Position.Add(up(config.Radius)), body.Position.Add(up(config.HeightOf(body)-config.Radius)), half)
		if hit, blocked := (Triangles | Doors).Sweep(w, core, motion); blocked {
			to = body.Position.Add(motion.ClampLen(hit.Distance))
		}
	}
	body.Position = to
	return body, st.Yaw + r.now.yaw
}

// board puts a body on a platform whose top is flush with the floor that it
// stands on. Either bears it, and the motor may have picked the floor.
func board(world motor.World, body motor.Body) motor.Body {
	const flush = 0.004
	for i := 0; i < len(world.Platforms) && body.Grounded && body.Platform == 0; i++ {
		p := &world.Platforms[i]
		feet := p.Rotation.Inverse().Rotate(body.Position.Sub(p.Center))
		if math.Abs(feet.X) <= p.Half.X && math.Abs(feet.Z) <= p.Half.Z && math.Abs(feet.Y-p.Half.Y) <= flush {
			body.Platform = p.ID
		}
	}
	return body
}

// fleet finds a world's platforms without a search of its entities. Each
// platform enlists on every tick. An entry only says where to look, so the fleet
// needs no rolling back.
type fleet struct {
	members []member         // by index in the level
	near    []motor.Platform // reused by surroundings
}

type member struct {
	id foretick.EntityID
	// span holds the platform wherever on its route it is.
	span collide.Bounds
	// last is its state on the tick at which it last enlisted.
	last Platform
	at   foretick.Tick
}

func fleetOf(w *foretick.World) *fleet { return foretick.Local[fleet](w) }

func (f *fleet) enlist(w *foretick.World, id foretick.EntityID, p *Platform) {
	if f.members == nil {
		for _, route := range levelOf(w).Platforms {
			f.members = append(f.members, member{span: spanOf(&route)})
		}
	}
	m := &f.members[p.Index]
	m.id, m.last, m.at = id, *p, w.Tick()
}

// spanOf returns bounds that hold a platform wherever on its route it is.
func spanOf(route *level.Platform) collide.Bounds {
	span := collide.Bounds{Min: route.Position, Max: route.Position}
	for _, offset := range route.Waypoints {
		point := route.Position.Add(offset)
		span = span.Union(collide.Bounds{Min: point, Max: point})
	}
	return span.Expand(route.HalfSize.Len())
}

// entityOf turns the motor's id of a platform, its index plus 1, into its entity.
func (f *fleet) entityOf(motorID uint32) foretick.EntityID {
	if motorID == 0 || motorID == noDeck {
		return 0
	}
	return f.members[motorID-1].id
}

// lastFrame returns where a platform was when it last stepped.
func (f *fleet) lastFrame(id foretick.EntityID) (frame, bool) {
	for i := range f.members {
		if m := &f.members[i]; m.id == id {
			return m.last.frameAt(foretick.Time{Tick: m.at}), true
		}
	}
	return frame{}, false
}
