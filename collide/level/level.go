// Package level holds a compiled level: the triangles that characters collide
// with, and the spawn points, moving platforms, regions and markers placed among them.
//
// A server reads its level from the files that a modelling tool exports (see
// package levelfile), or fills in a [Level] in code and calls [Level.Compile].
// It sends [Level.Encode] to each client, which calls [Decode]. Both then hold
// the same bits, so a client's predicted collisions are the server's.
//
// Lengths are metres and angles radians. Y is up, and yaw 0 looks along +Z.
package level

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// The limits of a level. [Level.Compile] and [Decode] refuse one beyond them.
const (
	MaxTriangles  = 4_000_000
	MaxVertices   = 3 * MaxTriangles
	MaxCoordinate = 1_000_000 // metres from the origin, along each axis
)

// gridPerMetre is the precision of vertices. The grid is decimal so that a
// height written as 0.2 stays exactly that, and uniform so that a level far
// from the origin is as precise as one upon it.
const gridPerMetre = 10_000

// Level is a static world. Once compiled it must not be changed, and any
// number of goroutines may share it.
type Level struct {
	Vertices  []dmath.Vec3
	Triangles [][3]uint32 // indices into Vertices, counter-clockwise from outside
	Surfaces  []Surface   // empty, or consecutive runs that cover Triangles

	Spawns    []Spawn
	Platforms []Platform
	Regions   []Region // a parent comes before its children
	Markers   []Marker

	// RespawnBelow is the height under which a character has left the level.
	RespawnBelow float64

	// Mesh answers collision queries about Triangles. Compile builds it.
	Mesh *collide.Mesh
}

// Surface is a run of triangles that are drawn alike.
type Surface struct {
	Name      string
	Color     Color
	Triangles int // the length of the run
}

// Color is an optional sRGB colour. The zero value leaves the choice to
// whoever draws the level.
type Color struct {
	R, G, B uint8
	Valid   bool
}

// Spawn is a place where a character may enter the level.
type Spawn struct {
	Position dmath.Vec3 // of the feet
	Yaw      float64
	// Name is optional, and several points may share one.
	Name string
}

// Platform is a box that travels along a loop, turns about its vertical axis,
// or both.
type Platform struct {
	Name     string
	HalfSize dmath.Vec3
	Position dmath.Vec3 // of the centre, at the start
	Color    Color

	// Waypoints are offsets from Position, visited in order and then again
	// from the first. A platform with none stays in place.
	Waypoints []dmath.Vec3
	Speed     float64 // metres a second
	TurnRate  float64 // radians of yaw a second
}

// Compile checks the level, rounds its vertices with [Snap] and builds its
// Mesh. A level from [Decode] or package levelfile is already compiled.
func (l *Level) Compile() error {
	if err := l.check(); err != nil {
		return err
	}
	for i, v := range l.Vertices {
		l.Vertices[i] = Snap(v)
	}
	mesh, err := collide.NewMesh(l.Vertices, l.Triangles)
	l.Mesh = mesh
	return err
}

// Snap rounds a point to the tenth of a millimetre at which a level keeps its
// vertices. The point must lie within [MaxCoordinate].
func Snap(p dmath.Vec3) dmath.Vec3 {
	return dmath.Vec3{X: fromGrid(toGrid(p.X)), Y: fromGrid(toGrid(p.Y)), Z: fromGrid(toGrid(p.Z))}
}

func toGrid(metres float64) int64 { return int64(math.Round(metres * gridPerMetre)) }

func fromGrid(steps int64) float64 { return float64(steps) / gridPerMetre }
