package collide_test

import (
	"fmt"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

func Example() {
	floor, err := collide.NewMesh(
		[]dmath.Vec3{{X: -5, Z: -5}, {X: 5, Z: -5}, {X: 5, Z: 5}, {X: -5, Z: 5}},
		[][3]uint32{{0, 1, 2}, {0, 2, 3}},
	)
	if err != nil {
		fmt.Println(err)
		return
	}
	ball := collide.Sphere(dmath.Vec3{X: 1, Y: 3}, 0.5)
	if hit, ok := floor.Sweep(ball, dmath.Vec3{Y: -10}); ok {
		fmt.Println("lands on triangle", hit.Triangle, "after", hit.Distance, "m")
	}
	// Output: lands on triangle 0 after 2.5 m
}

func ExamplePenetration() {
	crate := collide.Box(dmath.Vec3{}, dmath.Vec3{X: 1, Y: 1, Z: 1}, dmath.Quat{})
	if c, ok := collide.Penetration(collide.Sphere(dmath.Vec3{X: 1.25}, 0.5), crate); ok {
		fmt.Println("move by", c.Normal.Scale(c.Depth))
	}
	// Output: move by {0.25 0 0}
}
