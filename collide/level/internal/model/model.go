// Package model is what the readers of mesh formats have in common: the folder
// that they may read, and the triangles and markers that they collect.
package model

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// Model is the contents of a mesh file, in world coordinates.
type Model struct {
	Vertices   []dmath.Vec3 // snapped, and each one only once
	Materials  []*Material
	Markers    []*Marker
	Degenerate int // triangles left out for having no area
	Warnings   []string

	vertexIndex map[dmath.Vec3]uint32
}

// Material is the triangles that share a name and a colour.
type Material struct {
	Name      string
	Color     level.Color
	Triangles [][3]uint32
}

// NewMaterial adds a material without triangles.
func (m *Model) NewMaterial(name string) *Material {
	material := &Material{Name: name}
	m.Materials = append(m.Materials, material)
	return material
}

// AddTriangle adds a triangle whose corners have passed [CheckPoint].
func (m *Model) AddTriangle(material *Material, corners [3]dmath.Vec3) {
	snapped := [3]dmath.Vec3{level.Snap(corners[0]), level.Snap(corners[1]), level.Snap(corners[2])}
	if isDegenerate(corners) || isDegenerate(snapped) {
		m.Degenerate++
		return
	}
	triangle := [3]uint32{m.vertex(snapped[0]), m.vertex(snapped[1]), m.vertex(snapped[2])}
	material.Triangles = append(material.Triangles, triangle)
}

func (m *Model) vertex(p dmath.Vec3) uint32 {
	index, known := m.vertexIndex[p]
	if !known {
		if m.vertexIndex == nil {
			m.vertexIndex = make(map[dmath.Vec3]uint32)
		}
		index = uint32(len(m.Vertices))
		m.vertexIndex[p] = index
		m.Vertices = append(m.Vertices, p)
	}
	return index
}

// isDegenerate reports whether a triangle is less than a micrometre wide.
func isDegenerate(t [3]dmath.Vec3) bool {
	const leastWidth = 1e-6
	ab, ac, bc := t[1].Sub(t[0]), t[2].Sub(t[0]), t[2].Sub(t[1])
	return ab.Cross(ac).LenSq() <= leastWidth*leastWidth*max(ab.LenSq(), ac.LenSq(), bc.LenSq())
}

// Warnf records something that the level's author should know.
func (m *Model) Warnf(format string, args ...any) {
	const most = 50
	switch {
	case len(m.Warnings) < most:
		m.Warnings = append(m.Warnings, fmt.Sprintf(format, args...))
	case len(m.Warnings) == most:
		m.Warnings = append(m.Warnings, "there are more warnings than these")
	}
}

// CheckPoint refuses a vertex that a level cannot hold.
func CheckPoint(p dmath.Vec3) error {
	if max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) <= level.MaxCoordinate {
		return nil
	}
	return fmt.Errorf("the vertex (%v, %v, %v) is not within %d m of the origin", p.X, p.Y, p.Z, level.MaxCoordinate)
}

// ErrTooManyTriangles refuses a file past the limit.
var ErrTooManyTriangles = fmt.Errorf("the level has more than the limit of %d triangles", level.MaxTriangles)

// Color returns the colour with these sRGB channels, which run from 0 to 1.
func Color(r, g, b float64) level.Color {
	channel := func(x float64) uint8 { return uint8(math.Round(255 * dmath.Clamp(x, 0, 1))) }
	return level.Color{R: channel(r), G: channel(g), B: channel(b), Valid: true}
}
