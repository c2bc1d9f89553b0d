package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"foretick": main}) }

func TestGen(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/gen", Setup: setUpGameModule})
}

// setUpGameModule makes a script's directory a module that uses this copy of
// the library, and lends it the go command's caches.
func setUpGameModule(env *testscript.Env) error {
	names := []string{"GOMOD", "GOCACHE", "GOMODCACHE", "GOFLAGS"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		return err
	}
	values := strings.Split(string(out), "\n")
	env.Setenv("GOCACHE", values[1])
	env.Setenv("GOMODCACHE", values[2])
	env.Setenv("GOFLAGS", values[3])
	env.Setenv("GOPROXY", "off")
	const library = "github.com/foretick/foretick"
	mod := fmt.Appendf(nil, "module example.com/game\n\ngo 1.26.0\n\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", library, filepath.Dir(values[0]))
	return os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), mod, 0o666)
}
