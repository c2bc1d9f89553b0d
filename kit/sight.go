package kit

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/movement"
)

// Culling returns the sight culling that suits characters, who look from where their aim
// starts. A game may adjust it, and assigns it to [foretick.Interest.Culling].
func Culling() *foretick.Culling { return &foretick.Culling{Eyes: eyes, Doors: sightDoors} }

func eyes(dst []foretick.Eye, w *foretick.World, viewer foretick.EntityID, ahead time.Duration) []foretick.Eye {
	c, ok := Find(w, viewer)
	if !ok {
		pose, _ := w.PoseOf(viewer) // a free camera
		return append(dst, foretick.Eye{From: pose.Position})
	}
	g := c.gait()
	able := movement.Conditions{RunScale: g.Run, SprintScale: g.Sprint, JumpScale: g.Jump, GravityScale: g.Gravity}
	dst = c.Mover().Eyes(dst, w, viewer, &c.Motion, able, ahead)
	if c.Dead {
		dst = c.Mover().RespawnEyes(dst, w, viewer, able, ahead)
	}
	return dst
}

func sightDoors(dst []foretick.Door, w *foretick.World, viewer foretick.EntityID, ahead time.Duration) []foretick.Door {
	c, ok := Find(w, viewer)
	if !ok {
		return movement.SightDoors(dst, w, ahead, nil)
	}
	middle := c.middle()
	reach := doorReach + float64(c.Mover().Config().SprintSpeed*c.gait().Sprint*ahead.Seconds())
	return movement.SightDoors(dst, w, ahead, func(d *movement.Door) bool {
		return d.Box(0).ClosestPoint(middle).Dist(middle) <= reach && c.unlocks(d)
	})
}
