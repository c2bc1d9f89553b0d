package level_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	arenalevel "github.com/foretick/foretick/examples/arena/level"
)

func at(x, y, z float64) dmath.Vec3 { return dmath.Vec3{X: x, Y: y, Z: z} }

func load(t *testing.T) *level.Level {
	t.Helper()
	l, summary, err := arenalevel.Load()
	if err != nil {
		t.Fatal(err)
	}
	if summary.Degenerate > 0 || len(summary.Warnings) > 0 || summary.Spawns != 16 {
		t.Fatal(summary)
	}
	return l
}

func TestTheCentreIsOpenAndFlat(t *testing.T) {
	l := load(t)
	if l.Mesh.Overlaps(collide.Box(at(0, 10.001, 0), at(15, 10, 15), dmath.Yaw(0))) {
		t.Error("something stands in the centre")
	}
	for x := -15.0; x <= 15; x++ {
		for z := -15.0; z <= 15; z++ {
			if hit, ok := l.Mesh.Ray(at(x, 1, z), at(0, -2, 0)); !ok || math.Abs(hit.Point.Y) > 1e-6 {
				t.Fatalf("the ground at (%v, %v) is not at height 0", x, z)
			}
		}
	}
}

func TestSpawnPointsAreOnTheGroundOutsideRegions(t *testing.T) {
	l := load(t)
	for _, s := range l.Spawns {
		if _, ok := l.Mesh.Ray(s.Position.Add(at(0, 0.01, 0)), at(0, -0.02, 0)); !ok {
			t.Errorf("%v is not on the ground", s.Position)
		}
		for _, r := range l.Regions {
			if r.Volume.Contains(s.Position) {
				t.Errorf("%v is in %s", s.Position, r.Name)
			}
		}
	}
}

func TestEverySurfaceHasAColour(t *testing.T) {
	for _, s := range load(t).Surfaces {
		if !s.Color.Valid {
			t.Errorf("%q has none", s.Name)
		}
	}
}

// follow traces the ground along a line, and reports whether it stays walkable
// with this much headroom and ends at the height of to.
func follow(mesh *collide.Mesh, from, to dmath.Vec3, headroom float64) bool {
	const probes, stepHeight = 199, 0.25
	height := from.Y
	for i := range probes + 1 {
		above := from.Lerp(to, float64(i)/probes)
		above.Y = height + stepHeight
		ground, ok := mesh.Ray(above, at(0, -2*stepHeight, 0))
		if _, roofed := mesh.Ray(above, at(0, headroom-stepHeight, 0)); !ok || roofed || ground.Normal.Y < 0.5 {
			return false
		}
		height = ground.Point.Y
	}
	return math.Abs(height-to.Y) < 1e-6
}

func TestTheDocumentedWalks(t *testing.T) {
	mesh := load(t).Mesh
	for _, walk := range []struct {
		name     string
		from, to dmath.Vec3
		headroom float64
		passable bool
	}{
		{"stairs", at(0, 0, 20), at(0, 2, 28), 1.6, true},
		{"gentle ramp", at(-14, 0, 16), at(-14, 2, 28), 1.6, true},
		{"45° ramp", at(8, 0, 22), at(8, 2, 28), 1.6, true},
		{"upper ramp", at(0, 2, 32), at(-12, 4, 32), 1.6, true},
		{"steep slope", at(14, 0, 22), at(14, 2, 28), 1.6, false},
		{"tunnel, crouched", at(-20, 0, 0), at(-32, 0, 0), 0.8, true},
		{"tunnel, standing", at(-20, 0, 0), at(-32, 0, 0), 1.6, false},
		{"to the open edge", at(17, 0, 7), at(19.9, 0, 7), 1.6, true},
		{"over the open edge", at(17, 0, 7), at(20.1, 0, 7), 1.6, false},
		{"tower top", at(0, 5, -28.1), at(0, 5, -31), 1.6, true},
	} {
		if got := follow(mesh, walk.from, walk.to, walk.headroom); got != walk.passable {
			t.Errorf("%s: passable is %v", walk.name, got)
		}
	}
}
