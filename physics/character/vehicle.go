package character

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/physics"
)

// GetIn seats the stepping character in a body, with its feet at a place within that. If it
// drives, its player becomes the body's owner and driver, so the body's kind should be
// Persistent. GetIn reports false if there is no such body, if the character is seated
// already, or if it would drive and someone else does.
func (st *State) GetIn(s foretick.Step, vehicle foretick.EntityID, seat dmath.Vec3, drives bool) bool {
	body, ok := foretick.Get[physics.Object](s.World, vehicle)
	if !ok || body.Model() == nil || st.Vehicle != 0 || drives && s.DriverOf(vehicle) != 0 {
		return false
	}
	*st = State{Vehicle: vehicle, Seat: seat}
	s.Teleport(s.Entity())
	if drives {
		s.SetOwner(vehicle, s.Owner(), s.Driver())
	}
	return true
}

// GetOut puts the stepping character down beside its vehicle, on the side of its seat if
// there is room, and hands the vehicle back to the server if it drove. With no room
// anywhere, or no vehicle, it reports false.
func (st *State) GetOut(s foretick.Step, m *movement.Mover, motion *movement.State) bool {
	vehicle, ok := foretick.Get[physics.Object](s.World, st.Vehicle)
	if !ok {
		return false
	}
	feet, ok := st.exit(s.World, m, vehicle)
	if !ok {
		return false
	}
	if s.Driver() != 0 && s.DriverOf(st.Vehicle) == s.Driver() {
		s.SetOwner(st.Vehicle, 0, 0)
	}
	*st = State{}
	m.Teleport(s.World, s.Entity(), motion, feet, vehicle.RigidBody().Rotation.Yaw())
	return true
}

// exit finds a free place at a side, at an end or on top of a vehicle.
func (st *State) exit(w *foretick.World, m *movement.Mover, vehicle physics.Object) (vec, bool) {
	body, config := vehicle.RigidBody(), m.Config()
	seat, yaw, near := body.Position.Add(body.Rotation.Rotate(st.Seat)), dmath.Yaw(body.Rotation.Yaw()), 1.0
	if st.Seat.X < 0 {
		near = -1
	}
	bodies, _ := config.Obstacles.(Bodies)
	for _, way := range [...]vec{{X: near}, {X: -near}, {Z: -1}, {Z: 1}, {Y: 1}} {
		way = yaw.Rotate(way)
		middle := seat.Add(vec{Y: config.Height / 2})
		out := way.Scale(extent(vehicle, way) - middle.Dot(way) + config.Radius + 2*reach + float64(way.Y*config.Height/2))
		feet := seat.Add(out)
		trunk := collide.Capsule(feet.Add(vec{Y: config.StepHeight + config.Radius}), feet.Add(vec{Y: config.Height - config.Radius}), config.Radius)
		_, walled := movement.AllSolids.Ray(w, middle, out)
		if _, cramped := movement.AllSolids.Sweep(w, trunk, vec{}); !walled && !cramped && !bodies.overlap(w, trunk) {
			return feet, true
		}
	}
	return vec{}, false
}

// extent returns how far a body reaches in a direction, from the world's origin.
func extent(o physics.Object, direction vec) float64 {
	most := o.RigidBody().Position.Dot(direction)
	for part := range physics.Parts(o) {
		far := part.Shape().ClosestPoint(part.Center.Add(direction.Scale(1e6)))
		most = max(most, far.Dot(direction))
	}
	return most
}

func (b Bodies) overlap(w *foretick.World, shape collide.Shape) bool {
	for _, o := range physics.Near(w, shape.Bounds(), b.Ignores) {
		for part := range physics.Parts(o) {
			if collide.Overlaps(shape, part.Shape()) {
				return true
			}
		}
	}
	return false
}

// sit keeps the character's own state at its seat, where its aim starts and regions find it.
func (st *State) sit(s foretick.Step, m *movement.Mover, motion *movement.State) {
	vehicle, ok := foretick.Get[physics.Object](s.World, st.Vehicle)
	if !ok {
		if s.IsServer() { // a client may only have yet to hear of it
			*st = State{}
			m.Teleport(s.World, s.Entity(), motion, motion.Position, motion.Yaw)
		}
		return
	}
	body := vehicle.RigidBody()
	motion.Position, motion.Yaw = body.Position.Add(body.Rotation.Rotate(st.Seat)), body.Rotation.Yaw()
	motion.Velocity, motion.Grounded, motion.Platform = vec{}, true, 0
}
