package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/foretick/foretick/internal/tool/scaffold"
)

type newCommand struct {
	Dir      string `arg:"" help:"A new or empty folder. The game takes its name."`
	Kit      bool   `help:"Start from the character kit, with a 3D level and content files."`
	Module   string `placeholder:"PATH" help:"The game's module path. The default is example.com/NAME."`
	Foretick string `placeholder:"PATH" help:"Use the copy of Foretick in this folder, not the version that this tool was installed at."`
}

func (*newCommand) Help() string {
	return `The game has rules, a page, a bot and tests. In its folder, "go run ." plays it
and "go test ./..." tests it. Playing needs Node.js, to build the page.`
}

func (c *newCommand) Run() error {
	config := scaffold.Config{Dir: c.Dir, Template: scaffold.Plain, Module: c.Module, Library: c.Foretick}
	if c.Kit {
		config.Template = scaffold.Kit
	}
	if err := scaffold.Write(context.Background(), config); err != nil {
		return err
	}
	if err := scaffold.Tidy(context.Background(), c.Dir); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n\nThe game's go.mod lists more than it needs. Run go mod tidy there when you can.\n", err)
	}
	dir := c.Dir
	if strings.Contains(dir, " ") {
		dir = strconv.Quote(dir)
	}
	fmt.Printf("Wrote a game. To play it:\n\n    cd %s\n    go run .\n", dir)
	return nil
}
