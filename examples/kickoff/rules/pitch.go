package rules

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

type vec = dmath.Vec3

// The pitch is a closed hall about the origin, with a goal at each end of z. Its corners
// are cut, so that the ball does not stick in them.
const (
	HalfWidth  = 26.0
	HalfLength = 40.0
	Height     = 14.0
	Corner     = 7.0
	HalfGoal   = 7.0
	GoalHeight = 5.0
	GoalDepth  = 5.0
)

// OnPitch reports whether a point is inside the hall or a goal.
func OnPitch(p dmath.Vec3) bool {
	x, z := math.Abs(p.X), math.Abs(p.Z)
	inHall := x < HalfWidth && z < HalfLength && p.Y < Height && x+z < HalfWidth+HalfLength-Corner
	inGoal := x < HalfGoal && z < HalfLength+GoalDepth && p.Y < GoalHeight
	return p.Y > 0 && (inHall || inGoal)
}

func newPitch() (*collide.Mesh, error) {
	var vertices []vec
	var triangles [][3]uint32
	quad := func(a, b, c, d vec) {
		n := uint32(len(vertices))
		vertices, triangles = append(vertices, a, b, c, d), append(triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
	}
	wall := func(from, to vec, bottom, top float64) {
		quad(from.Add(vec{Y: bottom}), to.Add(vec{Y: bottom}), to.Add(vec{Y: top}), from.Add(vec{Y: top}))
	}
	level := func(y, halfWidth, z0, z1 float64) {
		quad(vec{X: -halfWidth, Y: y, Z: z0}, vec{X: halfWidth, Y: y, Z: z0}, vec{X: halfWidth, Y: y, Z: z1}, vec{X: -halfWidth, Y: y, Z: z1})
	}
	level(0, HalfWidth, -HalfLength-GoalDepth, HalfLength+GoalDepth)
	level(Height, HalfWidth, -HalfLength, HalfLength)
	for _, end := range [...]float64{-1, 1} {
		line, net := float64(end*HalfLength), float64(end*(HalfLength+GoalDepth))
		for _, side := range [...]float64{-1, 1} {
			outline := [...]vec{{X: HalfWidth}, {X: HalfWidth, Z: end * (HalfLength - Corner)}, {X: HalfWidth - Corner, Z: line}, {X: HalfGoal, Z: line}}
			for i := range outline {
				outline[i].X *= side
			}
			for i := 1; i < len(outline); i++ {
				wall(outline[i-1], outline[i], 0, Height)
			}
			wall(outline[3], vec{X: outline[3].X, Z: net}, 0, GoalHeight)
		}
		wall(vec{X: -HalfGoal, Z: line}, vec{X: HalfGoal, Z: line}, GoalHeight, Height)
		wall(vec{X: -HalfGoal, Z: net}, vec{X: HalfGoal, Z: net}, 0, GoalHeight)
		level(GoalHeight, HalfGoal, line, net)
	}
	return collide.NewMesh(vertices, triangles)
}

// MaxCrates is as many as the pitch has room for.
const MaxCrates = 1000

// cratePlaces spreads n crates evenly over the pitch, in stacks of two or more. It leaves
// the centre circle free, and the lanes in which the cars start.
func cratePlaces(n int) []vec {
	const spacing = 4.5
	var spots []vec
	for column := -5.0; column <= 5; column++ {
		for row := -6.5; row <= 6.5; row++ {
			spot := vec{X: column * spacing, Z: row * spacing}
			if inLane := math.Abs(math.Abs(spot.Z)-startLine) < 3; spot.Len() > 6 && !inLane {
				spots = append(spots, spot)
			}
		}
	}
	stacks, places := min((n+1)/2, len(spots)), make([]vec, n)
	for i := range places {
		places[i] = spots[i%stacks*len(spots)/stacks].Add(vec{Y: CrateHalf * float64(1+2*(i/stacks))})
	}
	return places
}
