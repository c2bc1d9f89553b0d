// Command foretick is the tool that comes with the Foretick library.
// Run it with --help for its subcommands.
package main

import (
	"github.com/alecthomas/kong"

	"github.com/foretick/foretick/internal/tool/stamp"
)

// commands has a field for each subcommand, whose type has a file of its own
// and a Run method.
type commands struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	New     newCommand     `cmd:"" help:"Write a small working game, to grow your own from."`
	Gen     genCommand     `cmd:"" help:"Write codecs for the structs marked //foretick:gen."`
	Vet     vetCommand     `cmd:"" help:"Find code that makes a step differ between machines or runs."`
	Release releaseCommand `cmd:"" help:"Build a game's archives for Linux, Windows and macOS."`
	Token   tokenCommand   `cmd:"" help:"Mint join tokens, and make their keys."`

	ShowHelp    helpCommand    `cmd:"" name:"help" help:"Explain a command."`
	ShowVersion versionCommand `cmd:"" name:"version" help:"Print the version."`
}

type helpCommand struct {
	Command []string `arg:"" optional:""`
}

func (c *helpCommand) Run(ctx *kong.Context) error {
	_, err := ctx.Parse(append(c.Command, "--help"))
	return err
}

type versionCommand struct{}

func (versionCommand) Run(ctx *kong.Context) error {
	_, err := ctx.Parse([]string{"--version"})
	return err
}

func main() {
	command := kong.Parse(new(commands),
		kong.Name("foretick"),
		kong.Description("Tools for games built on Foretick, a library for predicted multiplayer with an authoritative server."),
		kong.ShortUsageOnError(),
		kong.Vars{"version": "foretick " + stamp.Version()},
	)
	command.FatalIfErrorf(command.Run())
}
