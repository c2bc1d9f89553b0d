// Shrunk runs a js/wasm program in Node.js after the rewriting that a page's
// program gets, so that any package's tests can check the rewriting:
//
//	go build -o /tmp/shrunk ./internal/tool/shrunk
//	GOOS=js GOARCH=wasm go test -exec /tmp/shrunk ./dmath
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/foretick/foretick/internal/tool/command"
	"github.com/foretick/foretick/internal/tool/shrink"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "shrunk:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("name a WebAssembly file, and then its arguments")
	}
	module, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	if module, err = shrink.Module(module, map[string]bool{"runtime": true, "fmt": true}); err != nil {
		return err
	}
	args[0] += ".shrunk"
	if err := os.WriteFile(args[0], module, 0o666); err != nil {
		return err
	}
	root, err := command.Output(ctx, "", nil, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	node := exec.CommandContext(ctx, filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "go_js_wasm_exec"), args...)
	node.Stdout, node.Stderr = os.Stdout, os.Stderr
	return errors.Join(node.Run(), os.Remove(args[0]))
}
