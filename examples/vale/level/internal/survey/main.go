// Survey writes the meshes of the vale's levels into the current folder. North is +Z and
// east is +X. Each level leaves a straight way from its spawn points to its portals.
package main

import (
	"log"
	"math"
	"os"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/internal/mason"
)

var at, span, around = mason.At, mason.Between, mason.Around

func main() {
	for name, text := range meshes() {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func meshes() map[string][]byte {
	files := map[string][]byte{}
	for name, build := range map[string]func(builder){"town": town, "wilds": wilds, "dungeon": dungeon} {
		b := builder{mason.New("internal/survey")}
		b.Object(name)
		build(b)
		files[name+".obj"] = b.Bytes()
	}
	return files
}

func town(b builder) {
	b.ground(around(0, 24), around(0, 24), func(x, z float64) string {
		if max(math.Abs(x), math.Abs(z)) < 8 || math.Abs(x) < 4 || math.Abs(z) < 4 {
			return "paving"
		}
		return "grass"
	})
	b.enclose("wall", around(0, 24), around(0, 24), 3.5)
	for _, p := range [][2]float64{{-10, 12}, {10, 12}, {17, 8}, {-17, 9}, {-11, -12}, {-18, -9}} {
		b.house(p[0], p[1])
	}
	for _, p := range [][2]float64{{-20, 20}, {19, 19}, {-20, -20}, {6, -20}, {-6, -19}, {20, -20}, {20, -7}} {
		b.tree(p[0], p[1], 1)
	}
	b.Use("marble")
	b.Column(0, -12, span(0, 0.5), 2, 2, 10)
	b.Column(0, -12, span(0.5, 2), 0.35, 0.2, 6)
	b.Use("water")
	b.Face(mason.Circle(at(0, 0.52, -12), 1.7, 10)...)
	b.portal("portal_wilds", 0, 12, false)
	b.portal("portal_dungeon", -12, 0, true)
}

func wilds(b builder) {
	b.ground(around(0, 40), span(-12, 68), func(x, z float64) string {
		if math.Abs(x) < 4 && z < 20 {
			return "sand"
		}
		return "grass"
	})
	b.enclose("cliff", around(0, 40), span(-12, 68), 7)
	rand := dmath.NewRand(7)
	for x := -35.0; x < 40; x += 10 {
		for z := -7.0; z < 68; z += 10 {
			px, pz, size := x+rand.Range(-3, 3), z+rand.Range(-3, 3), rand.Range(0.8, 1.5)
			switch {
			case math.Abs(px) < 9, math.Abs(px) < 22 && math.Abs(pz-40) < 14:
			case size < 0.95:
				b.Use("cliff")
				b.Column(px, pz, span(0, 1.4), 1.8, 1, 5)
			default:
				b.tree(px, pz, size)
			}
		}
	}
	b.portal("portal_town", 0, -8, false)
}

// dungeon is a hall, a passage with a doorway at z = 16, and the warden's chamber.
func dungeon(b builder) {
	const height = 5
	b.ground(around(0, 12), span(-12, 44), func(float64, float64) string { return "basalt" })
	b.enclose("stone", around(0, 12), span(-12, 44), height)
	for _, side := range []float64{-1, 1} {
		b.Use("stone")
		b.Box(around(7*side, 5), span(0, height), span(8, 20))
		for _, z := range []float64{-3, 26, 38} {
			b.Use("marble")
			b.Column(8*side, z, span(0, height), 0.7, 0.6, 8)
		}
	}
	b.Use("stone")
	b.Box(around(0, 2), span(3.5, height), around(16, 1))
	b.Use("lava")
	b.Face(mason.Circle(at(0, 0.02, 41), 2, 8)...)
	b.portal("portal_town", 0, -8, false)
}

type builder struct{ *mason.Mason }

// ground lays tiles, in a faint chequer by which a player judges speed.
func (b builder) ground(xs, zs mason.Span, material func(x, z float64) string) {
	const tile = 4
	for x := xs.From + tile/2; x < xs.To; x += tile {
		for z := zs.From + tile/2; z < zs.To; z += tile {
			name := material(x, z)
			if int(math.Floor(x/tile)+math.Floor(z/tile))%2 != 0 {
				name += "_dark"
			}
			b.Use(name)
			b.Face(mason.Rectangle(around(x, tile/2), 0, around(z, tile/2))...)
		}
	}
}

func (b builder) enclose(material string, xs, zs mason.Span, height float64) {
	b.Use(material)
	up, across := span(0, height), span(xs.From-1, xs.To+1)
	b.Box(across, up, span(zs.From-1, zs.From))
	b.Box(across, up, span(zs.To, zs.To+1))
	b.Box(span(xs.From-1, xs.From), up, zs)
	b.Box(span(xs.To, xs.To+1), up, zs)
}

func (b builder) house(x, z float64) {
	b.Use("wall_house")
	b.Box(around(x, 2.5), span(0, 3), around(z, 2.5))
	b.Use("terracotta")
	b.Column(x, z, span(3, 5.2), 4.2, 0.2, 4)
	b.Use("bark")
	b.Box(around(x, 0.6), span(0, 2), around(z, 2.55))
}

func (b builder) tree(x, z, size float64) {
	b.Use("bark")
	b.Column(x, z, span(0, 2.2), 0.35, 0.25, 5)
	b.Use("leaves")
	b.Column(x, z, span(2.2, 2.2+float64(4*size)), 2*size, 0.1, 6)
}

// portal is a glowing disc under an arch, which is walked through along Z or else along X.
func (b builder) portal(material string, x, z float64, alongX bool) {
	b.Use(material)
	b.Face(mason.Circle(at(x, 0.02, z), 1.6, 12)...)
	b.Use("marble")
	for _, part := range [][2]mason.Span{{around(-2.4, 0.3), span(0, 3.4)}, {around(2.4, 0.3), span(0, 3.4)}, {around(0, 3), span(3.4, 4)}} {
		if across := part[0]; alongX {
			b.Box(around(x, 0.3), part[1], span(z+across.From, z+across.To))
		} else {
			b.Box(span(x+across.From, x+across.To), part[1], around(z, 0.3))
		}
	}
}
