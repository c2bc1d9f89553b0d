package nav

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav/internal/survey"
)

// maxTiles bounds the time and memory of a build. For a radius of 0.3 m it is 80 km².
const maxTiles = 500_000

// vastTiles is the size from which a level's terrain is sampled coarsely, to build it in
// seconds. For a radius of 0.3 m it is a square of 400 m.
const vastTiles = 1000

// maxCell keeps the number of every cell, doubled, within 32 bits.
const maxCell = 1 << 29

// Build makes the mesh of a level. It uses every core, and can take seconds.
func Build(level *collide.Mesh, config Config) (*Mesh, error) {
	if err := config.Body.check(); err != nil {
		return nil, err
	}
	m := newMesh(config)
	places, err := m.walkableTiles(level)
	if err != nil {
		return nil, err
	}
	tiles := make([]survey.Tile, len(places))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			surveyor := survey.Surveyor{Level: level, Body: m.body, Gates: m.gates, Vast: len(places) > vastTiles}
			for i := taken.Add(1) - 1; i < int64(len(places)); i = taken.Add(1) - 1 {
				tiles[i] = surveyor.Tile(places[i])
			}
		})
	}
	workers.Wait()
	m.stitch(tiles)
	m.findAreas()
	return m, nil
}

// walkableTiles returns those that may have ground, in a fixed order.
func (m *Mesh) walkableTiles(level *collide.Mesh) ([]survey.Point, error) {
	tiles := map[survey.Point]bool{}
	for i := range level.Len() {
		corners := level.Triangle(i)
		if normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize(); math.Abs(normal.Y) < m.body.MinNormalY {
			continue
		}
		bounds := level.Shape(i).Bounds().Expand(m.body.Radius)
		if far := max(-bounds.Min.X, -bounds.Min.Z, bounds.Max.X, bounds.Max.Z); far/m.cell > maxCell {
			return nil, fmt.Errorf("nav: triangle %d is %.0f m from the origin, and the limit for this body is %.0f", i, far, m.cell*maxCell)
		}
		first, last := m.tileAt(survey.Flat(bounds.Min)), m.tileAt(survey.Flat(bounds.Max))
		for z := first[1]; z <= last[1]; z++ {
			for x := first[0]; x <= last[0]; x++ {
				tiles[survey.Point{x, z}] = true
				if len(tiles) > maxTiles {
					width := m.cell * survey.TileCells / 1000
					return nil, fmt.Errorf("nav: the level has over %.3g km² of ground, which is the limit for this body", width*width*maxTiles)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(tiles), func(a, b survey.Point) int {
		return cmp.Or(cmp.Compare(a[1], b[1]), cmp.Compare(a[0], b[0]))
	}), nil
}

// stitch takes the tiles' rectangles, and joins runs of their exits into portals.
func (m *Mesh) stitch(tiles []survey.Tile) {
	for _, tile := range tiles {
		for _, r := range tile.Rects {
			m.add(r)
		}
	}
	first := int32(0) // the tile's first rectangle
	for _, tile := range tiles {
		for _, exit := range tile.Exits {
			from, to := &m.rects[first+exit.From], first+exit.Within
			if exit.Within == none {
				to = m.rectAt(exit.To, exit.Height)
			}
			if to == none {
				continue
			}
			along := exit.To[1-exit.Side.Axis()]
			next := portal{to: to, side: exit.Side, drop: exit.Drop, first: along, last: along}
			if n := len(from.portals); n == 0 || !from.portals[n-1].extend(next) {
				from.portals = append(from.portals, next)
			}
		}
		first += int32(len(tile.Rects))
	}
}

// extend lengthens a portal by another, if that goes on where it ends.
func (p *portal) extend(next portal) bool {
	if p.to != next.to || p.side != next.side || p.drop != next.drop || p.last+1 != next.first {
		return false
	}
	p.last = next.last
	return true
}

// rectAt returns the rectangle that holds a cell at about a height, or none.
func (m *Mesh) rectAt(cell survey.Point, height float64) int32 {
	found, least := int32(none), m.body.Height/2
	tile := m.tiles[tileOf(cell)]
	for i := tile.first; i < tile.end; i++ {
		if !m.outlines[i].within(cell[0], cell[1], 0) {
			continue
		}
		if gap := math.Abs(m.rects[i].Height(float64(cell[0]), float64(cell[1])) - height); gap < least {
			found, least = i, gap
		}
	}
	return found
}

func (m *Mesh) tileAt(p dmath.Vec2) survey.Point {
	return tileOf(survey.Point{m.cellAt(p.X), m.cellAt(p.Y)})
}

func (m *Mesh) cellAt(metres float64) int32 {
	return int32(dmath.Clamp(math.Round(metres/m.cell), -maxCell, maxCell))
}

func tileOf(cell survey.Point) survey.Point {
	const within = survey.TileCells - 1
	return survey.Point{(cell[0] &^ within) / survey.TileCells, (cell[1] &^ within) / survey.TileCells}
}
