package recipes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

func TestTheManualShowsTheCodeThatIsTested(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		check(t, err)
		return strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	paths, err := filepath.Glob("*_test.go")
	check(t, err)
	var code strings.Builder
	for _, path := range paths {
		code.WriteString(read(path))
	}
	blocks := regexp.MustCompile("(?s)```(?:go|toml)\n(.*?)\n```").FindAllStringSubmatch(read("../../../docs/recipes.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(code.String(), block[1]) {
			t.Errorf("this is not in the package:\n%s", block[1])
		}
	}
}

type rig struct {
	*realmlab.Lab
	t *testing.T
}

func start(t *testing.T, types ...realm.Type) rig {
	l, err := realmlab.New(realm.Config{Types: types}, realmlab.Config{})
	check(t, err)
	t.Cleanup(l.Close)
	return rig{l, t}
}

func (r rig) join(config realmlab.PlayerConfig) *realmlab.Player {
	r.t.Helper()
	p, err := r.Join(config)
	check(r.t, err)
	r.until("a player is in", p.Playing)
	return p
}

func (r rig) until(what string, done func() bool) {
	r.t.Helper()
	if err := r.RunUntil(time.Minute, done); err != nil {
		r.t.Fatalf("waiting until %s: %v", what, err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
