package sight_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sight"
	"github.com/foretick/foretick/internal/engine/sim"
)

type vec = dmath.Vec3

// panel is an upright rectangle across the Z axis.
type panel struct{ left, right, bottom, top, z float64 }

func meshOf(t rapid.TB, panels ...panel) *collide.Mesh {
	var vertices []vec
	var triangles [][3]uint32
	for _, p := range panels {
		n := uint32(len(vertices))
		vertices = append(vertices, vec{X: p.left, Y: p.bottom, Z: p.z}, vec{X: p.right, Y: p.bottom, Z: p.z}, vec{X: p.right, Y: p.top, Z: p.z}, vec{X: p.left, Y: p.top, Z: p.z})
		triangles = append(triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
	}
	mesh, err := collide.NewMesh(vertices, triangles)
	if err != nil {
		t.Fatal(err)
	}
	return mesh
}

func TestWhatHidesABody(t *testing.T) {
	door := func(x float64) collide.Shape {
		return collide.Box(vec{X: x, Z: 5}, vec{X: 1, Y: 2, Z: 0.1}, dmath.Quat{})
	}
	wall := []panel{{-1, 1, -1, 1, 5}}
	for name, c := range map[string]struct {
		panels []panel
		doors  []sim.Door
		eye    sim.Eye
		move   vec
		seen   bool
	}{
		"nothing":                     {seen: true},
		"a wall":                      {panels: wall},
		"a wall behind it":            {panels: []panel{{-9, 9, -9, 9, 11}}, seen: true},
		"two that each hide a half":   {panels: []panel{{-9, 0.01, -9, 9, 3}, {-0.01, 9, -9, 9, 7}}},
		"a slit of a centimetre":      {panels: []panel{{-9, 0.1, -9, 9, 5}, {0.11, 9, -9, 9, 5}}, seen: true},
		"an eye that can step aside":  {panels: wall, eye: sim.Eye{Across: 2}, seen: true},
		"an eye that can jump":        {panels: wall, eye: sim.Eye{Up: 1.5}, seen: true},
		"an eye that can duck":        {panels: wall, eye: sim.Eye{Down: 1.5}, seen: true},
		"an eye that runs into it":    {panels: wall, eye: sim.Eye{Move: vec{Z: 7}}},
		"an eye that slides along it": {panels: []panel{{-9, 1, -9, 9, 0.1}}, eye: sim.Eye{Move: vec{X: 2, Z: 2}}, seen: true},
		"a body on its way out":       {panels: wall, move: vec{X: 2}, seen: true},
		"a closed door":               {doors: []sim.Door{{Now: door(0), Soon: door(0)}}},
		"a door about to open":        {doors: []sim.Door{{Now: door(0), Soon: door(1)}}, seen: true},
	} {
		var o sight.Outlook
		o.Set(meshOf(t, c.panels...), c.doors, []sim.Eye{c.eye}, 0)
		body, memory := sight.Body{Middle: vec{Z: 10}, Radius: 0.4, Reach: 0.9, Move: c.move}, new(sight.Memory)
		for look := range 2 {
			if seen := new(sight.Search).Sees(&o, &body, memory); seen != c.seen {
				t.Errorf("%s, look %d: seen is %t", name, look, seen)
			}
		}
	}
}

// One memory serves all the looks, whatever has moved or been replaced between them.
func TestABodyThatARayReachesIsSeen(t *testing.T) {
	var search sight.Search
	var memory sight.Memory
	var o sight.Outlook
	hidden := 0
	rapid.Check(t, func(t *rapid.T) {
		r := dmath.NewRand(rapid.Uint64().Draw(t, "seed"))
		panels := make([]panel, 1+r.IntN(12))
		for i := range panels {
			x, y := r.Range(-4, 2), r.Range(-4, 2)
			panels[i] = panel{x, x + r.Range(0.5, 4), y, y + r.Range(0.5, 4), r.Range(1, 8)}
		}
		mesh := meshOf(t, panels...)
		for range 10 {
			eye := vec{X: r.Range(-3, 3), Y: r.Range(-3, 3)}
			body := sight.Body{Middle: vec{X: r.Range(-3, 3), Y: r.Range(-3, 3), Z: 10}, Radius: 0.4, Reach: 0.9}
			o.Set(mesh, nil, []sim.Eye{{From: eye}}, 0)
			if search.Sees(&o, &body, &memory) {
				continue
			}
			hidden++
			for range 50 { // the culler adds a margin of 0.1
				point := body.Middle.Add(dmath.Yaw(r.Range(0, 7)).Rotate(vec{X: 0.3, Y: r.Range(-0.8, 0.8)}))
				if _, blocked := mesh.Ray(eye, point.Sub(eye)); !blocked {
					t.Fatalf("from %v, the point %v of the body at %v is in sight", eye, point, body.Middle)
				}
			}
		}
	})
	if hidden == 0 {
		t.Error("no body was hidden")
	}
}
