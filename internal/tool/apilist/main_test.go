package main

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestList(t *testing.T) {
	module := fstest.MapFS{}
	for name, text := range map[string]string{
		"go.mod": "module example.com/lib\ngo 1.26",
		"lib.go": `package lib
			import "example.com/lib/internal/core"
			type Tick = core.Tick
			const Rate = 30
			type base struct{ Promoted []int }
			func (*base) Reset() {}
			type State struct { base; X float64 ` + "`wire:\"step=1\"`" + `; hidden int }
			type Stepper interface{ Step(at Tick) error }
			func Get[T any](names ...string) *core.Leak { return nil }`,
		"internal/core/core.go": `package core
			type Tick struct{ N uint32 }
			func (t Tick) Next() Tick { return t }
			type Leak struct{ Size int }
			func Unreachable() {}`,
		"page/page_js.go":      "package page\nfunc Run() {}",
		"page/serve_linux.go":  "package page\nvar Port int",
		"browser/run_js.go":    "package browser\nfunc Run() {}",
		"examples/game/use.go": "package game\nfunc Play() {}",
		"cmd/tool/main.go":     "package main\nfunc Exported() {}\nfunc main() {}",
	} {
		module[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, module); err != nil {
		t.Fatal(err)
	}
	got, err := list(dir)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"browser.Run func() // js/wasm only",
		"internal/core.Leak type comparable struct",
		"internal/core.Leak.Size field int",
		"lib.Get func[T interface{}](...string) (*internal/core.Leak)",
		"lib.Rate const untyped int = 30",
		"lib.State type struct",
		"lib.State.Promoted field []int",
		"lib.State.Reset pointer method()",
		"lib.State.X field float64 `wire:\"step=1\"`",
		"lib.Stepper type interface{Step(lib.Tick) (error)}",
		"lib.Tick type comparable struct",
		"lib.Tick.N field uint32",
		"lib.Tick.Next method() (lib.Tick)",
		"page.Port var int // native only",
		"page.Run func() // js/wasm only",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCompare(t *testing.T) {
	const recorded = "a.F func()\r\na.G func()\r\n"
	for _, c := range []struct {
		current []string
		report  string
		err     error
	}{
		{[]string{"a.F func()", "a.G func()"}, "", nil},
		{[]string{"a.F func()", "a.G func()", "a.H func()"}, "  added: a.H func()\n", errGrown},
		{[]string{"a.F func(int)"}, "changed: a.F func()\n     to: a.F func(int)\nremoved: a.G func()\n", errBroken},
	} {
		var report strings.Builder
		if err := compare(&report, recorded, c.current); !errors.Is(err, c.err) || report.String() != c.report {
			t.Errorf("%q: got %v and %q, want %v and %q", c.current, err, report.String(), c.err, c.report)
		}
	}
}
