package nav

import (
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav/internal/survey"
)

// passage is a portal as one who walks through it sees it.
type passage struct{ left, right dmath.Vec3 }

func (m *Mesh) passage(r *rect, p *portal) passage {
	first, last := m.onPortal(r, p, float64(p.first)), m.onPortal(r, p, float64(p.last))
	if p.side == 0 || p.side == 3 { // facing +X or -Z, the lower cells are on the left
		return passage{first, last}
	}
	return passage{last, first}
}

// turn is positive if b is to the left of a, as seen from an eye.
func turn(eye, a, b dmath.Vec3) float64 {
	return survey.Cross(survey.Flat(a.Sub(eye)), survey.Flat(b.Sub(eye)))
}

// appendTaut appends the corners of a string that is pulled tight from start through the
// passages, the last of which is a single point. It narrows a funnel passage by passage,
// and where one wall would cross the other, that other's end is a corner.
func appendTaut(path []dmath.Vec3, start dmath.Vec3, passages []passage) []dmath.Vec3 {
	apex, funnel := start, passage{start, start}
	var leftAt, rightAt int
	for i := 0; i < len(passages); i++ {
		next := passages[i]
		if turn(apex, funnel.right, next.right) >= 0 {
			if funnel.left != apex && turn(apex, funnel.left, next.right) > 0 {
				apex, i = funnel.left, leftAt
				path, funnel = append(path, apex), passage{apex, apex}
				continue
			}
			funnel.right, rightAt = next.right, i
		}
		if turn(apex, funnel.left, next.left) <= 0 {
			if funnel.right != apex && turn(apex, funnel.right, next.left) < 0 {
				apex, i = funnel.right, rightAt
				path, funnel = append(path, apex), passage{apex, apex}
				continue
			}
			funnel.left, leftAt = next.left, i
		}
	}
	return append(path, passages[len(passages)-1].left)
}
