package gen_test

import (
	"testing"

	"github.com/foretick/foretick/internal/tool/gen"
)

// The fixture's tests say nothing about the generator unless its files are current.
// Scripts in cmd/foretick cover faults and the command line.
func TestFixtureIsCurrent(t *testing.T) {
	for _, c := range []gen.Config{
		{Dir: "fixture/part"},
		{Dir: "../../../lasting"},
		{Dir: "fixture", TS: "fixture/testdata/fixture.ts", TSTypes: []string{"github.com/foretick/foretick/internal/tool/gen/fixture/part.Hit"}},
	} {
		if stale, err := gen.Stale(c); len(stale) > 0 || err != nil {
			t.Errorf("%s: stale files %v, error %v: run go generate", c.Dir, stale, err)
		}
	}
}
