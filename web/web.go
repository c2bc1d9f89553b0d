// Package web runs a game's client in a browser, as WebAssembly.
//
// The game's main package has a second main, in main_js.go:
//
//	func main() { web.Run(newGame()) }
//
// The page then imports the TypeScript package "foretick", which loads that
// program, opens the sockets, and hands over a view for each frame. Prediction
// happens in Go, with the rules that the server runs. The page only reads input
// and draws.
//
// A page that needs more from Go, such as the triangles of a level, calls a
// function that the game adds with [Func]. All that this program imports is
// downloaded by each player, so keep net/http and encoding/json out of it.
package web

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/bridge"
)

// Run hands a game to the page that loaded the program, and never returns. A
// mistake in the game is reported to the page. Outside a browser it panics.
func Run(game *foretick.Game, options ...Option) {
	var extras bridge.Extras
	for _, option := range options {
		bridge.Option(option).Apply(&extras)
	}
	serve(bridge.New(game, extras))
}

// Option adds Go code of the game's own to [Run]. That code runs on the page's
// thread, so it must not block.
type Option bridge.Option

// Configure lets f change the client's configuration before the client is made.
func Configure(f func(*client.Config)) Option {
	return Option(bridge.NewOption(func(e *bridge.Extras) { e.Configure = append(e.Configure, f) }))
}

// Setup runs f once, before the client first connects. It is the place to listen
// to events in Go. An error stops the page.
func Setup(f func(*client.Client) error) Option {
	return Option(bridge.NewOption(func(e *bridge.Extras) { e.Setup = append(e.Setup, f) }))
}

// Data is what a [Func] takes and returns. The page knows these as "numbers",
// "bytes" and "text".
type Data interface{ []float64 | []byte | string }

// Func gives the page a function, which it reaches with client.call. If the page
// passes nothing, in is empty. An error or a panic is thrown in the page.
//
// The client's World is nil until the server has admitted it. The result is copied
// at once, so f may reuse its memory.
func Func[In, Out Data](name string, f func(c *client.Client, in In) (Out, error)) Option {
	return Option(bridge.NewOption(func(e *bridge.Extras) { e.Funcs = append(e.Funcs, bridge.NewFunc(name, f)) }))
}
