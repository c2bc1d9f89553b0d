// Package foreign offers a game's client to a program in another language, such as an
// engine. The rules run in Go, and the engine reads input and draws, as a page does.
//
// The game has one more main package:
//
//	func init() { foreign.Offer(rules.New) }
//	func main() { foreign.Serve() }
//
// Built with -buildmode=c-shared, that is a library for the engine's own process. Built
// as a program, which needs no C compiler, it is a child process that answers the same
// calls. The folders c and csharp hold the engine's side of both.
package foreign

import (
	"fmt"
	"os"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/foreign/internal/session"
	"github.com/foretick/foretick/internal/bridge"
	"github.com/foretick/foretick/web"
)

var clients session.Table

// Offer names the game. Call it from an init function, since a library's main never runs.
// NewGame is called for each client. The options are those of a page, and are shared by all
// the clients of a process.
func Offer(newGame func() (*foretick.Game, error), options ...web.Option) {
	clients.NewGame, clients.Extras = newGame, bridge.Extras{}
	for _, option := range options {
		bridge.Option(option).Apply(&clients.Extras)
	}
}

// Serve answers calls on standard input and output, and returns when the input ends, as it
// does when the parent process has gone. What the game prints goes to standard error.
func Serve() {
	replies := os.Stdout
	os.Stdout = os.Stderr
	if err := clients.Serve(os.Stdin, replies); err != nil {
		fmt.Fprintln(os.Stderr, "this program is run by a game's engine, and cannot follow its input:", err)
		os.Exit(1)
	}
}
