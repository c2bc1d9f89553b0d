// Package host gives a game its commands. It drives the server and clients with a
// real clock and real sockets, and the lab from flags:
//
//	GAME          serve the game, and print the URL to open
//	GAME bots     play on a server with many real clients
//	GAME lab      measure the game on a simulated network
//	GAME replay   check or watch a recording
//	GAME check    load and validate the game
//
// A game with a [Realm] also has commands for operators: nodes, worlds, characters,
// kick, backup, move and audit.
//
// A game's main function describes it in an [App] and calls [Main]. Each command
// explains its flags with --help.
//
// A native client needs only the subpackage native.
package host

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm/realmlab"
	"github.com/foretick/foretick/server"
)

// App describes a game's program. Name and Game are required.
type App struct {
	// Name is the program's, and Summary opens its help.
	Name, Summary string
	// Version is what --version prints. The default is what `foretick release`
	// stamped, or else the version of the main module.
	Version string

	// Flags points to a struct of the game's own flags, which every command takes.
	// It is filled in before any function here is called. Its tags are those of
	// github.com/alecthomas/kong:
	//
	//	Level string `placeholder:"FILE" help:"Play on this level."`
	Flags any
	// Game builds the rules, once for each world.
	Game func(Options) (*foretick.Game, error)
	// NPCs is the default of serve's --npcs.
	NPCs int

	// Scripts are what bots can do. The first is the default. With none, bots idle.
	Scripts []Script
	// Check returns the game's own figures for the check command, each a number or
	// text, under a name such as "triangles".
	Check func(*foretick.Game) (map[string]any, error)
	// Draw writes a picture of a world that has just started, for check --draw. The kit's
	// DrawPaths fits.
	Draw func(w *foretick.World, out io.Writer) error

	// Page holds index.html and main.ts, at its root or in a folder named page, as
	// go:embed leaves them. Without it the game has only native clients.
	Page fs.FS

	// Server holds the settings of each world, which flags override. If Admit is
	// set, it takes the place of join tokens and of the rules for guests. The Link
	// of its request has a method RemoteAddr() netip.AddrPort.
	Server server.Config
	// Setup is called with each world's server before its first tick, by serve and
	// lab. Listeners that it adds run on that world's own goroutine.
	Setup func(world string, s *server.Server) error
	// Shutdown is called by serve when every world has closed and every player has left,
	// to finish the game's own I/O. Its context ends after 30 s.
	Shutdown func(ctx context.Context) error

	// Realm gives the game worlds that come and go, and characters that last. Game is then
	// called once for each world type, and Setup for each world, with the type's name.
	Realm *Realm
}

// Options is what the command line says about the game to build.
type Options struct {
	// Command is "serve", "bots", "lab", "check" or "replay".
	Command string
	// World is the name of the world, which is "main" unless --worlds gives others.
	// In a realm it is that of the world's type.
	World string
	// Script is the name of the one that bots will play. It is empty for check, and
	// for serve without --script.
	Script string
	// Players is how many to expect, or zero if that is not known.
	Players int
	// NPCs is how many characters the server itself should run.
	NPCs int
	// Public is true for a serve that listens on any address but loopback, or that gives
	// clients such an address. It knows nothing of a proxy in front of it.
	Public bool
}

// Script is one way for bots to play, chosen with --script.
type Script struct {
	// Name is its value of --script, and Summary its line in the help.
	Name, Summary string
	// Play is run for each bot, in the lab and against a real server. All the bots
	// of a run share one goroutine.
	Play lab.Script
	// FrameRate is the default of --frame-rate. If it is zero, bots have 60 frames a
	// second in the lab, and one for each tick against a real server.
	FrameRate int
	// Measure is called by the lab command once the players have been added, before
	// any time passes. What it counts with [lab.Lab.Add] and [lab.Lab.Max] is printed
	// beside the lab's own figures.
	Measure func(l *lab.Lab) error
	// Judge takes the place of Measure when the lab command runs a whole realm, which it does
	// for any script that has one. It is the place to say what must be conserved.
	Judge func(l *realmlab.Lab) error
}

// Main runs the command that the program's arguments name, until it ends or the
// process is asked to stop. On an error it prints that and exits with status 1.
func Main(app App) {
	p := &program{app: app, stdout: os.Stdout, stderr: os.Stderr, source: callerDir()}
	if err := p.run(untilSignal(), os.Args[1:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", app.Name, err)
		os.Exit(1)
	}
}

// Run is [Main] for a test or another program. The arguments leave out the program's
// name, and the end of ctx stands for a signal to stop. It returns the error that
// Main would print, and leaves no goroutine or socket behind, except that it does not
// wait for a call of [App.Game] once it has been told to stop.
func Run(ctx context.Context, app App, args []string, stdout, stderr io.Writer) error {
	p := &program{app: app, stdout: stdout, stderr: stderr, source: callerDir()}
	return p.run(ctx, args)
}

// callerDir returns the source folder of the caller's caller, if the build kept it.
func callerDir() string {
	if _, file, _, ok := runtime.Caller(2); ok && filepath.IsAbs(file) {
		return filepath.Dir(file)
	}
	return ""
}
