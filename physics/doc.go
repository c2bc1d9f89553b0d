// Package physics simulates rigid bodies and vehicles that clients can predict. It gives
// the same bits on every CPU and in WebAssembly.
//
// An entity is a body if its state embeds a [Body] and names a [Model]:
//
//	//foretick:gen
//	type Crate struct{ physics.Body }
//
//	func (*Crate) Model() *physics.Model { return crate }
//
//	var crate = physics.MustModel(physics.Spec{Shape: physics.Box(dmath.Vec3{X: 0.5, Y: 0.5, Z: 0.5}), Mass: 20})
//
// A [Space] moves all of them:
//
//	space := &physics.Space{Level: level}
//	game := &foretick.Game{
//		Declares: []foretick.Declaration{
//			physics.Kind(foretick.Kind[Crate, foretick.NoInput]{Name: "crate"}),
//			physics.Events(),
//		},
//		Physics: space.Step,
//	}
//
// The bodies are all the state that there is. No contact outlives its tick, so a
// rollback needs nothing saved, and a client that is sent the bodies predicts exactly
// what the server will do with them.
//
// Units are metres, kilograms, seconds and radians, and up is y.
package physics

//go:generate go run github.com/foretick/foretick/cmd/foretick gen
