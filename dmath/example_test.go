package dmath_test

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/dmath"
)

func Example() {
	facing := dmath.Yaw(math.Pi / 6)
	velocity := facing.Rotate(dmath.Vec3{Z: 4})
	position := dmath.Vec3{Y: 1}.Add(velocity.Scale(0.5))
	fmt.Printf("%.3f\n", position)
	// Output: {1.000 1.000 1.732}
}

func ExampleRand() {
	dice := dmath.NewRand(7)
	saved := dice
	first := dice.IntN(1000)

	dice = saved // Rolling back repeats the draw.
	fmt.Println(dice.IntN(1000) == first)
	// Output: true
}
