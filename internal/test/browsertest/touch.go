//go:build e2e

package browsertest

import "fmt"

// Hands are fingers on a tab's touch screen, each with a number of the test's choosing.
type Hands struct{ tab *Tab }

// Touch gives the tab a touch screen.
func (tab *Tab) Touch() Hands {
	tab.t.Helper()
	tab.Do(`page.context().newCDPSession(page).then((session) => {
		const fingers = new Map();
		page.touch = (type, id, at) => {
			if (at) fingers.set(id, { id, ...at });
			else fingers.clear();
			return session.send("Input.dispatchTouchEvent", { type, touchPoints: [...fingers.values()] });
		};
		return session.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 });
	})`)
	return Hands{tab}
}

// Down puts a finger on a point of the window.
func (h Hands) Down(finger, x, y int) {
	h.tab.t.Helper()
	h.tab.Do(fmt.Sprintf(`page.touch("touchStart", %d, { x: %d, y: %d })`, finger, x, y))
}

// DownOn puts a finger on the middle of the first visible element that a selector finds. It
// touches whatever covers that.
func (h Hands) DownOn(finger int, selector string) {
	h.tab.t.Helper()
	h.tab.Do(fmt.Sprintf(`page.locator(%s).filter({ visible: true }).first().boundingBox()
		.then(({ x, y, width, height }) => page.touch("touchStart", %d, { x: x + width / 2, y: y + height / 2 }))`, Quote(selector), finger))
}

// Move drags a finger to a point.
func (h Hands) Move(finger, x, y int) {
	h.tab.t.Helper()
	h.tab.Do(fmt.Sprintf(`page.touch("touchMove", %d, { x: %d, y: %d })`, finger, x, y))
}

// Lift takes all fingers off.
func (h Hands) Lift() {
	h.tab.t.Helper()
	h.tab.Do(`page.touch("touchEnd")`)
}

// Tap touches an element, and lets go.
func (h Hands) Tap(selector string) {
	h.tab.t.Helper()
	h.DownOn(0, selector)
	h.Lift()
}

// Gamepad is a script that plugs in a gamepad. A test sets the globals pad.axes and pad.buttons.
const Gamepad = `
	globalThis.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false })) };
	navigator.getGamepads = () => [null, pad];`
