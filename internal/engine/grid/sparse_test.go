package grid_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
)

func TestASparseSetFindsWhatItHoldsOnce(t *testing.T) {
	coordinate := rapid.OneOf(rapid.Float64Range(-40, 40), rapid.Float64Range(-1e300, 1e300))
	place := rapid.Custom(func(t *rapid.T) dmath.Vec3 {
		return dmath.Vec3{X: coordinate.Draw(t, "x"), Z: coordinate.Draw(t, "z")}
	})
	rapid.Check(t, func(t *rapid.T) {
		set, held := grid.NewSparse(rapid.Float64Range(1, 50).Draw(t, "cell")), map[int]dmath.Vec3{}
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, 40), 0, 200).Draw(t, "toggled") {
			if at, ok := held[i]; ok {
				set.Remove(grid.Point{At: at, Index: i})
				delete(held, i)
			} else {
				held[i] = place.Draw(t, "at")
				set.Add(grid.Point{At: held[i], Index: i})
			}
		}
		a, b := place.Draw(t, "a"), place.Draw(t, "b")
		low, high := dmath.Vec3{X: min(a.X, b.X), Z: min(a.Z, b.Z)}, dmath.Vec3{X: max(a.X, b.X), Z: max(a.Z, b.Z)}
		found := map[int]bool{}
		for row := range set.Rows(low, high) {
			for _, p := range row {
				if at, ok := held[p.Index]; !ok || at != p.At || found[p.Index] {
					t.Fatalf("%v is not held, or was found twice", p)
				}
				found[p.Index] = true
			}
		}
		for i, at := range held {
			if low.X <= at.X && at.X <= high.X && low.Z <= at.Z && at.Z <= high.Z && !found[i] {
				t.Fatalf("%v was not found", at)
			}
		}
	})
}
