// Package survey finds where a body can stand in one tile of a level, and cuts that
// ground into rectangles.
//
// It lowers the body's capsule on each point of a grid, against the exact triangles. So
// the ground that it finds is where the capsule's axis may be, and needs no margin from
// walls. The stages are: [face] gives the heights at which the capsule meets a triangle,
// [columns] merges those into places to stand, [field] joins neighbouring places, and
// [cutter] covers them with rectangles.
package survey

import (
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// TileCells is the width of a tile.
const TileCells = 128

// CellsPerRadius sets the size of a cell. A passage is found if it is a cell wider than
// the body.
const CellsPerRadius = 3

// openStride is the spacing, in cells, at which open ground is sampled. Even across
// its diagonal no post can hide, since the capsule's radius thickens the post.
const openStride = 4

// Body is who walks. Its lengths are metres.
type Body struct {
	Radius, Height, StepHeight, MaxDrop float64
	// MinNormalY is the cosine of the steepest walkable slope.
	MinNormalY float64
}

// Cell returns the width of a cell.
func (b Body) Cell() float64 { return b.Radius / CellsPerRadius }

// Capsule returns the space that the body takes up.
func (b Body) Capsule(feet dmath.Vec3) collide.Shape {
	return collide.Capsule(feet.Add(dmath.Vec3{Y: b.Radius}), feet.Add(dmath.Vec3{Y: b.Height - b.Radius}), b.Radius)
}

// Point is a cell or a tile, by X and Z.
type Point [2]int32

// Side is a direction on the grid: +X, +Z, -X or -Z.
type Side uint8

// Sides is their number.
const Sides Side = 4

// Axis returns 0 for X and 1 for Z.
func (s Side) Axis() int { return int(s & 1) }

// Sign returns 1 or -1.
func (s Side) Sign() int32 { return 1 - int32(s&2) }

// Opposite returns the side that faces this one.
func (s Side) Opposite() Side { return s ^ 2 }

// Rect is ground on which the body can walk straight between any two points.
type Rect struct {
	Min, Max Point // its first and last cells
	// Heights are those of its corner cells: Min, then along X, along Z, and Max.
	Heights [4]float64
	// Brink marks ground next to a fall, where a careless step is costly.
	Brink bool
	// Gates are those that a body here would touch.
	Gates []int32
}

// Height returns about how high the ground is at a position, given in cells.
func (r *Rect) Height(x, z float64) float64 {
	u := dmath.Clamp((x-float64(r.Min[0]))/float64(max(r.Max[0]-r.Min[0], 1)), 0, 1)
	v := dmath.Clamp((z-float64(r.Min[1]))/float64(max(r.Max[1]-r.Min[1], 1)), 0, 1)
	return dmath.Lerp(dmath.Lerp(r.Heights[0], r.Heights[1], u), dmath.Lerp(r.Heights[2], r.Heights[3], u), v)
}

// Edge returns the last row of cells towards a side.
func (r *Rect) Edge(s Side) int32 {
	if s.Sign() > 0 {
		return r.Max[s.Axis()]
	}
	return r.Min[s.Axis()]
}

// Exit is a step out of a rectangle, from one cell of its edge.
type Exit struct {
	From int32 // the rectangle, counted within its tile
	Side Side
	// To is the cell that the step ends in, and Height that of the ground there.
	To     Point
	Height float64
	// Within is the rectangle that it ends in, or -1 if that is in another tile.
	Within int32
	// Drop means that there is no way back.
	Drop bool
}

// Tile is the result of a survey. Exits are in order of rectangle, side and cell.
type Tile struct {
	Rects []Rect
	Exits []Exit
}

// Surveyor surveys tiles one after another, and keeps its memory between them.
type Surveyor struct {
	Level *collide.Mesh
	Body  Body
	Gates []collide.Shape
	// Vast lets terrain with no walls be sampled as coarsely as open ground, though a
	// narrow pass between steep slopes may then be missed.
	Vast bool

	faces   []face
	columns columns
	field   field
	cutter  cutter
}

// Tile surveys one tile. The result does not depend on any other.
func (s *Surveyor) Tile(tile Point) Tile {
	origin := Point{tile[0] * TileCells, tile[1] * TileCells}
	fine := newGrid(origin, 1, s.Body.Cell())
	bounds := fine.bounds().Expand(s.Body.Radius)
	s.faces = s.faces[:0]
	for i := range s.Level.Near(bounds) {
		s.faces = append(s.faces, newFace(s.Level.Triangle(i), s.Body))
	}
	var gates []int32
	for i, gate := range s.Gates {
		if b := gate.Bounds(); b.Min.X <= bounds.Max.X && b.Max.X >= bounds.Min.X && b.Min.Z <= bounds.Max.Z && b.Max.Z >= bounds.Min.Z {
			gates = append(gates, int32(i))
		}
	}

	s.sample(newGrid(origin, openStride, s.Body.Cell()))
	coarseWillDo := s.field.isOpen() || s.Vast && s.isTerrain()
	if len(gates) > 0 || !coarseWillDo {
		s.sample(fine)
	}
	s.field.markBrinks()
	s.field.markGates(s.Gates, gates)
	return s.cutter.cut(&s.field)
}

// isTerrain reports whether the tile that has been sampled has one floor and no walls.
func (s *Surveyor) isTerrain() bool {
	const wallNormalY = 0.05 // 87°
	for column := range len(s.field.starts) - 1 {
		if s.field.starts[column+1]-s.field.starts[column] > 1 {
			return false
		}
	}
	return !slices.ContainsFunc(s.faces, func(f face) bool { return f.normal.Y < wallNormalY })
}

func (s *Surveyor) sample(g grid) {
	s.columns.reset(g)
	for i := range s.faces {
		s.columns.add(&s.faces[i])
	}
	s.field.fill(&s.columns, s.Body)
}

// apronCells is how far a survey looks past its tile, to see the falls and slopes there.
const apronCells = 8

// grid is the points at which a tile and its apron are sampled.
type grid struct {
	origin Point // the tile's first cell
	// stride is the cells between samples. The apron and the whole width are in samples.
	stride, apron, width int32
	cell                 float64
}

func newGrid(origin Point, stride int32, cell float64) grid {
	apron := apronCells / stride
	return grid{origin: origin, stride: stride, apron: apron, width: TileCells/stride + 2*apron, cell: cell}
}

func (g *grid) spacing() float64 { return float64(float64(g.stride) * g.cell) }

// firstCell returns the first of the cells that a sample stands for.
func (g *grid) firstCell(axis int, sample int32) int32 {
	return g.origin[axis] + (sample-g.apron)*g.stride
}

// position returns where a sample is. Cell n is centred on n times the width of a cell.
func (g *grid) position(axis int, sample int32) float64 {
	return float64(float64(2*g.firstCell(axis, sample)+g.stride-1) * g.cell / 2)
}

// samples returns the first and last sample between two positions.
func (g *grid) samples(axis int, low, high float64) (first, last int32) {
	start, most := g.position(axis, 0), float64(g.width-1)
	return int32(dmath.Clamp(math.Ceil((low-start)/g.spacing()), 0, most+1)),
		int32(dmath.Clamp(math.Floor((high-start)/g.spacing()), -1, most))
}

func (g *grid) inTile(p *place) bool {
	return min(p.at[0], p.at[1]) >= g.apron && max(p.at[0], p.at[1]) < g.width-g.apron
}

func (g *grid) index(x, z int32) int32 { return z*g.width + x }

func (g *grid) bounds() collide.Bounds {
	const sky = 1e9
	return collide.Bounds{
		Min: dmath.Vec3{X: g.position(0, 0), Y: -sky, Z: g.position(1, 0)},
		Max: dmath.Vec3{X: g.position(0, g.width-1), Y: sky, Z: g.position(1, g.width-1)},
	}
}
