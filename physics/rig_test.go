package physics_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
	"github.com/foretick/foretick/server"
)

type vec = dmath.Vec3

const gravity = 9.81

// Thing is a body of any model.
//
//foretick:gen
type Thing struct {
	physics.Body
	Sort uint16
}

func (t *Thing) Model() *physics.Model { return models[t.Sort] }

// Gate is a sensor of any model.
//
//foretick:gen
type Gate struct {
	physics.Sensor
	Sort uint16
}

func (g *Gate) Model() *physics.Model { return models[g.Sort] }

// Hand is how a player drives a thing.
//
//foretick:gen
type Hand struct {
	Push dmath.Vec3 `foretick:"step=1"`
}

// models holds those of every test, so that a state can name one by a number.
var models = []*physics.Model{nil}

func sortOf(t testing.TB, spec physics.Spec) uint16 {
	t.Helper()
	m, err := physics.NewModel(spec)
	if err != nil {
		t.Fatal(err)
	}
	models = append(models, m)
	return uint16(len(models) - 1)
}

func cube(half float64) physics.Shape { return physics.Box(vec{X: half, Y: half, Z: half}) }

func corners(half vec) (points []vec) {
	for i := range 8 {
		points = append(points, vec{X: half.X * float64(i&1*2-1), Y: half.Y * float64(i&2-1), Z: half.Z * float64(i&4/2-1)})
	}
	return points
}

// shapes has one of each sort. Each rests with its origin 0.5 above the ground.
var shapes = []struct {
	name string
	physics.Shape
}{
	{"sphere", physics.Sphere(0.5)},
	{"capsule", physics.Capsule(0.5, 2).At(vec{}, dmath.AxisAngle(vec{X: 1}, math.Pi/2))},
	{"box", cube(0.5)},
	{"hull", physics.Hull(append(corners(vec{X: 0.5, Y: 0.5, Z: 0.5}), vec{X: 0.7}, vec{X: -0.7}))},
	{"compound", physics.Compound(
		physics.Box(vec{X: 0.25, Y: 0.5, Z: 0.5}).At(vec{X: -0.25}, dmath.Quat{}),
		physics.Box(vec{X: 0.25, Y: 0.5, Z: 0.5}).At(vec{X: 0.25}, dmath.Quat{}))},
}

// sheet is a level under construction. Its triangles share no vertices.
type sheet struct {
	vertices  []vec
	triangles [][3]uint32
}

// tile adds a parallelogram about a centre, as n by n pairs of triangles.
func (s *sheet) tile(centre, u, v vec, n int) *sheet {
	at := func(i, j int) vec {
		return centre.Add(u.Scale(float64(2*i-n) / float64(n))).Add(v.Scale(float64(2*j-n) / float64(n)))
	}
	for i := range n {
		for j := range n {
			k := uint32(len(s.vertices))
			s.vertices = append(s.vertices, at(i, j), at(i+1, j), at(i+1, j+1), at(i, j+1))
			s.triangles = append(s.triangles, [3]uint32{k, k + 1, k + 2}, [3]uint32{k, k + 2, k + 3})
		}
	}
	return s
}

// block adds the six sides of a box.
func (s *sheet) block(centre, half vec) *sheet {
	x, y, z := vec{X: half.X}, vec{Y: half.Y}, vec{Z: half.Z}
	for _, side := range [][3]vec{{x, y, z}, {y, z, x}, {z, x, y}} {
		s.tile(centre.Add(side[0]), side[1], side[2], 1).tile(centre.Sub(side[0]), side[1], side[2], 1)
	}
	return s
}

func floor() *sheet { return new(sheet).tile(vec{}, vec{X: 200}, vec{Z: 200}, 1) }

func slope(angle float64) *sheet {
	return new(sheet).tile(vec{}, vec{X: dmath.Cos(angle), Y: -dmath.Sin(angle)}.Scale(100), vec{Z: 100}, 1)
}

func (s *sheet) space(t testing.TB) *physics.Space {
	t.Helper()
	mesh, err := collide.NewMesh(s.vertices, s.triangles)
	if err != nil {
		t.Fatal(err)
	}
	return &physics.Space{Level: func(*foretick.World) *collide.Mesh { return mesh }}
}

func newGame(space *physics.Space, rate int) *foretick.Game {
	push := func(_ foretick.Step, t *Thing, in *Hand) { t.ApplyForce(in.Push) }
	return &foretick.Game{
		Name: "things", TickRate: rate, Physics: space.Step,
		Declares: []foretick.Declaration{
			physics.Kind(foretick.Kind[Thing, foretick.NoInput]{Name: "thing"}),
			physics.Kind(foretick.Kind[Thing, Hand]{Name: "driven", Controllers: []foretick.Controller[Thing, Hand]{{Step: push}}}),
			physics.Kind(foretick.Kind[Gate, foretick.NoInput]{Name: "gate"}),
			physics.Events(),
		},
	}
}

// yard is a server with no clients.
type yard struct {
	testing.TB
	*foretick.World
	server *server.Server
}

func newYard(t testing.TB, space *physics.Space) *yard { return newYardOf(t, newGame(space, 60)) }

func newYardOf(t testing.TB, game *foretick.Game) *yard {
	t.Helper()
	s, err := server.New(game, server.Config{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return &yard{t, s.World(), s}
}

// placed is a thing in a yard. Its state stays where it is while the entity lives.
type placed struct {
	*Thing
	id foretick.EntityID
}

func (y *yard) put(spec physics.Spec, body physics.Body) placed {
	y.Helper()
	id := foretick.Spawn(y.World, Thing{body, sortOf(y, spec)}, foretick.SpawnOptions{})
	thing, _ := foretick.Get[*Thing](y.World, id)
	return placed{thing, id}
}

func (y *yard) tick() {
	if err := y.server.Update(y.server.Next()); err != nil {
		y.Fatal(err)
	}
}

// run runs for some seconds, and calls each function before each tick.
func (y *yard) run(seconds float64, each ...func()) {
	for range y.Ticks(time.Duration(seconds * float64(time.Second))) {
		for _, f := range each {
			f()
		}
		y.tick()
	}
}

// within fails unless got is within a share of want.
func within(t testing.TB, what string, got, want, share float64) {
	t.Helper()
	near(t, what, got, want, math.Abs(want)*share)
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f ± %.4f", what, got, want, tolerance)
	}
}
