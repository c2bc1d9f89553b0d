//go:build e2e

package browsertest

import "fmt"

// Resize sets the size of the window's contents.
func (tab *Tab) Resize(width, height int) {
	tab.t.Helper()
	tab.Do(fmt.Sprintf("page.setViewportSize({ width: %d, height: %d })", width, height))
}

// ExpectApart fails the test unless each selector finds a visible element that is within the
// window and clear of the others.
func (tab *Tab) ExpectApart(selectors ...string) {
	tab.t.Helper()
	type box struct{ X, Y, Width, Height float64 }
	window := Eval[box](tab, "({ width: innerWidth, height: innerHeight })")
	boxes := make([]box, len(selectors))
	for i, selector := range selectors {
		a := decode[box](tab, "do", "page.locator("+Quote(selector)+").boundingBox()")
		if a.Width == 0 || min(a.X, a.Y, window.Width-a.X-a.Width, window.Height-a.Y-a.Height) < 0 {
			tab.t.Errorf("at %v by %v, %s is not all on the screen: %+v", window.Width, window.Height, selector, a)
		}
		for j, b := range boxes[:i] {
			if a.X < b.X+b.Width && b.X < a.X+a.Width && a.Y < b.Y+b.Height && b.Y < a.Y+a.Height {
				tab.t.Errorf("at %v by %v, %s %+v overlaps %s %+v", window.Width, window.Height, selector, a, selectors[j], b)
			}
		}
		boxes[i] = a
	}
}
