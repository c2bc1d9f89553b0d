package kit

import (
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// A page runs no monsters, so it links no navigation.
type atlas struct{}

func (*atlas) lint(*level.Level) []string { return nil }

func (*Kit) survey() error { return nil }

func (turn) route(_, _ dmath.Vec3) lead { return lead{offMesh: true} }

func (Character) forgetRoute() {}
