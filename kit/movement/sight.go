package movement

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// Eyes appends the places that a character may be looking from some time ahead, for
// [foretick.Culling.Eyes]: where it is heading, wherever it could run, jump or crouch to,
// and where it will come back if it is falling off the level.
func (m *Mover) Eyes(dst []foretick.Eye, w *foretick.World, id foretick.EntityID, st *State, c Conditions, ahead time.Duration) []foretick.Eye {
	r, _ := rideOn(w, st.Platform)
	seconds := ahead.Seconds()
	fall := float64(m.config.Gravity*c.GravityScale*seconds*(seconds+w.Dt())) / 2
	feet, move := r.now.toWorld(st.Position), st.Velocity.Scale(seconds)
	eye := feet.Add(up(m.Height(st) - m.config.AimDrop))
	if st.Grounded {
		carried := r.velocityAt(st.Position, w.Dt()).Scale(seconds)
		onward := foretick.Eye{From: eye, Move: move.Add(carried), Down: fall} // perhaps off a ledge
		return append(dst, onward, m.roam(eye, carried, m.Height(st), c, seconds))
	}

	// To crouch lowers the eye, and changes gravity.
	flight := foretick.Eye{From: eye, Across: float64(m.config.AirAcceleration*seconds*seconds) / 2}
	crouchedFall := float64(fall * m.config.CrouchGravity)
	if duck := m.config.Height - m.config.CrouchHeight + crouchedFall - fall; st.Crouched {
		move.Y, flight.Up = move.Y-crouchedFall, duck
	} else {
		move.Y, flight.Down = move.Y-fall, duck
	}
	flight.Move = move
	dst = append(dst, flight)
	// Whatever it touches may turn it aside, or give it footing.
	body := collide.Capsule(feet.Add(up(m.config.Radius)), feet.Add(up(m.Height(st)-m.config.Radius)), m.config.Radius)
	if st.Grace > 0 {
		dst = append(dst, m.roam(eye, dmath.Vec3{}, m.Height(st), c, seconds))
	} else if hit, touches := AllSolids.Sweep(w, body, move); touches && move != (dmath.Vec3{}) {
		share := hit.Distance / move.Len()
		dst = append(dst, m.roam(eye, move.Scale(share), m.Height(st), c, float64(seconds*(1-share))))
	}
	if feet.Y+move.Y < levelOf(w).RespawnBelow+m.config.Height {
		dst = m.RespawnEyes(dst, w, id, c, ahead)
	}
	return dst
}

// RespawnEyes appends the places that a character may be looking from, if [Mover.Respawn]
// moves it within some time. Its client predicts that, and so sees from there at once.
func (m *Mover) RespawnEyes(dst []foretick.Eye, w *foretick.World, id foretick.EntityID, c Conditions, ahead time.Duration) []foretick.Eye {
	random := w.RandOf(id)
	if random == nil {
		return dst
	}
	next := *random
	eye := spawnPoint(w, next.Uint32()).Position.Add(up(m.config.Height - m.config.AimDrop))
	return append(dst, m.roam(eye, dmath.Vec3{}, m.config.Height, c, ahead.Seconds()))
}

// roam returns the space that the eye of a character with its feet on the ground can reach.
func (m *Mover) roam(from, move dmath.Vec3, height float64, c Conditions, seconds float64) foretick.Eye {
	eye := foretick.Eye{From: from, Move: move, Up: m.config.Height - height, Down: height - m.config.CrouchHeight}
	speed := max(float64(m.config.RunSpeed*c.RunScale), float64(m.config.SprintSpeed*c.SprintScale))
	jump, gravity := float64(m.config.JumpSpeed*c.JumpScale), float64(m.config.Gravity*c.GravityScale)
	rising := seconds
	if gravity > 0 {
		rising = min(seconds, jump/gravity)
	}
	eye.Across = float64(min(speed, m.config.MaxSpeed) * seconds)
	eye.Up += float64(rising * (jump - float64(gravity*rising)/2))
	return eye
}

// SightDoors appends the level's doors, for [foretick.Culling.Doors]. MayOpen, unless it is
// nil, says whether the viewer could open a closed one at any moment.
func SightDoors(dst []foretick.Door, w *foretick.World, ahead time.Duration, mayOpen func(*Door) bool) []foretick.Door {
	for _, listed := range *foretick.Local[doors](w) {
		d, ok := foretick.Get[*Door](w, listed.id)
		if !ok {
			continue
		}
		now := d.Openness(foretick.Time{Tick: w.Tick()})
		soon := now
		if d.Open || mayOpen != nil && mayOpen(d) {
			soon = min(now+float64(w.Ticks(ahead))/float64(max(d.Travel, 1)), 1)
		}
		dst = append(dst, foretick.Door{Now: d.Box(now), Soon: d.Box(soon)})
	}
	return dst
}
