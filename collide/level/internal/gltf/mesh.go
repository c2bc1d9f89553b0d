package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/collide/level/internal/model"
	"github.com/foretick/foretick/dmath"
)

// The modes of a primitive that have area. Lower ones are points and lines.
const (
	triangleList  = 4
	triangleStrip = 5
	triangleFan   = 6
)

// triangle is in the coordinates of its mesh.
type triangle struct {
	corners  [3]dmath.Vec3
	material *model.Material
}

func (p *primitive) mode() natural {
	if p.Mode == nil {
		return triangleList
	}
	return *p.Mode
}

func (r *reader) count(accessor natural) (natural, error) {
	a, err := item(r.doc.Accessors, "accessor", accessor)
	if err != nil {
		return 0, err
	}
	return a.Count, nil
}

// triangleCount reads no buffer, so that it can come before the limit's check.
func (r *reader) triangleCount(p *primitive) (natural, error) {
	switch {
	case p.mode() < triangleList:
		return 0, nil
	case p.mode() > triangleFan:
		return 0, fmt.Errorf("the mode %d is unknown", p.mode())
	case p.Attributes.Position == nil: // the specification says to skip it
		return 0, nil
	}
	source := p.Attributes.Position
	if p.Indices != nil {
		source = p.Indices
	}
	corners, err := r.count(*source)
	switch {
	case err != nil:
		return 0, err
	case corners < 3, p.mode() == triangleList && corners%3 != 0:
		return 0, fmt.Errorf("its %d corners do not make whole triangles", corners)
	case p.mode() == triangleList:
		return corners / 3, nil
	}
	return corners - 2, nil
}

// triangles returns those of a node's mesh, in its default pose.
func (r *reader) triangles(n *node) ([]triangle, error) {
	m := &r.doc.Meshes[*n.Mesh]
	weights := m.Weights
	if n.Weights != nil {
		weights = n.Weights
	}
	if err := weights.check("weights"); err != nil {
		return nil, err
	}
	var triangles []triangle
	for i := range m.Primitives {
		var err error
		if triangles, err = r.appendTriangles(triangles, &m.Primitives[i], weights); err != nil {
			return nil, fmt.Errorf("mesh %d, primitive %d: %w", *n.Mesh, i, err)
		}
	}
	return triangles, nil
}

func (r *reader) appendTriangles(triangles []triangle, p *primitive, weights []float64) ([]triangle, error) {
	count, err := r.triangleCount(p)
	if err != nil || count == 0 {
		return triangles, err
	}
	material, err := r.material(p.Material)
	if err != nil {
		return nil, err
	}
	positions, err := r.positions(p, weights)
	if err != nil {
		return nil, err
	}
	indices, err := r.indices(p)
	if err != nil {
		return nil, err
	}
	triangles = slices.Grow(triangles, int(count))
	for i := range count {
		t := triangle{material: material}
		for corner, vertex := range cornersOf(p.mode(), i) {
			if indices != nil {
				vertex = natural(indices[vertex])
			}
			if 3*vertex >= natural(len(positions)) {
				return nil, fmt.Errorf("index %d is past its %d vertices", vertex, len(positions)/3)
			}
			t.corners[corner] = vector(positions[3*vertex:])
		}
		triangles = append(triangles, t)
	}
	return triangles, nil
}

// cornersOf returns where in a primitive's list of corners triangle i has its own.
func cornersOf(mode, i natural) [3]natural {
	switch mode {
	case triangleStrip:
		return [3]natural{i, i + 1 + i%2, i + 2 - i%2}
	case triangleFan:
		return [3]natural{i + 1, i + 2, 0}
	}
	return [3]natural{3 * i, 3*i + 1, 3*i + 2}
}

// indices returns nil for a primitive that uses its vertices in order.
func (r *reader) indices(p *primitive) ([]float64, error) {
	if p.Indices == nil {
		return nil, nil
	}
	if a := r.doc.Accessors[*p.Indices]; !isIndexType(a.ComponentType) || a.Normalized {
		return nil, fmt.Errorf("its indices, accessor %d, are not unsigned integers", *p.Indices)
	}
	return r.values(*p.Indices, scalars())
}

// positions returns a primitive's vertices, moved by its morph targets.
func (r *reader) positions(p *primitive, weights []float64) ([]float64, error) {
	positions, err := r.values(*p.Attributes.Position, vectors())
	if err != nil {
		return nil, err
	}
	targets := p.Targets[:min(len(p.Targets), len(weights))]
	if err := r.spend(natural(len(targets))); err != nil {
		return nil, err
	}
	for i, target := range targets {
		if target.Position == nil || weights[i] == 0 {
			continue
		}
		offsets, err := r.values(*target.Position, vectors())
		if err != nil {
			return nil, err
		}
		if len(offsets) != len(positions) {
			return nil, fmt.Errorf("morph target %d has %d vertices instead of %d", i, len(offsets)/3, len(positions)/3)
		}
		if err := r.spend(natural(len(positions))); err != nil {
			return nil, err
		}
		positions = slices.Clone(positions)
		for j, offset := range offsets {
			positions[j] += float64(weights[i] * offset)
		}
	}
	return positions, nil
}

func (r *reader) material(index *natural) (*model.Material, error) {
	if index == nil {
		return r.plain, nil
	}
	m, err := item(r.doc.Materials, "material", *index)
	if err != nil {
		return nil, err
	}
	if r.materials[*index] == nil {
		r.materials[*index] = r.model.NewMaterial(m.Name)
		if c := m.PBRMetallicRoughness.BaseColorFactor; len(c) >= 3 {
			r.materials[*index].Color = model.Color(toSRGB(c[0]), toSRGB(c[1]), toSRGB(c[2]))
		}
	}
	return r.materials[*index], nil
}

func toSRGB(linear float64) float64 {
	if linear <= 0.0031308 {
		return 12.92 * linear
	}
	return float64(1.055*math.Pow(linear, 1/2.4)) - 0.055
}
