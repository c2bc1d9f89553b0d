package grid_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
)

func TestRowsHoldEachPointBetweenTheCornersOnce(t *testing.T) {
	coordinate := rapid.OneOf(rapid.Float64Range(-100, 100), rapid.Float64Range(-1e300, 1e300))
	place := rapid.Custom(func(t *rapid.T) dmath.Vec3 {
		return dmath.Vec3{X: coordinate.Draw(t, "x"), Z: coordinate.Draw(t, "z")}
	})
	var g grid.Grid // reused, as a server's is
	rapid.Check(t, func(t *rapid.T) {
		points := rapid.SliceOf(place).Draw(t, "points")
		g.Reset()
		for i, at := range points {
			g.Add(grid.Point{At: at, Index: i})
		}
		g.Build(rapid.Float64Range(0, 50).Draw(t, "cell"))
		if len(g.Sorted()) != len(points) {
			t.Fatalf("%d points were sorted", len(g.Sorted()))
		}

		a, b := place.Draw(t, "a"), place.Draw(t, "b")
		low, high := dmath.Vec3{X: min(a.X, b.X), Z: min(a.Z, b.Z)}, dmath.Vec3{X: max(a.X, b.X), Z: max(a.Z, b.Z)}
		found := make([]int, len(points))
		for row := range g.Rows(low, high) {
			for _, p := range row {
				found[p.Index]++
			}
		}
		for i, p := range points {
			if inside := p.X >= low.X && p.X <= high.X && p.Z >= low.Z && p.Z <= high.Z; found[i] > 1 || inside && found[i] == 0 {
				t.Fatalf("%v was found %d times", p, found[i])
			}
		}
	})
}

func TestAQueryLooksAtFewPointsWhereverTheOthersAre(t *testing.T) {
	const n, cell, reach = 5000, 10, 30
	square := func(i int) dmath.Vec3 { return dmath.Vec3{X: float64(i % 70 * 10), Z: float64(i / 70 * 10)} }
	stray := func(to dmath.Vec3) func(int) dmath.Vec3 {
		return func(i int) dmath.Vec3 { return square(i).Add(to.Scale(float64(i / (n - 1)))) }
	}
	for name, place := range map[string]func(i int) dmath.Vec3{
		"a town":            square,
		"one at 1,000 km":   stray(dmath.Vec3{X: 1e6, Z: 1e6}),
		"one at the end":    stray(dmath.Vec3{X: -1e300, Z: 1e300}),
		"a road":            func(i int) dmath.Vec3 { return dmath.Vec3{X: float64(i)} },
		"two towns":         func(i int) dmath.Vec3 { return square(i / 2).Add(dmath.Vec3{Z: float64(i % 2 * 1e6)}) },
		"a row of dungeons": func(i int) dmath.Vec3 { return square(i % 50).Add(dmath.Vec3{X: float64(i / 50 * 4096)}) },
	} {
		var g grid.Grid
		for i := range n {
			g.Add(grid.Point{At: place(i), Index: i})
		}
		g.Build(cell)
		looked, corner := 0, dmath.Vec3{X: reach, Z: reach}
		for i := range n {
			for row := range g.Rows(place(i).Sub(corner), place(i).Add(corner)) {
				looked += len(row)
			}
		}
		if looked/n > 120 {
			t.Errorf("%s: a query looked at %d points", name, looked/n)
		}
	}
}
