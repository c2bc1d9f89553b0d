package host_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
)

// asProgram, in the environment, makes the test binary the program of savingApp.
const asProgram = "HOST_TEST_AS_PROGRAM"

// slowly, in the environment, names what that program takes long over: "load" or "save".
const slowly = "HOST_TEST_SLOWLY"

func savingApp(saves io.Writer) host.App {
	return appOf(func(game *foretick.Game, _ host.Options) {
		if os.Getenv("FORETICK_LOG_FORMAT") == "json" {
			log.Print("a library speaks")
		}
		if os.Getenv(slowly) == "load" {
			fmt.Fprintln(saves, "loading")
			time.Sleep(patience)
			fmt.Fprintln(saves, "loaded")
		}
		game.Leave = func(_ *foretick.World, p foretick.Player) {
			if os.Getenv(slowly) == "save" {
				time.Sleep(20 * time.Millisecond)
			}
			fmt.Fprintln(saves, "saved", p.Name)
		}
	})
}

func program(t *testing.T, args ...string) (command *exec.Cmd, stdout, stderr *output) {
	command, stdout, stderr = exec.CommandContext(t.Context(), os.Args[0], args...), new(output), new(output)
	command.Env = append(os.Environ(), asProgram+"=1")
	command.Stdout, command.Stderr = stdout, stderr
	return command, stdout, stderr
}

func TestASignalTellsClientsAndSavesEachPlayer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a process a signal")
	}
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			command, stdout, _ := program(t)
			command.Env = append(command.Env, "FORETICK_HTTP=127.0.0.1:0", "FORETICK_WORLDS=east")
			must(t, command.Start())
			url := stdout.await(t, `running at (\S+)\n`) + "?world=east"
			players := map[string]*player{}
			for _, transport := range everyTransport() {
				p := dial(t, url, client.Config{Name: string(transport)}, over(transport))
				must(t, p.join(t))
				players[string(transport)] = p
			}

			must(t, command.Process.Signal(signal))
			must(t, command.Wait())
			for name, p := range players {
				wantDisconnect(t, p.end(t), client.ReasonShutdown, "shutting down")
				if strings.Count(stdout.String(), "saved "+name+"\n") != 1 {
					t.Errorf("%s was not saved once:\n%s", name, stdout)
				}
			}
		})
	}
}

// As with `GAME serve 2>&1 | tee log`, where Ctrl-C ends tee first, and as when a
// terminal closes, which sends SIGHUP more than once.
func TestEveryPlayerIsSavedThoughTheLogHasNoReader(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a process a signal")
	}
	t.Parallel()
	command, stdout, _ := program(t, "--http", "127.0.0.1:0")
	command.Env = append(command.Env, slowly+"=save")
	reader, writer, err := os.Pipe()
	must(t, err)
	command.Stderr = writer
	must(t, command.Start())
	must(t, writer.Close())
	url := stdout.await(t, `running at (\S+)\n`)
	const players = 5
	for range players {
		must(t, dial(t, url, client.Config{}, native.Config{}).join(t))
	}

	must(t, reader.Close())
	must(t, command.Process.Signal(os.Interrupt))
	stdout.await(t, "(saved)")
	_ = command.Process.Signal(syscall.SIGHUP) // it may have finished
	must(t, command.Wait())
	if saved := strings.Count(stdout.String(), "saved"); saved != players {
		t.Errorf("%d of %d players were saved", saved, players)
	}
}

func TestASignalEndsLoading(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a process a signal")
	}
	t.Parallel()
	command, stdout, _ := program(t, "--http", "127.0.0.1:0")
	command.Env = append(command.Env, slowly+"=load")
	must(t, command.Start())
	stdout.await(t, "(loading)")
	must(t, command.Process.Signal(syscall.SIGTERM))
	must(t, command.Wait())
	if strings.Contains(stdout.String(), "loaded") {
		t.Error("it waited for the game to load")
	}
}

func TestAJSONLogHoldsNothingElse(t *testing.T) {
	t.Parallel()
	command, _, stderr := program(t, "--http", "127.0.0.1:0")
	command.Env = append(command.Env, "FORETICK_LOG_FORMAT=json")
	must(t, command.Start())
	stderr.await(t, `(?s)(a library speaks.*listening)`)
	must(t, command.Process.Kill())
	_ = command.Wait() // it reports the signal
	for line := range strings.Lines(stderr.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("the log has %q", line)
		}
	}
}

func TestAnErrorIsOneLineAndAFailingStatus(t *testing.T) {
	t.Parallel()
	command, stdout, stderr := program(t, "lab", "--json", "--loss", "2")
	if err := command.Run(); command.ProcessState.ExitCode() != 1 {
		t.Errorf("it ended with %v", err)
	}
	if want := "walkers: --loss must be from 0 to 1, not 2\n"; stderr.String() != want || stdout.String() != "" {
		t.Errorf("it printed %q and %q, want only %q", stdout, stderr, want)
	}
}
