package reach

import (
	"math"
	"time"

	"game/library"
	"game/middle"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
)

type none = foretick.NoInput

func NewGame() *foretick.Game {
	_ = time.Now()
	captured := func() { _ = time.Now() } // want `wall clock`
	unused := func() { _ = time.Now() }
	unused()
	kind := foretick.Kind[none, none]{
		Sanitize: sanitize,
		Repeat:   makeHook(),
		Neutral:  func(*none) { captured() },
	}
	kind.Mismatch = func(_, _ *none) bool { return time.Now().IsZero() } // want `wall clock`
	return &foretick.Game{Declares: []foretick.Declaration{
		kind,
		foretick.Event[none]{Same: func(_, _ *none) bool { return time.Now().IsZero() }}, // want `wall clock`
		foretick.Asset[int]{Decode: func([]byte) (int, error) { return time.Now().Day(), nil }},
	}}
}

func sanitize(*none) { _ = time.Now() } // want `wall clock`

func makeHook() func(*none) {
	_ = time.Now()
	return func(*none) { _ = time.Now() } // want `wall clock`
}

type timer[T any] struct{ ring func() }

func (t timer[T]) start() {
	t.start()
	t.ring()
	_ = time.Now() // want `wall clock`
}

var (
	alarm  = timer[int]{ring: func() { _ = time.Now() }}  // want `wall clock`
	curves = []func(float64) float64{math.Exp, math.Sqrt} // want `math.Exp`
)

func step(_ foretick.Step) {
	alarm.start()
	for _, curve := range curves {
		curve(dmath.Sin(1))
	}
	library.Pure()
	library.Excused()
	library.Stamp()       // want `library.Stamp reaches game/library/library.go:\d+, where time.Now uses the wall clock: count ticks`
	library.Dice{}.Roll() // want `\(library.Dice\).Roll reaches .* math/rand.Int`
	library.Hook()        // want `library.Hook reaches .* time.Now`
	middle.Relay()        // want `middle.Relay reaches game/library/library.go`
}

func notAStep() { library.Stamp() }
