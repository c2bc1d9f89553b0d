package kittest

import (
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
)

// Yard returns a compiled level with some markers. It is flat for 15 m each way, and has a
// wall across it at Z = 5 with two doorways, 2 m wide, at X = 0 and X = 11.
func Yard(markers ...level.Marker) *level.Level {
	const size, wall = 15, 5
	b := builder{level.Level{RespawnBelow: -20, Markers: markers}}
	b.floor(size)
	for _, x := range [...][2]float64{{-size, -1}, {1, 10}, {12, size}} {
		b.wall(x[0], x[1], wall)
	}
	return b.compile()
}

// Floor returns a compiled level that is flat for 200 m each way, with a wall
// across it at each of some values of Z.
func Floor(walls ...float64) *level.Level {
	const size = 200
	b := builder{level.Level{RespawnBelow: -50}}
	b.floor(size)
	for _, z := range walls {
		b.wall(-size, size, z)
	}
	return b.compile()
}

type builder struct{ level.Level }

func (b *builder) quad(corners ...dmath.Vec3) {
	n := uint32(len(b.Vertices))
	b.Vertices = append(b.Vertices, corners...)
	b.Triangles = append(b.Triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
}

func (b *builder) floor(size float64) {
	b.quad(dmath.Vec3{X: -size, Z: -size}, dmath.Vec3{X: -size, Z: size}, dmath.Vec3{X: size, Z: size}, dmath.Vec3{X: size, Z: -size})
}

func (b *builder) wall(from, to, z float64) {
	const height = 10
	b.quad(dmath.Vec3{X: from, Z: z}, dmath.Vec3{X: from, Y: height, Z: z}, dmath.Vec3{X: to, Y: height, Z: z}, dmath.Vec3{X: to, Z: z})
}

func (b *builder) compile() *level.Level {
	if err := b.Compile(); err != nil {
		panic(err)
	}
	return &b.Level
}
