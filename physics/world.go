package physics

import (
	"cmp"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// Kind completes a kind whose state is an [Object]. It is forwarded, so that every client
// can predict it, and its Policy is Full unless it names another. Its Pose is that of the
// body, and its removal wakes what rested on it. One with no input gets an Interval of
// 100 ms, since its prediction is exact once the inputs of the others are known.
func Kind[S wire.Coded[S], I wire.Coded[I], P interface {
	*S
	Object
}](k foretick.Kind[S, I]) foretick.Kind[S, I] {
	k.Forward, k.Policy = true, cmp.Or(k.Policy, foretick.Full)
	if _, loose := any(*new(I)).(foretick.NoInput); loose {
		k.Interval = cmp.Or(k.Interval, 100*time.Millisecond)
	}
	if k.Pose == nil {
		k.Pose = func(state *S, _ foretick.Time) foretick.Pose { return P(state).RigidBody().Pose() }
	}
	onRemove := k.OnRemove
	k.OnRemove = func(s foretick.Step, state *S) {
		wakeAround(s.World, P(state))
		if onRemove != nil {
			onRemove(s, state)
		}
	}
	return k
}

// Teleport puts a body somewhere else at rest, and wakes what rested on it. The view does
// not blend across the jump.
func Teleport(w *foretick.World, id foretick.EntityID, position dmath.Vec3, rotation dmath.Quat) error {
	o, ok := foretick.Get[Object](w, id)
	if !ok {
		return fmt.Errorf("physics: entity %d has no body to teleport", id)
	}
	if !(position.Len() <= maxDistance) {
		return fmt.Errorf("physics: cannot teleport to %v, which is not within %v m of the origin", position, maxDistance)
	}
	wakeAround(w, o)
	*o.RigidBody() = Body{Position: position, Rotation: rotation.Normalize()}
	w.Teleport(id)
	return nil
}

func wakeAround(w *foretick.World, o Object) {
	if b, ok := standing(o); ok {
		for _, other := range Near(w, b.bounds.Expand(contactMargin), 0) {
			other.RigidBody().Wake()
		}
	}
}
