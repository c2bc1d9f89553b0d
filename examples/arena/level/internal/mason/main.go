// Mason writes the arena's mesh to the OBJ file that its argument names.
// North is +Z and east is +X.
package main

import (
	"log"
	"math"
	"os"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/internal/mason"
)

// builder has a method for each part of the arena.
type builder struct{ *mason.Mason }

var (
	at, span, around   = mason.At, mason.Between, mason.Around
	rectangle, heading = mason.Rectangle, mason.Heading
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: mason FILE")
	}
	if err := os.WriteFile(os.Args[1], arena(), 0o644); err != nil {
		log.Fatal(err)
	}
}

func arena() []byte {
	m := builder{mason.New("internal/mason")}
	m.ground()
	m.outerWall()
	m.cover()
	m.terraces()
	m.tunnel()
	m.tower()
	m.grove()
	m.lava()
	return m.Bytes()
}

const (
	edge = 35 // of the level, from the origin
	tile = 5
)

// paving returns the material of the tile with this middle, or nothing where
// the ground is missing.
func paving(x, z float64) string {
	inGap := x > 20 && math.Abs(z) < 10
	onIsland := x > 30 && math.Abs(z) < 5
	material := "paving"
	switch {
	case max(math.Abs(x), math.Abs(z)) > edge, inGap && !onIsland:
		return ""
	case max(math.Abs(x), math.Abs(z)) < 15, onIsland:
		material = "sand"
	case x < -20 && z > 10:
		material = "grass"
	case x > 15 && z < -15:
		material = "ash"
	}
	// A faint chequer lets a player judge speed and distance.
	if int(math.Floor(x/tile)+math.Floor(z/tile))%2 != 0 {
		material += "_dark"
	}
	return material
}

func (m builder) ground() {
	m.Object("ground")
	for x := -edge + tile/2.0; x < edge; x += tile {
		for z := -edge + tile/2.0; z < edge; z += tile {
			if material := paving(x, z); material != "" {
				m.Use(material)
				m.tile(at(x, 0, z))
			}
		}
	}
}

// tile lays one square, with a cliff under each side that has no neighbour.
func (m builder) tile(middle dmath.Vec3) {
	corners := rectangle(around(middle.X, tile/2.0), 0, around(middle.Z, tile/2.0))
	m.Face(corners...)
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		if beyond := a.Add(b).Sub(middle); paving(beyond.X, beyond.Z) == "" {
			down := at(0, -4, 0)
			m.Use("cliff")
			m.Face(a, a.Add(down), b.Add(down), b)
		}
	}
}

// outerWall is too high to jump from the ground, and leaves the gap open.
func (m builder) outerWall() {
	m.Object("outer_wall")
	m.Use("wall")
	height, inside := span(0, 2.5), span(-edge+1, edge-1)
	m.Box(span(-edge, -edge+1), height, span(-edge, edge))
	m.Box(span(edge-1, edge), height, span(-edge, -10))
	m.Box(span(edge-1, edge), height, span(10, edge))
	m.Box(inside, height, span(-edge, -edge+1))
	m.Box(span(inside.From, -20), height, span(edge-1, edge))
	m.Box(span(20, inside.To), height, span(edge-1, edge))
	m.Box(span(-20, 20), span(0, 6), span(edge-1, edge))
}

func (m builder) cover() {
	m.Object("pillars")
	for _, p := range []dmath.Vec2{
		{X: -18, Y: -18}, {X: -18, Y: -6}, {X: -18, Y: 6}, {X: -18, Y: 18}, {X: -6, Y: -18}, {X: -6, Y: 18},
		{X: 18, Y: -18}, {X: 18, Y: -4}, {X: 18, Y: 4}, {X: 18, Y: 18}, {X: 6, Y: -18}, {X: 5, Y: 18},
	} {
		m.Use("marble")
		m.Column(p.X, p.Y, span(0, 4.5), 0.8, 0.65, 8)
		m.Use("terracotta")
		m.Box(around(p.X, 0.9), span(4.5, 4.9), around(p.Y, 0.9))
	}
	// Low walls hide a crouching character, and a standing one aims over them.
	m.Object("low_walls")
	m.Use("terracotta")
	low := span(0, 1)
	m.Box(span(-14, -10), low, around(-18, 0.3))
	m.Box(span(10, 14), low, around(-18, 0.3))
	m.Box(span(10, 14), low, around(18, 0.3))
	m.Box(around(-18, 0.3), low, span(-14, -10))
	m.Box(around(-18, 0.3), low, span(10, 14))
	m.Box(around(18, 0.3), low, span(-15, -11))
	m.Box(around(18, 0.3), low, span(11, 15))
	m.Box(span(24, 30), low, around(20, 0.3))
	m.Box(around(27, 0.3), low, span(25, 30))
	m.Box(around(-12, 0.3), low, span(-30, -25))
	m.Box(around(11, 0.3), low, span(-30, -25))
	m.Box(span(-31, -26), low, around(-13, 0.3))
}

func (m builder) terraces() {
	m.Object("terraces")
	m.Use("stone")
	m.Box(span(-20, 20), span(0, 2), span(26, edge-1))
	m.Box(span(-20, -8), span(2, 4), span(30, edge-1))

	m.Object("stairs")
	const steps, riser, tread = 10, 0.2, 0.4
	for i := range steps {
		m.Use([]string{"marble", "stone"}[i%2])
		front := 22 + float64(float64(i)*tread)
		m.Box(span(-3, 3), span(0, float64(i+1)*riser), span(front, front+tread))
	}

	m.Object("ramps")
	m.Use("timber")
	m.RampNorth(span(-16, -12), span(0, 2), span(18, 26))
	m.RampNorth(span(6, 10), span(0, 2), span(24, 26))
	m.RampWest(span(-8, -2), span(2, 4), span(30, edge-1))

	m.Object("steep_slope")
	m.Use("cliff")
	m.RampNorth(span(12, 16), span(0, 2), span(25.2, 26))
}

func (m builder) tunnel() {
	m.Object("tunnel")
	length := span(-30, -22)
	m.Use("stone")
	m.Box(length, span(0, 1.1), span(-5, -1))
	m.Box(length, span(0, 1.1), span(1, 5))
	m.Use("terracotta")
	m.Box(length, span(1.1, 2), span(-5, 5))
}

// tower is the highest place to stand, and only the lift leads there.
func (m builder) tower() {
	m.Object("tower")
	m.Use("stone")
	m.Box(span(-5, 5), span(0, 5), span(-edge+1, -28))
	m.Use("terracotta")
	for _, x := range []mason.Span{span(-5, -2), span(2, 5)} {
		m.Box(x, span(5, 6), span(-28.5, -28))
	}
	m.Box(span(-5, 5), span(5, 7), span(-edge+1, -edge+1.5))
}

func (m builder) grove() {
	m.Object("grove")
	middle := at(-27, 0, 19)
	for i, height := range []float64{6, 7.5, 5.5, 7, 6.5, 8, 6} {
		p := middle.Add(heading(float64(20 + 51*i)).Scale(5.2))
		m.Use("bark")
		m.Column(p.X, p.Z, span(0, 3.2), 0.4, 0.3, 6)
		m.Use("leaves")
		m.Column(p.X, p.Z, span(3.2, height), 1.7, 0.1, 7)
	}
	m.Object("spring")
	m.Use("marble")
	m.Column(middle.X, middle.Z, span(0, 0.1), 2.7, 2.4, 12)
	m.Use("water")
	m.Column(middle.X, middle.Z, span(0, 0.13), 2.1, 2, 12)
}

func (m builder) lava() {
	m.Object("lava")
	middle := at(26, 0, -25)
	m.Use("lava")
	m.Column(middle.X, middle.Z, span(0, 0.04), 3.8, 3.5, 11)
	m.Use("basalt")
	for i, height := range []float64{2.6, 1.2, 3.4, 1.8, 1} {
		p := middle.Add(heading(float64(10 + 72*i)).Scale(5.6))
		m.Column(p.X, p.Z, span(0, height), 1, 0.7, 6)
	}
}
