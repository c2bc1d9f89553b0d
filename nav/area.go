package nav

import "slices"

// area is rectangles between which the body can walk both ways, whatever is closed. There
// are few, so whether a goal can be reached is known before any path is searched for.
type area struct {
	gates []int32
	// leads holds the areas that can be entered from this one.
	leads []int32
}

func (m *Mesh) findAreas() {
	for i := range m.rects {
		m.rects[i].area = none
	}
	for i := range m.rects {
		if m.rects[i].area == none {
			m.flood(int32(i))
		}
	}
	for _, r := range m.rects {
		for _, p := range r.portals {
			if to := m.rects[p.to].area; to != r.area {
				m.areas[r.area].leads = append(m.areas[r.area].leads, to)
			}
		}
	}
	for i := range m.areas {
		slices.Sort(m.areas[i].leads)
		m.areas[i].leads = slices.Compact(m.areas[i].leads)
	}
}

// flood makes a new area of a rectangle and all that belongs with it.
func (m *Mesh) flood(seed int32) {
	id, gates := int32(len(m.areas)), m.rects[seed].Gates
	m.areas, m.rects[seed].area = append(m.areas, area{gates: gates}), id
	for queue := []int32{seed}; len(queue) > 0; queue = queue[1:] {
		for _, p := range m.rects[queue[0]].portals {
			to := &m.rects[p.to]
			if to.area != none || !slices.Equal(to.Gates, gates) {
				continue
			}
			if slices.ContainsFunc(to.portals, func(back portal) bool { return back.to == queue[0] }) {
				to.area, queue = id, append(queue, p.to)
			}
		}
	}
}

// reach is the areas that can be reached from one.
type reach struct {
	from  int32 // none if nothing has been marked
	has   []bool
	areas []int32
}

// mark finds them, unless it has done so already, and returns the steps that it took.
func (r *reach) mark(f *Finder, from int32) (steps int) {
	if r.from == from {
		return 0
	}
	for _, i := range r.areas {
		r.has[i] = false
	}
	r.from, r.has[from], r.areas = from, true, append(r.areas[:0], from)
	for n := 0; n < len(r.areas); n++ {
		for _, to := range f.mesh.areas[r.areas[n]].leads {
			if !r.has[to] && f.allOpen(f.mesh.areas[to].gates) {
				r.has[to], r.areas = true, append(r.areas, to)
			}
		}
	}
	return len(r.areas)
}
