package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/foretick/foretick/internal/tool/vet"
)

type vetCommand struct {
	Packages []string `arg:"" optional:"" default:"./..." help:"The packages, as for the go command."`
	Fix      bool     `help:"Apply the suggested fixes, and report what remains."`
	Trust    []string `placeholder:"PATH" help:"Do not read the packages at or under this import path, such as a physics engine."`
}

func (*vetCommand) Help() string {
	return `It reads every function that takes a foretick.Step or a *foretick.World, every
hook of a Kind, Controller, Event or Game, and all that they call other than
through an interface. It reports the wall clock, global randomness, map order,
goroutines, the math functions that vary by CPU, products that a compiler may
fuse with a sum, and generated code that is out of date.

To accept a line, put this at its end or alone above it:

    //foretick:ignore the reason why it is safe`
}

func (c *vetCommand) Run() error {
	findings, err := vet.Trust(c.Trust).Check(".", c.Packages...)
	if fixable := countFixable(findings); err == nil && c.Fix && fixable > 0 {
		if err := vet.Fix(findings); err != nil {
			return err
		}
		fmt.Println("fixed", problems(fixable))
		findings, err = vet.Trust(c.Trust).Check(".", c.Packages...)
	}
	for _, f := range findings {
		f.Pos.Filename = shortPath(f.Pos.Filename)
		fmt.Fprintf(os.Stderr, "%s: %s\n", f.Pos, f.Message)
	}
	if err != nil || len(findings) == 0 {
		return err
	}
	if fixable := countFixable(findings); fixable > 0 {
		return fmt.Errorf("found %s; --fix repairs %d", problems(len(findings)), fixable)
	}
	return fmt.Errorf("found %s", problems(len(findings)))
}

func countFixable(findings []vet.Finding) (n int) {
	for _, f := range findings {
		if f.Fixable() {
			n++
		}
	}
	return n
}

func problems(n int) string {
	if n == 1 {
		return "1 problem"
	}
	return fmt.Sprintf("%d problems", n)
}

// shortPath makes a path relative if it is under the working directory.
func shortPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}
