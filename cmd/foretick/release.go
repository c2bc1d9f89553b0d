package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/foretick/foretick/internal/tool/release"
)

type releaseCommand struct {
	Package string   `arg:"" optional:"" default:"." help:"The game's main package."`
	Tag     string   `placeholder:"VERSION" help:"The version that names the archives and that the game's --version prints. The default comes from git describe, or is \"dev\"."`
	Target  []string `placeholder:"OS[/ARCH]" help:"Build only for these, such as linux/amd64,windows. The default is linux, windows and darwin (macOS), each for amd64 and arm64."`
	Client  string   `placeholder:"PACKAGE" help:"Also pack the client for engines from this main package: library, child process, and C and C# sources."`
	Out     string   `default:"dist" placeholder:"DIR" help:"Where to put the archives. The default is dist."`
}

func (*releaseCommand) Help() string {
	return `Each archive holds one program, with the browser client built and embedded, so
that it runs with neither Go nor Node.js. Building needs both. The game's
README.md and LICENSE go in too, and a file of SHA-256 sums goes beside them.`
}

func (c *releaseCommand) Run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	config := release.Config{Package: c.Package, Client: c.Client, Version: c.Tag, Targets: c.Target, Out: c.Out, Progress: os.Stderr}
	written, err := release.Build(ctx, config)
	for _, path := range written {
		fmt.Println(path)
	}
	return err
}
