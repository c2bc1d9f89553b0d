package wire_test

import (
	"fmt"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

func Example() {
	var w wire.Writer
	w.Bool(true)
	w.Int(-3)
	w.Text("hi")
	fmt.Println(w.Len(), "bits")

	var r wire.Reader
	r.Reset(w.Bytes())
	fmt.Println(r.Bool(), r.Int(), r.Text(16), r.Err())
	// Output:
	// 25 bits
	// true -3 hi <nil>
}

func ExampleAim() {
	aim := wire.NewAim(dmath.Vec3{X: 5})
	fmt.Printf("%+v %.3f\n", aim, aim.Direction().X)
	// Output: {Yaw:16384 Pitch:0} 1.000
}
