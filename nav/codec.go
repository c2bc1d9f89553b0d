package nav

import (
	"errors"

	"github.com/foretick/foretick/internal/format/stored"
	"github.com/foretick/foretick/nav/internal/survey"
)

// format is that of a cached mesh. Raise its version also when the same level would give
// another mesh: the version is part of a file's name, so older files are passed over.
var format = stored.Format{Name: "a navigation mesh", Magic: "FTNV", Version: 1}

func (m *Mesh) encode() []byte {
	return format.Encode(func(c *stored.Coder) { stored.List(c, &m.rects, codeRect) })
}

// decode reads a mesh that was built with the same config.
func decode(data []byte, config Config) (*Mesh, error) {
	var rects []rect
	if err := format.Decode(data, func(c *stored.Coder) { stored.List(c, &rects, codeRect) }); err != nil {
		return nil, err
	}
	m := newMesh(config)
	for i, r := range rects {
		if !isSound(rects, &r, len(m.gates)) {
			return nil, errors.New("a polygon or a portal is out of range")
		}
		m.add(r.Rect)
		m.rects[i].portals = r.portals
	}
	m.findAreas()
	return m, nil
}

func codeRect(c *stored.Coder, r *rect) {
	for axis := range r.Min {
		stored.Int(c, &r.Min[axis])
		stored.Int(c, &r.Max[axis])
	}
	for i := range r.Heights {
		c.Float(&r.Heights[i])
	}
	c.Bool(&r.Brink)
	stored.List(c, &r.Gates, stored.Int)
	stored.List(c, &r.portals, func(c *stored.Coder, p *portal) {
		stored.Int(c, &p.to)
		stored.Int(c, &p.first)
		stored.Int(c, &p.last)
		stored.Int(c, &p.side)
		c.Bool(&p.drop)
	})
}

// isSound also wants each portal to lead onwards, so that no straight line goes round in
// a circle.
func isSound(rects []rect, r *rect, gates int) bool {
	for _, gate := range r.Gates {
		if gate < 0 || int(gate) >= gates {
			return false
		}
	}
	for _, p := range r.portals {
		if p.to < 0 || int(p.to) >= len(rects) || p.side >= survey.Sides {
			return false
		}
		if (border(&rects[p.to], p.side)-border(r, p.side))*float64(p.side.Sign()) <= 0 {
			return false
		}
	}
	return r.Min[0] <= r.Max[0] && r.Min[1] <= r.Max[1] && tileOf(r.Min) == tileOf(r.Max)
}
