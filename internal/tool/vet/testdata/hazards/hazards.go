package hazards

import (
	secure "crypto/rand"
	"maps"
	"math"
	old "math/rand"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick"
)

func clock(_ foretick.Step, then time.Time) {
	_ = time.Now()       // want `time.Now uses the wall clock: count ticks`
	_ = time.Since(then) // want `time.Since uses the wall clock`
	_ = then.After(then.Add(time.Second))
}

func chance(s foretick.Step) {
	_ = rand.IntN(6)        // want `math/rand/v2.IntN gives other numbers .*: draw from Step.Rand`
	_ = rand.N(6)           // want `math/rand/v2.N gives`
	_ = old.Int()           // want `math/rand.Int gives`
	_, _ = secure.Read(nil) // want `crypto/rand.Read gives`
	_ = secure.Reader       // want `crypto/rand.Reader gives`
	_ = rand.New(rand.NewPCG(1, 2)).IntN(6)
	_ = s.Rand()
}

func order(_ *foretick.World, m map[string]int) {
	for name := range m { // want `ranging over the map m visits it in a random order`
		_ = name
	}
	for range m {
	}
	_ = slices.Collect(maps.Values(m)) // want `maps.Values visits a map in a random order`
	_ = maps.All(m)                    // want `maps.All visits`
	_ = slices.Sorted(maps.Keys(m))
}

func goroutines(_ foretick.Step, group *sync.WaitGroup) {
	go func() {}()      // want `a goroutine runs in no fixed order`
	group.Go(func() {}) // want `starts a goroutine`
}

func mathematics(_ foretick.Step, x float64) {
	_ = math.Sin(x)    // want `math.Sin gives different bits on different CPUs: use dmath.Sin`
	_ = math.Pow(x, x) // want `math.Pow gives different bits`
	_ = math.Sqrt(math.Floor(math.Abs(x)))
}

type body struct{ speed float64 }

func square(x float64) float64 {
	return x * x // want `fuse x \* x`
}

func fused(_ foretick.Step, a, b, c float64, p *body) {
	_ = a*b + c      // want `some CPUs fuse a \* b with the sum .*: write float64\(a \* b\)`
	_ = c - -(a * b) // want `fuse a \* b`
	c += a * b       // want `fuse a \* b`
	local := a * c   // want `fuse a \* c`
	copied := local
	_ = copied + b
	p.speed *= a // want `write p.speed = float64\(p.speed \* a\)`
	p.speed++
	_ = square(a) + b
	branch := b * c // want `fuse b \* c`
	if a > 0 {
		branch = 0
	}
	_ = branch - a
}

func notFused(_ foretick.Step, a, b, c float64, i int) {
	_ = float64(a*b) + c
	_ = a*b/c + c
	_ = (a + b) * c
	_ = 2*math.Pi + c
	_ = i*i + i
	replaced := a * b
	replaced = c
	_ = replaced + a
	c = c + a
	c *= b
}

func silenced(_ foretick.Step) {
	_ = time.Now() //foretick:ignore only logged
	_ = time.Now() // want `wall clock`
	//foretick:ignore only logged
	_ = time.Now()
	_ = time.Now() //foretick:ignore // want `needs a reason` `wall clock`
	profile()      //foretick:ignore nothing that it does reaches the state
}

func profile() { _ = time.Now() }
