// Command foretick is the tool that comes with the Foretick library.
// Run it with --help for its subcommands.
package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// commands has a field for each subcommand, whose type has a file of its own
// and a Run method.
type commands struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Gen   genCommand   `cmd:"" help:"Write codecs for the structs marked //foretick:gen."`
	Vet   vetCommand   `cmd:"" help:"Find code that makes a step differ between machines or runs."`
	Token tokenCommand `cmd:"" help:"Mint join tokens, and make their keys."`
}

func main() {
	command := kong.Parse(new(commands),
		kong.Name("foretick"),
		kong.Description("Tools for games built on Foretick, a library for predicted multiplayer with an authoritative server."),
		kong.ShortUsageOnError(),
		kong.Vars{"version": "foretick " + version()},
	)
	command.FatalIfErrorf(command.Run())
}

// version returns what the go command stamped into the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
