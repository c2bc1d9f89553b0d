// Command apilist prints the exported API of the module in the working
// directory, one sorted line for each thing that a game can name.
//
//	go run ./internal/tool/apilist > api.txt
//	go run ./internal/tool/apilist -check api.txt
//
// The check fails on any difference, and tells breaks from additions.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

func main() {
	checked := flag.String("check", "", "compare the API with this `file` and print the differences")
	flag.Parse()
	if err := run(*checked, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "apilist:", err)
		os.Exit(1)
	}
}

func run(checked string, arguments []string) error {
	if len(arguments) > 0 {
		return fmt.Errorf("unexpected argument %s: to compare with a file, use -check", arguments[0])
	}
	current, err := list(".")
	if err != nil {
		return err
	}
	if checked == "" {
		_, err := fmt.Println(strings.Join(current, "\n"))
		return err
	}
	text, err := os.ReadFile(checked)
	if err != nil {
		return err
	}
	if err := compare(os.Stdout, string(text), current); err != nil {
		return fmt.Errorf("%w; if that is meant, run: go run ./internal/tool/apilist > %s", err, checked)
	}
	return nil
}

var (
	errBroken = errors.New("the API has changed in a way that breaks its users")
	errGrown  = errors.New("the API has grown")
)

// compare prints how the current lines differ from a recorded list.
func compare(out io.Writer, recorded string, current []string) error {
	old := strings.FieldsFunc(recorded, func(r rune) bool { return r == '\n' || r == '\r' })
	removed, added := without(old, current), without(current, old)
	for _, line := range removed {
		i := slices.IndexFunc(added, func(other string) bool { return subject(other) == subject(line) })
		if i < 0 {
			fmt.Fprintln(out, "removed:", line)
			continue
		}
		fmt.Fprintf(out, "changed: %s\n     to: %s\n", line, added[i])
		added = slices.Delete(added, i, i+1)
	}
	for _, line := range added {
		fmt.Fprintln(out, "  added:", line)
	}
	switch {
	case len(removed) > 0:
		return errBroken
	case len(added) > 0:
		return errGrown
	}
	return nil
}

// subject returns the name that a line is about.
func subject(line string) string {
	name, _, _ := strings.Cut(line, " ")
	return name
}

func without(lines, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(unwanted, line) })
}
