package nav_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav"
)

func TestAPathIsNearlyTheShortest(t *testing.T) {
	from, to := at(-5, 0, 0), at(5, 0, 0)
	w := walk(yard(20).wall(6, 8).finder(t), from, to, nil)
	if shortest := 2 * math.Hypot(5, 6.3); w.feet.Dist(to) > 0.2 || w.walked > 1.03*shortest {
		t.Errorf("it walked %.1f m to %v, and the shortest way is %.1f", w.walked, w.feet, shortest)
	}
}

func TestPathsArriveAndKeepOutOfWalls(t *testing.T) {
	for seed := range uint64(20) {
		s, random := yard(6), dmath.NewRand(seed)
		for range 12 {
			corner := at(7*random.Float64()-4, 0, 7*random.Float64()-4)
			s.box(corner, corner.Add(at(float64(int(3*random.Float64()))/2, 3, float64(int(3*random.Float64()))/2)))
		}
		move := s.place(6*random.Float64(), at(6.4, 0, 6.4))
		level, from, to := s.level(t), move(at(-5, 0, -1)), move(at(5, 0, 1))
		w := walk(s.finder(t), from, to, func(p dmath.Vec3) {
			// A path may cut a cell into the body's radius, where the body slides along the wall.
			if level.Overlaps(collide.Sphere(p.Add(at(0, 1, 0)), 0.15)) {
				t.Fatalf("seed %d: it is in a wall at %v", seed, p)
			}
		})
		if w.feet.Dist(to) > 0.2 {
			t.Fatalf("seed %d: it ended at %v, not %v", seed, w.feet, to)
		}
	}
}

func TestAPathKeepsAwayFromAFall(t *testing.T) {
	s := new(site).box(at(-8, -1, -1), at(1, 0, 1)).box(at(-1, -1, 1), at(1, 0, 8))
	w := walk(s.finder(t), at(-7, 0, 0), at(0, 0, 7), func(p dmath.Vec3) {
		if -1-p.X > person.Radius/2 && p.Z-1 > person.Radius/2 {
			t.Fatalf("it hangs over the edge at %v", p)
		}
	})
	if w.feet.Z < 6.5 {
		t.Errorf("it ended at %v", w.feet)
	}
}

func TestAClosingDoorReroutesWithinASecond(t *testing.T) {
	f, goal := yard(15).wall(-9, -7, 1, 3).door(-8, 2).door(2, 2).finder(t), at(6, 0, 0)
	crowd := make([]walker, 500)
	for i := range crowd {
		crowd[i].feet = at(-13+float64(i%25)/10, 0, float64(i/25)/10)
	}
	run := func(ticks int) {
		for range ticks {
			f.Update()
			for i := range crowd {
				crowd[i].step(f, goal)
			}
		}
	}
	wantAll := func(status nav.Status, side float64) {
		t.Helper()
		for i := range crowd {
			w := &crowd[i]
			if toward, got := w.route.Steer(f, w.feet, goal); got != status || toward.Z*side < 0 || w.feet.X > 0 {
				t.Fatalf("walker %d at %v has status %d and heads for %v", i, w.feet, got, toward)
			}
		}
	}
	run(rate / 2)
	wantAll(nav.Following, 1)
	f.SetClosed(1, true)
	run(rate)
	wantAll(nav.Following, -1)
	f.SetClosed(0, true)
	run(5 * rate)
	wantAll(nav.Unreachable, 0)
	f.SetClosed(1, false)
	run(4 * rate)
	for i := range crowd {
		if crowd[i].feet.Dist(goal) > 0.2 {
			t.Fatalf("walker %d ended at %v", i, crowd[i].feet)
		}
	}
}

func TestASearchIsSpreadOverTicksByItsBudget(t *testing.T) {
	m := yard(20).wall(15, 17).mesh(t)
	ticksWith := func(budget int) (ticks int) {
		f, w := nav.NewFinder(m, rate), walker{feet: at(-5, 0, 0)}
		f.Budget = budget
		for ; w.status == nav.Waiting && ticks < 1000; ticks++ {
			f.Update()
			w.step(f, at(5, 0, 0))
		}
		return ticks
	}
	if ample, scant := ticksWith(10_000), ticksWith(10); ample != 2 || scant < 5 || scant == 1000 {
		t.Errorf("a path took %d ticks with an ample budget and %d with a scant one", ample, scant)
	}
}

// hunt has monsters chase players who run in circles.
type hunt struct {
	finder   *nav.Finder
	monsters []walker
	players  []dmath.Vec3
	tick     int
}

func newHunt(m *nav.Mesh, width float64, monsters int) *hunt {
	h, random := &hunt{finder: nav.NewFinder(m, rate), monsters: make([]walker, monsters)}, dmath.NewRand(2)
	somewhere := func(near dmath.Vec3, within float64) dmath.Vec3 {
		p, _ := m.Nearest(near.Add(at(random.Float64()-0.5, 0, random.Float64()-0.5).Scale(2*within)), 20)
		return p
	}
	for i := range h.monsters {
		if i%10 == 0 {
			h.players = append(h.players, somewhere(at(width/2, 0, width/2), width/3))
		}
		h.monsters[i].feet = somewhere(h.players[i/10], 40)
	}
	return h
}

func (h *hunt) step(m *nav.Mesh) {
	h.tick++
	h.finder.Update()
	for i, p := range h.players {
		angle := float64(i) + float64(h.tick)/200
		if next, ok := m.Nearest(p.Add(at(dmath.Sin(angle), 0, dmath.Cos(angle)).Scale(5.0/rate)), 1); ok {
			h.players[i] = next
		}
	}
	for i := range h.monsters {
		h.monsters[i].step(h.finder, h.players[i/10])
	}
}

// BenchmarkChase times one tick of 500 monsters, over the first 10 s of a chase from up to 57 m.
func BenchmarkChase(b *testing.B) {
	m := town(300).mesh(b)
	var h *hunt
	for b.Loop() {
		if h == nil || h.tick == 10*rate {
			h = newHunt(m, 300, 500)
		}
		h.step(m)
	}
}

func TestFollowingAllocatesNothing(t *testing.T) {
	f, w, tick := house().finder(t), walker{}, 0
	lap := func() {
		for range 20 * rate {
			f.Update()
			w.step(f, at(4, float64(3*(tick/(10*rate)%2)), 0))
			tick++
		}
	}
	lap()
	if allocations := testing.AllocsPerRun(3, lap); allocations > 0 || w.walked < 100 {
		t.Errorf("a lap allocated %v times, and all were %.0f m long", allocations, w.walked)
	}
}
