package collide_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

type vec = dmath.Vec3

// sampler makes random geometry. On a grid, shapes often touch exactly, lie
// parallel or are degenerate.
type sampler struct {
	dmath.Rand
	origin vec
	grid   bool
}

func drawSampler(t *rapid.T) *sampler {
	return &sampler{
		Rand:   dmath.NewRand(rapid.Uint64().Draw(t, "seed")),
		origin: rapid.SampledFrom([]vec{{}, {X: 5000, Y: -300, Z: 8000}}).Draw(t, "origin"),
		grid:   rapid.Bool().Draw(t, "grid"),
	}
}

func (s *sampler) number(lo, hi float64) float64 {
	if s.grid {
		return float64(math.Round(s.Range(lo, hi)*2) / 2)
	}
	return s.Range(lo, hi)
}

func (s *sampler) offset(reach float64) vec {
	return vec{X: s.number(-reach, reach), Y: s.number(-reach, reach), Z: s.number(-reach, reach)}
}

func (s *sampler) shape(reach float64) collide.Shape {
	at := s.origin.Add(s.offset(reach))
	switch s.IntN(5) {
	case 0:
		return collide.Sphere(at, 0)
	case 1:
		return collide.Sphere(at, s.number(0, 1))
	case 2:
		return collide.Capsule(at, at.Add(s.offset(1.5)), s.number(0, 1))
	case 3:
		return collide.Triangle(at, at.Add(s.offset(2)), at.Add(s.offset(2)))
	}
	var rotation dmath.Quat
	if !s.grid {
		rotation = dmath.AxisAngle(s.offset(1), s.Range(0, 7))
	}
	return collide.Box(at, vec{X: s.number(0, 1), Y: s.number(0, 1), Z: s.number(0, 1)}, rotation)
}

func moved(s collide.Shape, by vec) collide.Shape { return s.Transformed(by, dmath.Quat{}) }

// checkPairs runs a property on many pairs of shapes near each other.
func checkPairs(t *testing.T, property func(t *rapid.T, s *sampler, a, b collide.Shape)) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSampler(t)
		for range 30 {
			property(t, s, s.shape(1.5), s.shape(0.5))
		}
	})
}

func TestKnownSweeps(t *testing.T) {
	cube := collide.Box(vec{}, vec{X: 1, Y: 1, Z: 1}, dmath.Quat{})
	diamond := cube.Transformed(vec{}, dmath.Yaw(math.Pi/4))
	pole := collide.Capsule(vec{Y: -1}, vec{Y: 1}, 0.5)
	sail := collide.Triangle(vec{Y: -1, Z: -1}, vec{Y: -1, Z: 1}, vec{Y: 1})
	start := vec{X: 5}
	for name, c := range map[string]struct {
		shape, target collide.Shape
		distance      float64
	}{
		"ray at sphere":       {collide.Sphere(start, 0), collide.Sphere(vec{}, 2), 3},
		"ray at box":          {collide.Sphere(start, 0), cube, 4},
		"ray at triangle":     {collide.Sphere(start, 0), sail, 5},
		"sphere at capsule":   {collide.Sphere(start, 1), pole, 3.5},
		"sphere at box edge":  {collide.Sphere(start, 1), diamond, 4 - math.Sqrt2},
		"parallel capsules":   {moved(pole, start), pole, 4},
		"capsule at triangle": {moved(pole, start), sail, 4.5},
		"box at box":          {moved(diamond, start), cube, 4 - math.Sqrt2},
		"box at triangle":     {moved(cube, start), sail, 4},
		"start in overlap":    {collide.Sphere(vec{X: 0.9}, 0.5), cube, 0},
	} {
		hit, ok := collide.Sweep(c.shape, vec{X: -10}, c.target)
		if !ok || math.Abs(hit.Distance-c.distance) > 1e-9 || hit.Normal.Dist(vec{X: 1}) > 1e-9 || hit.Triangle != -1 {
			t.Errorf("%s: got %+v, %v; want distance %v and normal +X", name, hit, ok, c.distance)
		}
	}
}

// Projecting from one convex shape to the other and back converges on their
// nearest points, using no more than ClosestPoint.
func TestDistanceAgreesWithAlternatingProjection(t *testing.T) {
	checkPairs(t, func(t *rapid.T, s *sampler, a, b collide.Shape) {
		got, p, want := collide.Distance(a, b), s.origin, math.Inf(1)
		for i := 0; i < 100000 && want > got+0.003; i++ {
			q := a.ClosestPoint(p)
			p = b.ClosestPoint(q)
			want = p.Dist(q)
		}
		if want < got-1e-7 || want > got+0.003 || math.Abs(collide.Distance(b, a)-got) > 1e-7 {
			t.Fatalf("Distance(%+v, %+v) = %v, want %v", a, b, got, want)
		}
	})
}

func TestClosestPointIsInsideAndNearest(t *testing.T) {
	checkPairs(t, func(t *rapid.T, s *sampler, a, _ collide.Shape) {
		p := s.origin.Add(s.offset(3))
		closest, other := a.ClosestPoint(p), a.ClosestPoint(s.origin.Add(s.offset(3)))
		if !a.Bounds().Expand(1e-9).Contains(closest) || p.Sub(closest).Dot(other.Sub(closest)) > 1e-8 {
			t.Fatalf("closest point of %+v to %v is %v, but it also holds %v", a, p, closest, other)
		}
	})
}

func TestSweepAgreesWithStepping(t *testing.T) {
	checkPairs(t, func(t *rapid.T, s *sampler, a, b collide.Shape) {
		motion := s.offset(4)
		hit, ok := collide.Sweep(a, motion, b)
		const steps = 50
		for i := range steps + 1 {
			by := motion.Scale(float64(i) / steps)
			if (!ok || by.Len() < hit.Distance-1e-3) && collide.Overlaps(moved(a, by), b) {
				t.Fatalf("%+v moving %v overlaps %+v at step %d, but Sweep gave %+v, %v", a, motion, b, i, hit, ok)
			}
		}
		if !ok {
			return
		}
		stopped := moved(a, motion.Normalize().Scale(hit.Distance))
		if collide.Distance(stopped, b) > 1e-6 || b.ClosestPoint(hit.Point).Dist(hit.Point) > 1e-6 {
			t.Fatalf("%+v moving %v does not touch %+v at %+v", a, motion, b, hit)
		}
		if hit.Distance > 0 && collide.Distance(moved(stopped, hit.Normal), b) < 0.999 {
			t.Fatalf("%+v moving %v: the normal of %+v does not lead away from %+v", a, motion, hit, b)
		}
	})
}

func TestPenetrationIsTheShortestWayOut(t *testing.T) {
	checkPairs(t, func(t *rapid.T, s *sampler, a, b collide.Shape) {
		c, ok := collide.Penetration(a, b)
		if ok != collide.Overlaps(a, b) {
			t.Fatalf("Penetration and Overlaps disagree on %+v and %+v", a, b)
		}
		if !ok {
			return
		}
		if collide.Overlaps(moved(a, c.Normal.Scale(c.Depth+1e-5)), b) {
			t.Fatalf("%+v does not take %+v out of %+v", c, a, b)
		}
		for range 20 {
			if by := s.offset(1).Normalize().Scale(c.Depth * 0.999); !collide.Overlaps(moved(a, by), b) {
				t.Fatalf("%v takes %+v out of %+v sooner than %+v", by, a, b, c)
			}
		}
	})
}

func TestBadInputTouchesNothing(t *testing.T) {
	big := collide.Sphere(vec{}, 100)
	mesh := newTerrain(t, 4, vec{})
	for _, x := range []float64{math.NaN(), math.Inf(1), -1e300} {
		bad := vec{Y: x}
		for i, s := range []collide.Shape{
			{}, collide.Sphere(bad, 1), collide.Sphere(vec{}, x), collide.Capsule(vec{}, bad, 1),
			collide.Box(vec{}, bad, dmath.Quat{}), collide.Box(vec{}, vec{}, dmath.Quat{W: x}),
			collide.Triangle(vec{}, vec{}, bad), moved(big, bad),
		} {
			_, swept := collide.Sweep(s, vec{X: 1}, big)
			_, deep := collide.Penetration(big, s)
			_, sweptMesh := mesh.Sweep(s, vec{X: 1})
			if swept || deep || sweptMesh || collide.Overlaps(s, big) || mesh.Overlaps(s) || mesh.AppendContacts(nil, s) != nil {
				t.Errorf("shape %d made with %v touches something", i, x)
			}
		}
		_, hitShape := collide.Ray(vec{}, bad, big)
		if _, hitMesh := mesh.Ray(vec{}, bad); hitShape || hitMesh {
			t.Errorf("a ray along %v hits something", bad)
		}
	}
}
