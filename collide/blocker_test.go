package collide_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/collide"
)

func TestBlockerAgreesWithRay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSampler(t)
		s.grid = false // where a segment only touches, the two may differ
		mesh, err := s.soup(60)
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			from, motion := s.origin.Add(s.offset(5)), s.offset(8)
			_, want := mesh.Ray(from, motion)
			triangle, found := mesh.Blocker(from, motion)
			if found != want {
				t.Fatalf("from %v by %v: found is %t", from, motion, found)
			}
			corners := mesh.Triangle(triangle)
			if _, hit := collide.Ray(from, motion, collide.Triangle(corners[0], corners[1], corners[2])); found && !hit {
				t.Fatalf("from %v by %v: triangle %d is not in the way", from, motion, triangle)
			}
		}
	})
}

func TestNothingSlipsBetweenTwoTrianglesOfABlocker(t *testing.T) {
	mesh, err := collide.NewMesh([]vec{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}}, [][3]uint32{{0, 1, 2}, {0, 2, 3}})
	if err != nil {
		t.Fatal(err)
	}
	for i := 1; i < 100; i++ {
		seam := vec{X: float64(i) / 100, Y: float64(i) / 100}
		for _, way := range []vec{{Z: 1}, {X: 0.3, Y: -0.7, Z: -1.1}} {
			if _, found := mesh.Blocker(seam.Sub(way), way.Scale(2)); !found {
				t.Fatalf("a segment along %v passes at %v", way, seam)
			}
		}
	}
}
