package host_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
)

// asProgram, in the environment, makes the test binary the program of savingApp.
const asProgram = "HOST_TEST_AS_PROGRAM"

func savingApp(saves io.Writer) host.App {
	return appOf(func(game *foretick.Game, _ host.Options) {
		game.Leave = func(_ *foretick.World, p foretick.Player) { fmt.Fprintln(saves, "saved", p.Name) }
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
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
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
