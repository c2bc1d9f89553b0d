// Command aliasdoc makes `go doc` show what is behind each exported alias of an internal
// type. Run it in the module's root after changing such a type:
//
//	go run ./internal/tool/aliasdoc
//
// Types such as foretick.Pose are aliases because the engine and the game must mean the
// same type, and the engine cannot import the package that imports it. For an alias, go
// doc prints only the comment. So the comment ends with a listing of the type's fields
// and methods, which this command writes and a test checks.
package main

import (
	"fmt"
	"os"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "aliasdoc:", err)
		os.Exit(1)
	}
}

func run() error {
	stale, err := outdated(".")
	if err != nil {
		return err
	}
	for path, text := range stale {
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
