package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/foretick/foretick/internal/tool/gen"
	"github.com/foretick/foretick/internal/tool/scaffold"
)

type genCommand struct {
	Dir    string   `arg:"" optional:"" default:"." help:"The package's directory."`
	Check  bool     `help:"Write nothing, and fail if a generated file is out of date."`
	TS     string   `name:"ts" placeholder:"FILE" help:"Also write TypeScript types to FILE."`
	C      string   `name:"c" placeholder:"FILE" help:"Also write a C header to FILE, whose name begins those of its types."`
	CSharp string   `name:"csharp" placeholder:"FILE" help:"Also write C# types to FILE, whose name is their namespace."`
	TSType []string `name:"ts-type" aliases:"type" placeholder:"PATH.NAME" help:"Add a struct of another package to the TypeScript, C or C#, as import/path.Name. May be repeated."`
}

func (*genCommand) Help() string {
	return `Each marked struct gets a Codec method in foretick_gen.go, made from its fields
and their foretick tags. Put this line in the package, and run go generate after
changing a marked struct:

    //go:generate go run github.com/foretick/foretick/cmd/foretick gen`
}

func (c *genCommand) Run() error {
	err := c.generate()
	if faults, ok := errors.AsType[gen.Faults](err); ok {
		fmt.Fprintln(os.Stderr, faults) // at the margin, where editors look for file:line
		return errors.New("nothing was generated")
	}
	return err
}

func (c *genCommand) generate() error {
	config := gen.Config{Dir: c.Dir, TS: c.TS, C: c.C, CSharp: c.CSharp, TSTypes: c.TSType}
	if !c.Check {
		if err := gen.Write(config); err != nil || c.TS == "" {
			return err
		}
		return scaffold.Relink(context.Background(), c.Dir)
	}
	stale, err := gen.Stale(config)
	if len(stale) > 0 {
		return fmt.Errorf("out of date: %s: run go generate", strings.Join(stale, ", "))
	}
	return err
}
