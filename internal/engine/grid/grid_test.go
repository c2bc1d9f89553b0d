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
