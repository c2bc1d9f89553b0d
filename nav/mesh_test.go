package nav_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav"
)

func TestTheBodyDecidesWhatCanBeCrossed(t *testing.T) {
	ledge := func(height float64) (*site, float64) { return yard(4).box(at(0, 0, -5), at(5, height, 5)), height }
	ramp := func(degrees float64) (*site, float64) {
		s, height := yard(4).box(at(0, 0, -5), at(5, 2, 5)), 2.0
		foot := -height / math.Tan(degrees*math.Pi/180)
		return s.quad(at(foot, 0, -5), at(foot, 0, 5), at(0, height, 5), at(0, height, -5)), height
	}
	stairs := func(rise float64) (*site, float64) {
		s := yard(4)
		for i := range 6 {
			s.box(at(0.28*float64(i), 0, -5), at(5, rise*float64(i+1), 5))
		}
		return s, 6 * rise
	}
	bevel := func(height float64) (*site, float64) {
		s, _ := ledge(height)
		return s.quad(at(-height/3, 0, -5), at(-height/3, 0, 5), at(0, height, 5), at(0, height, -5)), height
	}
	gap := func(width float64) (*site, float64) { return yard(4).wall(1, 1+width), 0 }
	beam := func(height float64) (*site, float64) {
		return yard(4).wall(-1, 1).box(at(0, height, -1), at(0.2, 3, 1)), 0
	}
	fence := func(height float64) (*site, float64) {
		return yard(4).quad(at(0, 0, -5), at(0, 0, 5), at(0, height, 5), at(0, height, -5)), 0
	}
	for _, c := range []struct {
		name        string
		build       func(float64) (*site, float64)
		size        float64
		there, back bool
	}{
		{"step", ledge, 0.25, true, true},
		{"ledge", ledge, 0.28, false, true},
		{"drop", ledge, 1, false, true},
		{"cliff", ledge, 1.1, false, false},
		{"slope", ramp, 59, true, true},
		{"steep slope", ramp, 63, false, false},
		{"stairs", stairs, 0.24, true, true},
		{"tall stairs", stairs, 0.3, false, true},
		{"kerb with a bevel", bevel, 0.2, true, true},
		{"ledge with a bevel", bevel, 0.8, false, true},
		{"doorway", gap, 0.76, true, true},
		{"slit", gap, 0.56, false, false},
		{"lintel", beam, 1.62, true, true},
		{"low beam", beam, 1.55, false, false},
		{"fence", fence, 0.5, false, false},
	} {
		for _, yaw := range []float64{0, 0.7} {
			t.Run(fmt.Sprint(c.name, " turned ", yaw), func(t *testing.T) {
				s, height := c.build(c.size)
				move := s.place(yaw, at(5000, 300, -5000))
				f, low, high := s.finder(t), move(at(-3, 0, 0)), move(at(3, height, 0))
				wantReach(t, f, low, high, c.there)
				wantReach(t, f, high, low, c.back)
			})
		}
	}
}

// house has a floor at 3 m over the ground, and a ramp to it along z = -3.
func house() *site {
	return yard(12).box(at(0, 2.8, -4), at(8, 3, 4)).quad(at(-6, 0, -4), at(-6, 0, -2), at(0, 3, -2), at(0, 3, -4))
}

func TestFloorsAboveFloors(t *testing.T) {
	m := house().mesh(t)
	for _, y := range []float64{0, 3} {
		if p, ok := m.Nearest(at(4, y+0.5, 0), 1); !ok || p.Dist(at(4, y, 0)) > 0.01 {
			t.Errorf("the ground near %v m is %v, %v", y, p, ok)
		}
	}
	if p, ok := m.Nearest(at(4, 9, 0), 1); ok {
		t.Errorf("there is ground in the air, at %v", p)
	}
	f, below, above := nav.NewFinder(m, rate), at(4, 0, 0), at(4, 3, 0)
	if f.Clear(below, above) || !f.Clear(below, at(9, 0, 2)) {
		t.Error("a straight line does not keep to its floor")
	}
	west := 0.0
	if w := walk(f, below, above, func(p dmath.Vec3) { west = min(west, p.X) }); w.feet.Dist(above) > 0.2 || west > -5 {
		t.Errorf("it ended at %v, and went no further west than %v", w.feet, west)
	}
}

func TestBadInputIsRefusedOrHarmless(t *testing.T) {
	with := func(change func(*nav.Body)) nav.Config {
		body := person
		change(&body)
		return nav.Config{Body: body}
	}
	far := yard(1)
	far.place(0, at(1e8, 0, 0))
	for want, c := range map[string]struct {
		level  *collide.Mesh
		config nav.Config
	}{
		"Radius is 0":     {nil, nav.Config{}},
		"Height is 0.1":   {nil, with(func(b *nav.Body) { b.Height = 0.1 })},
		"MaxSlope is NaN": {nil, with(func(b *nav.Body) { b.MaxSlope = math.NaN() })},
		"km² of ground":   {yard(1e6).level(t), nav.Config{Body: person}},
		"from the origin": {far.level(t), nav.Config{Body: person}},
	} {
		if _, err := nav.Build(c.level, c.config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	nan := at(math.NaN(), 0, 0)
	for _, f := range []*nav.Finder{new(site).finder(t), yard(3).finder(t)} {
		f.SetClosed(7, true)
		for _, ends := range [][2]dmath.Vec3{{nan, {}}, {{}, nan}, {at(1e300, 0, 0), {}}, {{}, at(0, 0, -1e300)}} {
			w := walk(f, ends[0], ends[1], nil)
			if w.status == nav.Following || f.Clear(ends[0], ends[1]) || f.Reaches(ends[0], ends[1], math.Inf(1)) {
				t.Errorf("it found a way from %v to %v", ends[0], ends[1])
			}
		}
	}
}

func TestThePictureTellsWhatIsReached(t *testing.T) {
	var picture bytes.Buffer
	if err := yard(4).wall().mesh(t).Draw(&picture, at(-2, 0, 0)); err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Rects []struct {
			Width  int    `xml:"width,attr"`
			Height int    `xml:"height,attr"`
			Fill   string `xml:"fill,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal(picture.Bytes(), &svg); err != nil {
		t.Fatal(err)
	}
	reached := 0.0
	for _, r := range svg.Rects {
		if !strings.Contains(r.Fill, ",0%,") {
			reached += float64(r.Width*r.Height) / 100
		}
	}
	// The west half, less the wall and the body's radius, and with its overhang.
	if want := 3.9 * 8.6; math.Abs(reached-want) > 2 {
		t.Errorf("%.1f m² is in colour, want about %.1f", reached, want)
	}
}

func TestVastTerrainKeepsItsCliffsAndPasses(t *testing.T) {
	// A ridge of 70° crosses the level, with one pass through it.
	s := new(site).quad(at(-7000, 0, -12), at(-7000, 0, 12), at(50, 0, 12), at(50, 0, -12))
	for _, z := range [][2]float64{{-13, 5}, {8, 13}} {
		s.quad(at(-2, 0, z[0]), at(-2, 0, z[1]), at(0, 5.5, z[1]-1), at(0, 5.5, z[0]+1))
		s.quad(at(2, 0, z[0]), at(2, 0, z[1]), at(0, 5.5, z[1]-1), at(0, 5.5, z[0]+1))
		s.quad(at(-2, 0, z[0]), at(2, 0, z[0]), at(0, 5.5, z[0]+1), at(-2, 0, z[0]).Lerp(at(0, 5.5, z[0]+1), 0.5))
		s.quad(at(-2, 0, z[1]), at(2, 0, z[1]), at(0, 5.5, z[1]-1), at(-2, 0, z[1]).Lerp(at(0, 5.5, z[1]-1), 0.5))
	}
	goal := at(20, 0, -5)
	w := walk(s.finder(t), at(-20, 0, -5), goal, func(p dmath.Vec3) {
		if math.Abs(p.X) < 1.8 && (p.Z < 5 || p.Z > 8) {
			t.Fatalf("it crosses the ridge at %v", p)
		}
	})
	if w.feet.Dist(goal) > 0.2 {
		t.Errorf("it ended at %v", w.feet)
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, width := range []float64{300, 1000} {
		s := town(width)
		b.Run(fmt.Sprintf("%d triangles on %v m", len(s.triangles), width), func(b *testing.B) {
			for b.Loop() {
				s.mesh(b)
			}
		})
	}
}
