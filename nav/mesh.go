package nav

import (
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav/internal/survey"
)

// none stands for no index.
const none = -1

// Mesh is the ground on which one size of body can walk. It never changes, and is safe
// for concurrent use.
type Mesh struct {
	body  survey.Body
	gates []collide.Shape
	cell  float64 // its width
	rects []rect
	// outlines repeats each rectangle's first and last cells, side by side for a quick scan.
	outlines []outline
	tiles    map[survey.Point]rectRange
	areas    []area
}

// rect is one of the mesh's polygons.
type rect struct {
	survey.Rect
	portals []portal
	area    int32
}

type outline struct{ minX, minZ, maxX, maxZ int32 }

// within reports whether a cell is inside, or at most some cells outside along each axis.
func (o *outline) within(x, z, cells int32) bool {
	return (x+cells-o.minX)|(o.maxX+cells-x)|(z+cells-o.minZ)|(o.maxZ+cells-z) >= 0
}

type rectRange struct{ first, end int32 }

// portal is a run of cells on a rectangle's side, from which the body can step to another.
type portal struct {
	to          int32
	first, last int32
	side        survey.Side
	// drop means that there is no way back.
	drop bool
}

// spot is a point on the mesh.
type spot struct {
	rect int32
	at   dmath.Vec3
}

var nowhere = spot{rect: none}

func newMesh(config Config) *Mesh {
	body := config.Body.surveyed()
	return &Mesh{body: body, gates: slices.Clone(config.Gates), cell: body.Cell(), tiles: map[survey.Point]rectRange{}}
}

// add takes the rectangles of one tile after those of another.
func (m *Mesh) add(r survey.Rect) {
	tile, known := m.tiles[tileOf(r.Min)]
	if !known {
		tile.first = int32(len(m.rects))
	}
	m.rects = append(m.rects, rect{Rect: r})
	m.outlines = append(m.outlines, outline{r.Min[0], r.Min[1], r.Max[0], r.Max[1]})
	m.tiles[tileOf(r.Min)] = rectRange{tile.first, int32(len(m.rects))}
}

// Nearest returns the nearest place to stand, if there is one within a distance of p.
// Its height is within about half the body's radius of the ground's, or twice the radius
// on open terrain. It looks at most 100 m.
func (m *Mesh) Nearest(p dmath.Vec3, within float64) (dmath.Vec3, bool) {
	found := m.nearest(p, min(within, 100), func(*rect) bool { return true })
	return found.at, found.rect != none
}

// nearest looks only at the rectangles that accept takes.
func (m *Mesh) nearest(p dmath.Vec3, within float64, accept func(*rect) bool) spot {
	if !p.IsFinite() || !(within >= 0) {
		return nowhere
	}
	best, reach := nowhere, dmath.Vec2{X: within, Y: within}
	first, last := m.tileAt(survey.Flat(p).Sub(reach)), m.tileAt(survey.Flat(p).Add(reach))
	cellX, cellZ := m.cellAt(p.X), m.cellAt(p.Z)
	cells := int32(within/m.cell) + 2
	for z := first[1]; z <= last[1]; z++ {
		for x := first[0]; x <= last[0]; x++ {
			tile := m.tiles[survey.Point{x, z}]
			for i := tile.first; i < tile.end; i++ {
				if !m.outlines[i].within(cellX, cellZ, cells) {
					continue
				}
				r := &m.rects[i]
				at := m.clamp(r, survey.Flat(p))
				if distance := at.Dist(p); distance <= within && accept(r) {
					best, within, cells = spot{i, at}, distance, int32(distance/m.cell)+2
				}
			}
		}
	}
	return best
}

// clamp returns the point of a rectangle that is nearest to p as seen from above.
func (m *Mesh) clamp(r *rect, p dmath.Vec2) dmath.Vec3 {
	x := min(max(p.X/m.cell, float64(r.Min[0])-0.5), float64(r.Max[0])+0.5)
	z := min(max(p.Y/m.cell, float64(r.Min[1])-0.5), float64(r.Max[1])+0.5)
	return dmath.Vec3{X: float64(x * m.cell), Y: r.Height(x, z), Z: float64(z * m.cell)}
}

// onPortal returns the point of a portal at a cell along it.
func (m *Mesh) onPortal(r *rect, p *portal, along float64) dmath.Vec3 {
	cell := [2]float64{along, along}
	cell[p.side.Axis()] = border(r, p.side)
	return dmath.Vec3{X: float64(cell[0] * m.cell), Y: r.Height(cell[0], cell[1]), Z: float64(cell[1] * m.cell)}
}

// border returns where a rectangle ends on one side, in cells.
func border(r *rect, side survey.Side) float64 {
	return float64(r.Edge(side)) + math.Copysign(0.5, float64(side.Sign()))
}

// inCells returns a point as seen from above, in cells.
func (m *Mesh) inCells(p dmath.Vec3) [2]float64 { return [2]float64{p.X / m.cell, p.Z / m.cell} }
