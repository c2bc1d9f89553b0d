package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// span is an interval along one axis, lowest first.
type span struct{ from, to float64 }

func around(middle, half float64) span { return span{middle - half, middle + half} }

func at(x, y, z float64) dmath.Vec3 { return dmath.Vec3{X: x, Y: y, Z: z} }

// mason writes shapes as OBJ text.
type mason struct {
	text     bytes.Buffer
	material string
	indices  map[dmath.Vec3]int
}

func (m *mason) object(name string) { fmt.Fprintf(&m.text, "\no %s\n", name) }

func (m *mason) use(material string) {
	if material != m.material {
		m.material = material
		fmt.Fprintf(&m.text, "usemtl %s\n", material)
	}
}

// face writes a polygon whose corners run counter-clockwise from outside.
func (m *mason) face(corners ...dmath.Vec3) {
	line := "f"
	for _, p := range corners {
		p = level.Snap(p)
		if m.indices[p] == 0 {
			m.indices[p] = len(m.indices) + 1
			fmt.Fprintf(&m.text, "v %g %g %g\n", p.X, p.Y, p.Z)
		}
		line += fmt.Sprint(" ", m.indices[p])
	}
	fmt.Fprintln(&m.text, line)
}

// rectangle returns level corners, counter-clockwise from above, starting at
// the lowest x and z.
func rectangle(x span, y float64, z span) []dmath.Vec3 {
	return []dmath.Vec3{at(x.from, y, z.from), at(x.from, y, z.to), at(x.to, y, z.to), at(x.to, y, z.from)}
}

// circle returns the corners of a level regular polygon, in the same order.
func circle(center dmath.Vec3, radius float64, sides int) []dmath.Vec3 {
	corners := make([]dmath.Vec3, sides)
	for i := range corners {
		corners[i] = center.Add(heading(360 * (float64(i) + 0.5) / float64(sides)).Scale(radius))
	}
	return corners
}

func heading(degrees float64) dmath.Vec3 {
	return dmath.Yaw(degrees / 180 * math.Pi).Rotate(at(0, 0, 1))
}

// solid joins two outlines with sides, and closes both ends. Where the
// outlines share a corner, the side narrows to a triangle or to nothing.
func (m *mason) solid(bottom, top []dmath.Vec3) {
	m.face(top...)
	for i := range bottom {
		next := (i + 1) % len(bottom)
		side := slices.Compact([]dmath.Vec3{top[i], bottom[i], bottom[next], top[next]})
		if len(side) >= 3 {
			m.face(side...)
		}
	}
	// An underside that lies on the ground could be neither seen nor touched.
	if bottom[0].Y != 0 {
		underside := slices.Clone(bottom)
		slices.Reverse(underside)
		m.face(underside...)
	}
}

func (m *mason) box(x, y, z span) { m.solid(rectangle(x, y.from, z), rectangle(x, y.to, z)) }

// column is an upright solid whose radius may change with height.
func (m *mason) column(x, z float64, y span, bottomRadius, topRadius float64, sides int) {
	m.solid(circle(at(x, y.from, z), bottomRadius, sides), circle(at(x, y.to, z), topRadius, sides))
}

// rampNorth rises towards +Z.
func (m *mason) rampNorth(x, y, z span) {
	top := rectangle(x, y.from, z)
	top[1].Y, top[2].Y = y.to, y.to
	m.solid(rectangle(x, y.from, z), top)
}

// rampWest rises towards -X.
func (m *mason) rampWest(x, y, z span) {
	top := rectangle(x, y.from, z)
	top[0].Y, top[1].Y = y.to, y.to
	m.solid(rectangle(x, y.from, z), top)
}
