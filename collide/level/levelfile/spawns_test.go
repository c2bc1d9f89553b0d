package levelfile_test

import (
	"math"
	"strings"
	"testing"
)

func stacked(layers int) string { return floor + strings.Repeat("f 1 2 3 4\n", layers-1) }

// Each spawn point that is chosen costs a few dozen queries through every layer.
func TestFewerSpawnPointsAreTriedWhereFacesAreStacked(t *testing.T) {
	for layers, most := range map[int]int{1000: 25, 20_000: 2} {
		spawns := mustLoad(t, "a.obj", stacked(layers), "").Spawns
		if len(spawns) == 0 || len(spawns) > most {
			t.Errorf("%d layers gave %d spawn points, want 1 to %d", layers, len(spawns), most)
		}
		for _, spawn := range spawns {
			if math.Abs(spawn.Position.Y) > 0.02 {
				t.Errorf("%v is not on the floor", spawn.Position)
			}
		}
	}
}

func BenchmarkStackedFaces(b *testing.B) {
	for b.Loop() {
		mustLoad(b, "a.obj", stacked(1000), "")
	}
}
