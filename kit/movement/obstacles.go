package movement

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// Obstacles supplies solids that are no part of the level. Package physics/character has
// one for rigid bodies.
type Obstacles interface {
	// AppendNear appends those that reach into the bounds around a character's feet.
	AppendNear(dst []Obstacle, w *foretick.World, feet dmath.Vec3, around collide.Bounds) []Obstacle
}

// Obstacle is a box that blocks, bears and shoves characters. It does not carry them.
type Obstacle struct {
	Center, Half dmath.Vec3
	Rotation     dmath.Quat
	// Moved is how far it has come towards the character since the last tick.
	Moved dmath.Vec3
}

// obstacleList is room for the obstacles round one character.
type obstacleList []Obstacle

func (m *Mover) appendObstacles(dst []motor.Platform, w *foretick.World, feet dmath.Vec3, travel float64) []motor.Platform {
	if m.config.Obstacles == nil {
		return dst
	}
	list := foretick.Local[obstacleList](w)
	*list = m.config.Obstacles.AppendNear((*list)[:0], w, feet, collide.Bounds{Min: feet, Max: feet}.Expand(m.config.Height+travel))
	for _, o := range *list {
		dst = append(dst, motor.Platform{ID: noDeck, Center: o.Center, Half: o.Half, Rotation: o.Rotation, Moved: o.Moved})
	}
	return dst
}
