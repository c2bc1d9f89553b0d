package motor_test

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

var walkSeconds = flag.Int("walk-seconds", 20, "simulated time for which each random walker roams")

// walker runs, sprints, crouches, jumps and pauses at random.
type walker struct {
	dmath.Rand
	held motor.Intent
}

func (w *walker) next() motor.Intent {
	if w.IntN(30) == 0 {
		speed := [...]float64{0, 2, 4, 4, 4, 6, 6, 18}[w.IntN(8)]
		w.held = motor.Intent{Velocity: dmath.Yaw(w.Range(0, 2*math.Pi)).Rotate(vec{Z: speed}), Crouch: speed == 2}
	}
	intent := w.held
	intent.Jump = w.IntN(90) == 0
	return intent
}

// respawn drops the character onto a random place that has room for it.
func (c *character) respawn(r *dmath.Rand) {
	for {
		corners := c.world.Mesh.Triangle(r.IntN(c.world.Mesh.Len()))
		c.Body = motor.Body{Position: corners[0].Lerp(corners[1], 0.5).Lerp(corners[2], 0.3).Add(vec{Y: 0.5})}
		if motor.Depth(&c.config, c.world, c.Body) == 0 {
			c.place(c.Position)
			return
		}
	}
}

// roam lets random walkers loose on a mesh, and calls observe after each step.
func roam(t *testing.T, mesh *collide.Mesh, walkers, seconds int, observe func(*character)) {
	for seed := range uint64(walkers) {
		w := walker{Rand: dmath.NewRand(seed)}
		c := spawnIn(t, motor.World{Mesh: mesh}, vec{})
		c.maxDepth = 0.02
		c.respawn(&w.Rand)
		for range seconds * 30 {
			c.step(w.next())
			observe(c)
			if c.Position.Y < mesh.Bounds().Min.Y-5 {
				c.respawn(&w.Rand)
			}
		}
	}
}

// testWalkers roams a level at the origin and 5 km away.
func testWalkers(t *testing.T, g *geometry) {
	for _, shift := range []vec{{}, {X: 4000.3, Y: 100.1, Z: -3000.7}} {
		shifted := geometry{triangles: g.triangles}
		for _, v := range g.vertices {
			shifted.vertices = append(shifted.vertices, v.Add(shift))
		}
		steps, grounded, deepest := 0, 0, 0.0
		roam(t, shifted.mesh(t), 50, *walkSeconds, func(c *character) {
			steps++
			if c.Grounded {
				grounded++
			}
			deepest = max(deepest, motor.Depth(&c.config, c.world, c.Body))
		})
		t.Logf("shifted by %v: %d steps, %d on the ground, at most %.4f m deep", shift, steps, grounded, deepest)
		if grounded < steps/3 {
			t.Error("the walkers hardly walked")
		}
	}
}

// hills returns rolling ground of side by side squares of one metre.
func hills(side int) *geometry {
	var g geometry
	row := uint32(side + 1)
	for z := range row {
		for x := range row {
			y := dmath.Sin(float64(x)*0.4) * dmath.Cos(float64(z)*0.3)
			g.vertices = append(g.vertices, vec{X: float64(x), Y: y, Z: float64(z)})
			if i := z*row + x; x > 0 && z > 0 {
				g.triangles = append(g.triangles, [3]uint32{i, i - 1, i - row}, [3]uint32{i - 1, i - row, i - row - 1})
			}
		}
	}
	return &g
}

// junkyard is hills strewn with triangles at all angles, which make the wedges,
// spikes and slots that no designer would.
func junkyard() *geometry {
	g, r := hills(30), dmath.NewRand(1)
	for range 400 {
		at := vec{X: r.Range(0, 30), Y: r.Range(-1, 1.5), Z: r.Range(0, 30)}
		corner := func() vec { return at.Add(vec{X: r.Range(-1.5, 1.5), Y: r.Range(-1, 1), Z: r.Range(-1.5, 1.5)}) }
		g.triangle(corner(), corner(), corner())
	}
	return g
}

func TestRandomWalkersInAJunkyard(t *testing.T) {
	testWalkers(t, junkyard())
}

func TestRandomWalkersOnAnExportedLevel(t *testing.T) {
	dir := os.Getenv("FORETICK_TEST_DATA")
	if dir == "" {
		t.Skip("FORETICK_TEST_DATA is not set")
	}
	level, _, err := levelfile.Load(filepath.Join(dir, "levels", "nav_test.obj"))
	if err != nil {
		t.Fatal(err)
	}
	testWalkers(t, &geometry{level.Vertices, level.Triangles})
}

func TestSameBitsOnEveryPlatform(t *testing.T) {
	hash := fnv.New64a()
	roam(t, junkyard().mesh(t), 5, 20, func(c *character) {
		unrounded, outcome := motor.Step(&c.config, c.world, c.Body, towards(1, 3))
		fmt.Fprintln(hash, c.Body, unrounded, outcome)
	})
	if got, want := hash.Sum64(), uint64(0x58b4244df6db7e9b); got != want {
		t.Errorf("hash of the walk = %#x, want %#x", got, want)
	}
}

func TestNoTunnellingThroughAThinWall(t *testing.T) {
	world := motor.World{Mesh: floor().profile(0, 0, 0, 1, 0, 50).mesh(t)}
	rapid.Check(t, func(r *rapid.T) {
		c := spawnIn(t, world, vec{X: rapid.Float64Range(-3, -0.3).Draw(r, "start")})
		intent := motor.Intent{
			Velocity: dmath.Yaw(rapid.Float64Range(0.1, 3).Draw(r, "yaw")).Rotate(vec{Z: 18}),
			Jump:     rapid.Bool().Draw(r, "jump"),
			Crouch:   rapid.Bool().Draw(r, "crouch"),
		}
		for range 25 {
			if c.step(intent); c.Position.X > -0.298 {
				r.Fatalf("reached %v", c.Position)
			}
		}
	})
}

func TestNoTunnellingInALongFall(t *testing.T) {
	world := motor.World{Mesh: floor().mesh(t)}
	rapid.Check(t, func(r *rapid.T) {
		c := spawnIn(t, world, vec{Y: rapid.Float64Range(1, 3000).Draw(r, "height"), Z: rapid.Float64Range(-5, 5).Draw(r, "z")})
		intent := motor.Intent{Crouch: rapid.Bool().Draw(r, "crouch")}
		for !c.Grounded {
			c.step(intent)
		}
		if c.Position.Y != 0 {
			r.Fatalf("landed at %v", c.Position)
		}
	})
}

func TestFinelyTessellatedGroundNeitherSticksNorAllocates(t *testing.T) {
	g := hills(150)
	for i, v := range g.vertices {
		g.vertices[i] = vec{X: v.X * 0.04, Y: v.X * 0.01, Z: v.Z * 0.04}
	}
	c := spawn(t, g, vec{X: 1, Y: 0.3, Z: 1})
	c.world.Platforms = []motor.Platform{{ID: 1, Center: vec{X: 4, Z: 1}, Half: vec{X: 1, Y: 1, Z: 1}}}
	c.cruise(25, towards(4, 4))
	// Every run takes the same steps, and the mean leaves out the runtime's own allocations.
	allocations := testing.AllocsPerRun(10, func() {
		w, body := walker{Rand: dmath.NewRand(1)}, c.Body
		for range 100 {
			body, _ = motor.Step(&c.config, c.world, body, w.next())
		}
	})
	c.want("allocations", allocations, 0, 0)
}

// BenchmarkStep has 300 characters take turns, spread over the whole level.
func BenchmarkStep(b *testing.B) {
	flat := hills(71)
	for i := range flat.vertices {
		flat.vertices[i].Y = 0
	}
	for _, level := range []struct {
		name     string
		geometry *geometry
	}{{"flat-10k", flat}, {"hills-10k", hills(71)}, {"hills-1M", hills(708)}} {
		b.Run(level.name, func(b *testing.B) { benchmarkRunning(b, level.geometry.mesh(b)) })
	}
}

func benchmarkRunning(b *testing.B, mesh *collide.Mesh) {
	config, world, r := motor.DefaultConfig(), motor.World{Mesh: mesh}, dmath.NewRand(1)
	side := mesh.Bounds().Max.X
	var bodies [300]motor.Body
	var intents [len(bodies)]motor.Intent
	b.ReportAllocs()
	for n := 0; b.Loop(); n++ {
		i := n % len(bodies)
		if p := bodies[i].Position; min(p.X, p.Z) < 1 || max(p.X, p.Z) > side-1 {
			ground, _ := mesh.Ray(vec{X: r.Range(2, side-2), Y: 5, Z: r.Range(2, side-2)}, vec{Y: -10})
			bodies[i] = motor.Place(&config, world, ground.Point)
			intents[i].Velocity = dmath.Yaw(r.Range(0, 2*math.Pi)).Rotate(vec{Z: 4})
		}
		body, _ := motor.Step(&config, world, bodies[i], intents[i])
		bodies[i] = round(body)
	}
}
