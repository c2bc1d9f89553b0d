//go:build e2e

package foreign_test

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/foreign/internal/fixture"
	"github.com/foretick/foretick/host"
)

var long = flag.String("foreign.checks", "play rounds=20 churn=4", "the modes of testdata/csharp to run, such as cost, rounds=1000 or churn=600")

func run(t *testing.T, command ...string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), command[0], command[1:]...)
	c.Env = append(os.Environ(), "DOTNET_NOLOGO=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "MSBUILDDISABLENODEREUSE=1", "UseSharedCompilation=false")
	var said strings.Builder
	c.Stderr = &said
	out, err := c.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(command, " "), err, out, &said)
	}
	return string(out)
}

func glob(t *testing.T, pattern string) []string {
	files, err := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return files
}

// awaitURL reads the line that a server prints when it is running.
func awaitURL(t *testing.T, stdout io.Reader) string {
	line, err := bufio.NewReader(stdout).ReadString('\n')
	_, url, found := strings.Cut(strings.TrimSpace(line), "running at ")
	if !found {
		t.Fatalf("the server said %q and %v", line, err)
	}
	return url
}

func serveFixture(t *testing.T) string {
	app := host.App{Name: "fixture", Game: func(host.Options) (*foretick.Game, error) { return fixture.New(100), nil }}
	stdout, writer := io.Pipe()
	go func() {
		writer.CloseWithError(host.Run(t.Context(), app, []string{"--http", "127.0.0.1:0", "--grace=-1s"}, writer, io.Discard))
	}()
	return awaitURL(t, stdout)
}

func serveExample(t *testing.T, name string, args ...string) string {
	program := filepath.Join(t.TempDir(), name)
	run(t, "go", "build", "-o", program, "../examples/"+name)
	ctx, stop := context.WithCancel(context.Background())
	server := exec.CommandContext(ctx, program, append(args, "--http", "127.0.0.1:0", "--no-page")...)
	server.Dir = filepath.Dir(program)
	stdout, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("the server did not start", err)
	}
	t.Cleanup(func() {
		stop()
		_ = server.Wait()
	})
	return awaitURL(t, stdout)
}

func TestEnginesPlayTheFixture(t *testing.T) {
	dir, url := t.TempDir(), serveFixture(t)
	in := func(name string) string { return filepath.Join(dir, name) }
	library, child := in("libforetick_client.so"), in("foretick_client")
	run(t, "go", "run", "../cmd/foretick", "gen", "--c", in("fixture.h"), "--csharp", in("Fixture.cs"), "internal/fixture")
	run(t, "go", "build", "-buildmode=c-shared", "-o", library, "./internal/fixture/client")
	run(t, "go", "build", "-o", child, "./internal/fixture/client")

	t.Run("C", func(t *testing.T) {
		strict := []string{"-Ic", "-I" + dir, "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"}
		for _, source := range glob(t, "c/*.c") {
			for _, compiler := range []string{"gcc", "x86_64-w64-mingw32-gcc"} {
				run(t, append([]string{compiler, "-std=c99", "-fanalyzer", "-c", "-o", in("unused.o"), source}, strict...)...)
			}
		}
		run(t, append([]string{"g++", "-std=c++11", "-fsyntax-only", "-xc++", "-include", "fixture.h", os.DevNull}, strict...)...)
		build := append([]string{"gcc", "-std=c99", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-o", in("checks"), "testdata/c/checks.c"}, strict...)
		run(t, append(append(build, glob(t, "c/*.c")...), "-ldl", "-lpthread")...)
		run(t, in("checks"), "library", library, url)
		run(t, in("checks"), "child", child, url)
	})

	t.Run("C#", func(t *testing.T) {
		run(t, "dotnet", "build", "testdata/csharp", "-c", "Release", "--artifacts-path", in("artifacts"), "-o", dir, "-p:Types="+in("Fixture.cs"))
		// Mono runs the very library that was built for .NET Standard.
		run(t, "mcs", "-out:"+in("Mono.exe"), "-r:"+in("Foretick.dll"), "-r:Facades/netstandard.dll", "testdata/csharp/Checks.cs", in("Fixture.cs"))
		for _, program := range [][2]string{{"dotnet", in("Checks.dll")}, {"mono", in("Mono.exe")}} {
			for mode := range strings.FieldsSeq(*long) {
				t.Log(program[0], "in the process:", run(t, program[0], program[1], mode, url))
				t.Log(program[0], "through a child:", run(t, program[0], program[1], mode, url, child))
			}
		}
	})
}

func figures(t *testing.T, command ...string) (fields map[string]float64) {
	t.Helper()
	out := run(t, command...)
	if err := json.Unmarshal([]byte(out), &fields); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return fields
}

func TestPuckPlaysInC(t *testing.T) {
	dir, url := t.TempDir(), serveExample(t, "puck")
	run(t, "make", "-C", "../examples/puck/c", "OUT="+dir)
	puck := []string{filepath.Join(dir, "puck"), "--server", url, "--seconds", "3", "--json"}
	for _, command := range [][]string{append(puck[:len(puck):len(puck)], "--bot"), append([]string{"xvfb-run", "-a"}, puck...)} {
		if got := figures(t, command...); got["client_ticks"] == 0 {
			t.Errorf("%v gave %v", command, got)
		}
	}
}

func TestTheArenaPlaysInCSharp(t *testing.T) {
	dir, url := t.TempDir(), serveExample(t, "arena", "--npcs", "0")
	run(t, "dotnet", "build", "../examples/arena/csharp", "--artifacts-path", filepath.Join(dir, "artifacts"), "-o", dir)
	for _, way := range [][]string{nil, {"--child-process"}} {
		got := figures(t, append([]string{"dotnet", filepath.Join(dir, "ArenaClient.dll"), "--server", url, "--seconds", "4", "--json"}, way...)...)
		if got["client_ticks"] == 0 || got["shots"] == 0 || got["bytes_allocated_per_frame"] != 0 {
			t.Errorf("%v gave %v", way, got)
		}
	}
}

func TestCSharpTravelsThroughVale(t *testing.T) {
	dir, url := t.TempDir(), serveExample(t, "vale")
	in := func(name string) string { return filepath.Join(dir, name) }
	run(t, "go", "run", "../cmd/foretick", "gen", "--csharp", in("Vale.cs"), "--type", "github.com/foretick/foretick/kit.Input", "../examples/vale/rules")
	run(t, "go", "build", "-buildmode=c-shared", "-o", in("libforetick_client.so"), "./testdata/vale")
	run(t, "go", "build", "-o", in("foretick_client"), "./testdata/vale")
	run(t, append([]string{"mcs", "-warnaserror", "-out:" + in("Travel.exe"), "testdata/vale/Travel.cs", in("Vale.cs")}, glob(t, "csharp/*.cs")...)...)
	for _, runtime := range [][]string{{"mono"}, {"dotnet", "exec", "--runtimeconfig", "testdata/vale/runtimeconfig.json"}} {
		for _, child := range [][]string{nil, {in("foretick_client")}} {
			t.Log(runtime[0], child, run(t, slices.Concat(runtime, []string{in("Travel.exe"), url}, child)...))
		}
	}
}
