// Package foretick is what a multiplayer game's rules are written with.
//
// You write the rules once, as plain structs and step functions. The server runs
// them to decide what happens. Each client runs them too, a little ahead, so that
// its controls respond at once, and is corrected when it guessed wrong.
//
// An entity is a state struct, an input struct and some controllers:
//
//	//foretick:gen
//	type Runner struct {
//		Position dmath.Vec2 `foretick:"step=0.001,coarse=0.01"`
//	}
//
//	//foretick:gen
//	type Input struct{ X, Y wire.Axis }
//
//	func run(s foretick.Step, r *Runner, in *Input) {
//		wish := dmath.Vec2{X: in.X.Float(), Y: in.Y.Float()}
//		r.Position = r.Position.Add(wish.Scale(5 * s.Dt()))
//	}
//
// `foretick gen` writes the code that rounds, compares, sends and blends the marked
// structs. A [Kind] ties them together, and a [Game] lists its kinds and says what
// happens when a player joins. Package host turns a Game into a program, and
// package lab tests it on a simulated network.
//
// A step must give the same result from the same state and input, on every machine
// and each time that it is replayed. So it keeps everything in the state struct,
// takes time and chance from its [Step], uses package dmath for trigonometry,
// replaces lists rather than changing them (see package keyed), and makes noise
// only through [Emit]. `foretick vet` and the lab's sync test check this.
package foretick

//go:generate go run ./cmd/foretick gen
