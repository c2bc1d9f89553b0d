//go:build e2e

package frozen_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
	"github.com/foretick/foretick/internal/tool/gen"
)

// TestEverySampleOpensInALaterRelease makes a copy of the library in which the kit has
// gained fields and the wire is coded otherwise, and opens the samples with that.
func TestEverySampleOpensInALaterRelease(t *testing.T) {
	root, later := browsertest.Workspace(t), t.TempDir()
	for name := range strings.Lines(browsertest.Command(t, root, "git", "ls-files", "--cached", "--others", "--exclude-standard")) {
		name = strings.TrimSpace(name)
		if data, err := os.ReadFile(filepath.Join(root, name)); err == nil {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(later, name)), 0o777))
			must(t, os.WriteFile(filepath.Join(later, name), data, 0o666))
		}
	}
	edit := func(name, pattern, replacement string) {
		text, err := os.ReadFile(filepath.Join(later, name))
		must(t, err)
		if !regexp.MustCompile(pattern).Match(text) {
			t.Fatalf("%s no longer has %s: change something else there", name, pattern)
		}
		must(t, os.WriteFile(filepath.Join(later, name), regexp.MustCompile(pattern).ReplaceAll(text, []byte(replacement)), 0o666))
	}
	const field = "$0\tMorale float64 `foretick:\"added,step=0.1\"`\n"
	edit("kit/state.go", `type (State|Input) struct {\n`, field)
	edit("kit/events.go", `type Shot struct {\n`, field)
	edit("kit/internal/buff/buff.go", `type Buff struct {\n`, field)
	must(t, gen.Write(gen.Config{Dir: filepath.Join(later, "kit")}))

	// Each field that changes now has three more bits before it.
	edit("wire/field/field.go", `\tw.Enter\(f.Schema.Name\)\n`, "$0\tw.Bits(5, 3)\n")
	edit("wire/field/field.go", `\tcase changed:\n`, "$0\t\tr.Skip(3)\n")
	edit("wire/schema.go", `const formatVersion = `, "${0}100 + ")

	browsertest.Command(t, later, "go", "test", "-vet=off", "./internal/test/frozen", "./internal/engine/playback")
}
