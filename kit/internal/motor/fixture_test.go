package motor_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

type vec = dmath.Vec3

const tick = 1.0 / 30

// geometry builds a level out of separate triangles.
type geometry struct {
	vertices  []vec
	triangles [][3]uint32
}

func (g *geometry) triangle(a, b, c vec) {
	i := uint32(len(g.vertices))
	g.vertices = append(g.vertices, a, b, c)
	g.triangles = append(g.triangles, [3]uint32{i, i + 1, i + 2})
}

func (g *geometry) quad(a, b, c, d vec) {
	g.triangle(a, b, c)
	g.triangle(a, c, d)
}

// profile extrudes a line of (x, y) pairs along Z, in strips that leave plenty
// of seams.
func (g *geometry) profile(xy ...float64) *geometry {
	for i := 0; i+3 < len(xy); i += 2 {
		for z := -20.0; z < 20; z++ {
			a, b := vec{X: xy[i], Y: xy[i+1], Z: z}, vec{X: xy[i+2], Y: xy[i+3], Z: z}
			g.quad(a, b, b.Add(vec{Z: 1}), a.Add(vec{Z: 1}))
		}
	}
	return g
}

// wall stands a thin wall on the line from a to b.
func (g *geometry) wall(a, b vec) *geometry {
	g.quad(a, b, b.Add(vec{Y: 5}), a.Add(vec{Y: 5}))
	return g
}

func (g *geometry) mesh(t testing.TB) *collide.Mesh {
	t.Helper()
	mesh, err := collide.NewMesh(g.vertices, g.triangles)
	if err != nil {
		t.Fatal(err)
	}
	return mesh
}

func profile(xy ...float64) *geometry { return new(geometry).profile(xy...) }

func floor() *geometry { return profile(-50, 0, 50, 0) }

// ramp rises from x = 1 to a landing 3 m up.
func ramp(degrees float64) *geometry {
	return profile(-50, 0, 1, 0, 1+3/tan(degrees), 3, 50, 3)
}

// stairs rise from x = 1 to a landing.
func stairs(count int, rise, tread float64) *geometry {
	xy := []float64{-50, 0}
	for i := range count {
		x, y := 1+float64(float64(i)*tread), float64(float64(i)*rise)
		xy = append(xy, x, y, x, y+rise)
	}
	return profile(append(xy, 50, xy[len(xy)-1])...)
}

// ledge ends at x = 1, over a floor 20 m down.
func ledge() *geometry { return profile(-50, 0, 1, 0, 1, -20, 50, -20) }

func tan(degrees float64) float64 {
	return dmath.Sin(degrees*math.Pi/180) / dmath.Cos(degrees*math.Pi/180)
}

// round rounds as the motor's caller does after every tick.
func round(b motor.Body) motor.Body {
	for _, x := range [...]*float64{&b.Position.X, &b.Position.Y, &b.Position.Z, &b.Velocity.X, &b.Velocity.Y, &b.Velocity.Z} {
		*x = float64(math.Round(*x*1024) / 1024)
	}
	return b
}

// character steps a body, and fails the test if it ever passes through the mesh
// or ends a tick too deep in anything.
type character struct {
	motor.Body
	t        testing.TB
	config   motor.Config
	world    motor.World
	maxDepth float64
}

func spawn(t testing.TB, g *geometry, at vec) *character {
	t.Helper()
	return spawnIn(t, motor.World{Mesh: g.mesh(t)}, at)
}

func spawnIn(t testing.TB, world motor.World, at vec) *character {
	c := &character{t: t, config: motor.DefaultConfig(), world: world, maxDepth: 0.005}
	c.place(at)
	return c
}

func (c *character) place(at vec) { c.Body = round(motor.Place(&c.config, c.world, at)) }

func (c *character) step(intent motor.Intent) motor.Outcome {
	before := c.Body
	body, outcome := motor.Step(&c.config, c.world, before, intent)
	c.Body = round(body)
	depth := motor.Depth(&c.config, c.world, c.Body)
	through := motor.PassedThrough(&c.config, c.world.Mesh, before.Position, c.Position)
	if through || depth > c.maxDepth || !c.Position.IsFinite() {
		c.t.Helper()
		c.t.Fatalf("from %+v with %+v to %+v: passed through %v, depth %v", before, intent, c.Body, through, depth)
	}
	return outcome
}

func (c *character) run(ticks int, intent motor.Intent) {
	c.t.Helper()
	for range ticks {
		c.step(intent)
	}
}

// cruise requires the body to stay on the ground at the wished velocity.
func (c *character) cruise(ticks int, intent motor.Intent) {
	c.t.Helper()
	for i := range ticks {
		before := c.Body
		c.step(intent)
		moved := c.Position.Sub(before.Position)
		moved.Y = 0
		if !c.Grounded || moved.Dist(intent.Velocity.Scale(tick)) > 0.002 {
			c.t.Fatalf("tick %d at %v: went from %+v to %+v", i, intent.Velocity, before, c.Body)
		}
	}
}

// wantStill requires the body not to change at all.
func (c *character) wantStill(intent motor.Intent) {
	c.t.Helper()
	before := c.Body
	for range 10 {
		if c.step(intent); c.Body != before {
			c.t.Fatalf("a still body changed from %+v to %+v", before, c.Body)
		}
	}
}

func (c *character) want(what string, got, want, tolerance float64) {
	c.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		c.t.Fatalf("%s = %v, want %v within %v; body %+v", what, got, want, tolerance, c.Body)
	}
}

func (c *character) require(ok bool, what string) {
	c.t.Helper()
	if !ok {
		c.t.Fatalf("want %s; body %+v", what, c.Body)
	}
}

func towards(x, z float64) motor.Intent { return motor.Intent{Velocity: vec{X: x, Z: z}} }
