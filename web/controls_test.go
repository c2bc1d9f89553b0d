//go:build e2e

package web_test

import (
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

func (r rig) controls(t *testing.T) {
	server, browser := r.serve(t)
	tab := join(browser, server.URL, browsertest.Gamepad)
	tab.Run(`
		document.body.append(document.createElement("input"));
		globalThis.controls = new Controls(document.body, { gamepad: { A: "KeyE" } });
		globalThis.presses = 0;
		controls.onPress("KeyE", () => presses++);
		globalThis.next = () => {
			const { pressed, held } = controls.read();
			return pressed("KeyE") && held("KeyE") ? "pressed" : held("KeyE") ? "held" : "up";
		};`)
	const twice = `next() + " " + next()`

	tab.Do(`page.keyboard.press("e")`)
	expect(t, tab, twice, "pressed up")
	tab.Do(`page.keyboard.down("e").then(() => page.keyboard.down("e"))`) // the second repeats
	expect(t, tab, twice, "pressed held")
	tab.Run(`pad.buttons[0].pressed = true`)
	tab.Do(`page.keyboard.up("e")`)
	expect(t, tab, twice, "pressed held")
	expect(t, tab, "controls.device", "gamepad")
	tab.Run(`pad.buttons[0].pressed = false`)
	expect(t, tab, twice, "up up")
	expect(t, tab, "presses", 3)

	tab.Do(`page.keyboard.down("e")`)
	tab.Run(`dispatchEvent(new Event("blur"))`)
	expect(t, tab, twice, "pressed up")
	tab.Do(`page.keyboard.up("e").then(() => page.locator("body > input").press("e"))`)
	expect(t, tab, twice, "up up")

	const move = "JSON.stringify(controls.read().move)"
	tab.Run(`pad.axes = [0.1, -0.1, 0, 0]`)
	expect(t, tab, move, `{"x":0,"y":0}`)
	tab.Run(`pad.axes = [0, -1, 0, 0]`)
	expect(t, tab, move, `{"x":0,"y":1}`)
	tab.Run(`pad.mapping = ""`)
	expect(t, tab, move, `{"x":0,"y":0}`)

	tab.Run(`controls.remove(); document.activeElement.blur()`)
	tab.Do(`page.keyboard.press("e")`)
	expect(t, tab, twice, "up up")
}
