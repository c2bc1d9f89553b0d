package collide_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// terrain returns bumpy ground of side by side squares of one metre.
func terrain(side int, origin vec) (vertices []vec, triangles [][3]uint32) {
	r := dmath.NewRand(1)
	row := uint32(side + 1)
	for z := range row {
		for x := range row {
			vertices = append(vertices, origin.Add(vec{X: float64(x), Y: r.Range(0, 0.3), Z: float64(z)}))
			if i := z*row + x; x > 0 && z > 0 {
				triangles = append(triangles, [3]uint32{i, i - 1, i - row}, [3]uint32{i - 1, i - row, i - row - 1})
			}
		}
	}
	return vertices, triangles
}

func newTerrain(t testing.TB, side int, origin vec) *collide.Mesh {
	t.Helper()
	mesh, err := collide.NewMesh(terrain(side, origin))
	if err != nil {
		t.Fatal(err)
	}
	return mesh
}

func (s *sampler) soup(count int) (*collide.Mesh, error) {
	var vertices []vec
	var triangles [][3]uint32
	for i := range uint32(count) {
		at := s.origin.Add(s.offset(5))
		vertices = append(vertices, at, at.Add(s.offset(2)), at.Add(s.offset(2)))
		triangles = append(triangles, [3]uint32{3 * i, 3*i + 1, 3*i + 2})
	}
	return collide.NewMesh(vertices, triangles)
}

// searchAll answers the queries of a mesh without its tree.
func searchAll(mesh *collide.Mesh, s collide.Shape, motion vec) (first collide.Hit, found bool, contacts []collide.Contact) {
	for i := range mesh.Len() {
		corners := mesh.Triangle(i)
		triangle := collide.Triangle(corners[0], corners[1], corners[2])
		if hit, ok := collide.Sweep(s, motion, triangle); ok && (!found || hit.Distance < first.Distance) {
			first, found = hit, true
			first.Triangle = i
		}
		if c, ok := collide.Penetration(s, triangle); ok {
			c.Triangle = i
			contacts = append(contacts, c)
		}
	}
	return first, found, contacts
}

func TestTreeAgreesWithSearchOfEveryTriangle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSampler(t)
		mesh, err := s.soup(s.IntN(200))
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			shape, motion := s.shape(6), s.offset(8)
			want, wantOK, contacts := searchAll(mesh, shape, motion)
			if got, ok := mesh.Sweep(shape, motion); got != want || ok != wantOK {
				t.Fatalf("Sweep(%+v, %v) = %+v, %v; want %+v, %v", shape, motion, got, ok, want, wantOK)
			}
			if got := mesh.AppendContacts(nil, shape); !slices.Equal(got, contacts) {
				t.Fatalf("contacts of %+v = %+v, want %+v", shape, got, contacts)
			}
			if got := mesh.Overlaps(shape); got != (len(contacts) > 0) {
				t.Fatalf("Overlaps(%+v) = %v with %d contacts", shape, got, len(contacts))
			}
		}
	})
}

func TestNoRaySlipsThroughSeamsOrCorners(t *testing.T) {
	for _, origin := range []vec{{}, {X: 5000.1, Y: 77.7, Z: -9000.3}} {
		mesh := newTerrain(t, 20, origin)
		inner := mesh.Bounds().Expand(-0.5)
		s := sampler{Rand: dmath.NewRand(5)}
		for i := range 20000 {
			corners := mesh.Triangle(s.IntN(mesh.Len()))
			aim := corners[0].Lerp(corners[1], s.Float64()*float64(i%2))
			if aim.X < inner.Min.X || aim.X > inner.Max.X || aim.Z < inner.Min.Z || aim.Z > inner.Max.Z {
				continue
			}
			back := s.offset(2).Add(vec{Y: 10})
			if hit, ok := mesh.Ray(aim.Add(back), back.Scale(-2)); !ok || hit.Point.Dist(aim) > 1e-8 {
				t.Fatalf("ray at %v gave %+v, %v", aim, hit, ok)
			}
		}
	}
}

func TestLopsidedMeshesStaySearchable(t *testing.T) {
	var vertices []vec
	var triangles [][3]uint32
	for i := range uint32(3000) {
		// Ever smaller gaps, and then many triangles in one place.
		x := math.Ldexp(1, 30-int(i))
		vertices = append(vertices, vec{X: x}, vec{X: x, Y: 1}, vec{X: x, Z: 1})
		triangles = append(triangles, [3]uint32{3 * i, 3*i + 1, 3*i + 2})
	}
	mesh, err := collide.NewMesh(vertices, triangles)
	if err != nil {
		t.Fatal(err)
	}
	if got := len(slices.Collect(mesh.Near(mesh.Bounds()))); got != len(triangles) {
		t.Errorf("Near found %d of %d triangles", got, len(triangles))
	}
	if hit, ok := mesh.Ray(vec{X: -1, Y: 0.2, Z: 0.2}, vec{X: 1e10}); !ok || math.Abs(hit.Distance-1) > 1e-9 {
		t.Errorf("Ray = %+v, %v; want a hit at 1", hit, ok)
	}
}

func TestNewMeshNamesWhatIsWrong(t *testing.T) {
	if _, err := collide.NewMesh([]vec{{}, {X: math.NaN()}}, nil); err == nil || !strings.Contains(err.Error(), "vertex 1") {
		t.Errorf("a NaN vertex gave %v", err)
	}
	if _, err := collide.NewMesh([]vec{{}}, [][3]uint32{{0, 0, 7}}); err == nil || !strings.Contains(err.Error(), "triangle 0 uses vertex 7") {
		t.Errorf("an index out of range gave %v", err)
	}
}

func TestNilMeshIsEmpty(t *testing.T) {
	var mesh *collide.Mesh
	ball := collide.Sphere(vec{}, 1)
	_, hit := mesh.Sweep(ball, vec{X: 1})
	if hit || mesh.Overlaps(ball) || mesh.AppendContacts(nil, ball) != nil || mesh.Len() != 0 || mesh.Bounds() != (collide.Bounds{}) {
		t.Error("a nil mesh holds something")
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	mesh := newTerrain(t, 8, vec{X: -4, Z: -4})
	contacts := make([]collide.Contact, 0, mesh.Len())
	var s sampler
	// Every run makes the same queries, and the mean leaves out the runtime's own allocations.
	allocations := testing.AllocsPerRun(10, func() {
		s.Rand = dmath.NewRand(6)
		for range 200 {
			shape := s.shape(1)
			collide.Sweep(shape, s.offset(3), s.shape(1))
			mesh.Sweep(shape, s.offset(3))
			mesh.Overlaps(shape)
			contacts = mesh.AppendContacts(contacts[:0], shape)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestSameBitsOnEveryPlatform(t *testing.T) {
	s := sampler{Rand: dmath.NewRand(7)}
	mesh, err := s.soup(100)
	if err != nil {
		t.Fatal(err)
	}
	hash := fnv.New64a()
	for range 1000 {
		a, b, motion := s.shape(3), s.shape(1), s.offset(6)
		shapeHit, _ := collide.Sweep(a, motion, b)
		meshHit, _ := mesh.Sweep(a, motion)
		fmt.Fprintln(hash, shapeHit, meshHit, collide.Distance(a, b), mesh.AppendContacts(nil, a), slices.Collect(mesh.Near(b.Bounds())))
	}
	if got, want := hash.Sum64(), uint64(0xf32b1d831bd9ef21); got != want {
		t.Errorf("hash of all results = %#x, want %#x", got, want)
	}
}

func BenchmarkNewMeshOfTwoMillion(b *testing.B) {
	vertices, triangles := terrain(1000, vec{})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := collide.NewMesh(vertices, triangles); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkMeshSweep(b *testing.B) {
	mesh := newTerrain(b, 707, vec{})
	for _, c := range []struct {
		name  string
		shape collide.Shape
	}{
		{"ray", collide.Sphere(vec{}, 0)},
		{"sphere", collide.Sphere(vec{}, 0.3)},
		{"capsule", collide.Capsule(vec{}, vec{Y: 1}, 0.3)},
		{"box", collide.Box(vec{}, vec{X: 0.3, Y: 0.3, Z: 0.3}, dmath.Yaw(1))},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := dmath.NewRand(1)
			for b.Loop() {
				mesh.Sweep(moved(c.shape, vec{X: r.Range(0, 700), Y: 2, Z: r.Range(0, 700)}), vec{X: 20, Y: -4, Z: 10})
			}
		})
	}
}
