package nav

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/foretick/foretick/dmath"
)

// Draw writes an SVG picture of the mesh from above, with X to the right and Z down the
// page. Ground that can be reached from one of the starts is green, and lighter where it
// is higher. Its brinks are amber and its gates blue, and all other ground is grey.
func (m *Mesh) Draw(out io.Writer, starts ...dmath.Vec3) error {
	finder, reached := NewFinder(m, 1), make([]bool, len(m.areas))
	for _, start := range starts {
		if at := finder.locate(start); at.rect != none {
			finder.reach.mark(finder, m.rects[at.rect].area)
			for _, area := range finder.reach.areas {
				reached[area] = true
			}
		}
	}
	// A roof must not hide the floor that is walked on.
	rank := func(r rect) int {
		if reached[r.area] {
			return 1
		}
		return 0
	}
	rects := slices.SortedStableFunc(slices.Values(m.rects), func(a, b rect) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Heights[0], b.Heights[0]))
	})
	var all rect // the bounds, with the lowest and highest ground as its first two heights
	for i, r := range rects {
		if i == 0 {
			all.Min, all.Max, all.Heights[0], all.Heights[1] = r.Min, r.Max, r.Heights[0], r.Heights[0]
		}
		for axis := range r.Min {
			all.Min[axis], all.Max[axis] = min(all.Min[axis], r.Min[axis]), max(all.Max[axis], r.Max[axis])
		}
		all.Heights[0], all.Heights[1] = min(all.Heights[0], r.Heights[0]), max(all.Heights[1], r.Heights[0])
	}

	w := bufio.NewWriter(out)
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" style="background:#111" stroke="#0006" stroke-width="0.3">`+"\n",
		all.Max[0]-all.Min[0]+1, all.Max[1]-all.Min[1]+1)
	for _, r := range rects {
		hue, saturation := 130, 50
		switch {
		case !reached[r.area]:
			saturation = 0
		case len(r.Gates) > 0:
			hue = 215
		case r.Brink:
			hue = 40
		}
		light := 30 + 45*(r.Heights[0]-all.Heights[0])/max(all.Heights[1]-all.Heights[0], 1)
		fmt.Fprintf(w, `<rect x="%d" y="%d" width="%d" height="%d" fill="hsl(%d,%d%%,%.0f%%)"/>`+"\n",
			r.Min[0]-all.Min[0], r.Min[1]-all.Min[1], r.Max[0]-r.Min[0]+1, r.Max[1]-r.Min[1]+1, hue, saturation, light)
	}
	fmt.Fprintln(w, "</svg>")
	return w.Flush()
}
