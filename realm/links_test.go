//go:build !js

package realm_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAProgramLinksOnlyWhatItUses(t *testing.T) {
	for _, c := range []struct {
		goos, goarch, pkg string
		barred            []string
	}{
		{"js", "wasm", ".", []string{"realm/ledger", "realm/node", "realm/store", "foretick/lasting", "foretick/server"}},
		{"linux", "amd64", "../host", []string{"sqlite", "pgx", "goose", "nats"}},
	} {
		list := exec.Command("go", "list", "-deps", c.pkg)
		list.Env = append(list.Environ(), "GOOS="+c.goos, "GOARCH="+c.goarch)
		packages, err := list.Output()
		must(t, err)
		for _, name := range c.barred {
			if strings.Contains(string(packages), name) {
				t.Errorf("%s links %s on %s", c.pkg, name, c.goos)
			}
		}
	}
}
