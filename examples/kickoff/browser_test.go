//go:build e2e

package main

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// spy keeps the page's latest view, and the time that the client took for each frame.
const spy = `
	const frame = client.frame.bind(client);
	globalThis.times = [];
	client.frame = () => {
		const start = performance.now();
		globalThis.view = frame();
		times.push(performance.now() - start);
		return view;
	};
	globalThis.car = () => view.own("car")?.state;`

func join(b *browsertest.Browser, address string) *browsertest.Tab {
	tab := b.Open(address)
	tab.Do(`page.setViewportSize({width: 800, height: 450})`)
	tab.Wait(`client.status === "playing"`)
	tab.Run(spy)
	tab.Wait(`globalThis.view && car()`)
	return tab
}

func TestInChromiumFriendsMeetInAMatchAndDrive(t *testing.T) {
	const name = `<img src=x onerror="window.ran=1">Eve`
	server := browsertest.Serve(t, browsertest.Build(t, "."), "--npcs", "2")
	browser := browsertest.Launch(t)
	keys, thumbs := join(browser, server.URL+"?name=Ada"), join(browser, server.URL+"?name="+url.QueryEscape(name))
	keys.Wait(`document.querySelector("#waiting").textContent.includes("<img src=x") && !document.querySelector("#lobby img")`)
	keys.Screenshot("lobby")

	for _, tab := range []*browsertest.Tab{keys, thumbs} {
		tab.Do(`page.locator("#code").fill("Cup7")`)
		tab.Do(`page.getByRole("button", {name: "Play a match"}).click()`)
		tab.Wait(`client.world === "match/cup7" && client.status === "playing" && car()`)
	}
	keys.Wait(`client.roster.length === 2 && view.all("car").length === 2`)

	keys.Do(`page.keyboard.down("w")`)
	keys.Wait(`Math.hypot(car().velocity.x, car().velocity.z) > 8`)
	keys.Screenshot("match")
	keys.Do(`page.keyboard.up("w")`)

	// The buttons are shown only on a touch screen.
	thumbs.Do(`page.context().newCDPSession(page).then((s) => (page.touch = s).send("Emulation.setTouchEmulationEnabled", {enabled: true}))`)
	thumbs.Wait(`matchMedia("(pointer: coarse)").matches`)
	thumbs.Run(`globalThis.finger = (control, id) => {
		const {x, y} = document.querySelector("[data-control=" + control + "]").getBoundingClientRect();
		return {id, x: x + 20, y: y + 20};
	};`)
	fingers := browsertest.Eval[string](thumbs, `JSON.stringify([finger("boost", 1), finger("left", 2)])`)
	thumbs.Do(fmt.Sprintf(`page.touch.send("Input.dispatchTouchEvent", {type: "touchStart", touchPoints: %s})`, fingers))
	thumbs.Wait(`view.own("car").verified.boosting && view.own("car").verified.steer === 1`)
	thumbs.Screenshot("touch")
	thumbs.Do(`page.touch.send("Input.dispatchTouchEvent", {type: "touchEnd", touchPoints: []})`)
	thumbs.Wait(`!car().boosting && car().steer === 0`)

	thumbs.Do(`page.getByRole("button", {name: "Back to the lobby"}).click()`)
	thumbs.Wait(`client.world.startsWith("lobby") && client.status === "playing"`)
	keys.Wait(`client.roster.length === 1 && view.all("car").length === 2`)
}

// BenchmarkFrameInChromium reports the time of the client's frame in WebAssembly, among five
// other cars and 200 crates at 100 ms. Nothing is drawn, which would take longer without a GPU.
func BenchmarkFrameInChromium(b *testing.B) {
	server := browsertest.Serve(b, browsertest.Build(b, "."), "--npcs", "6", "--crates", "200")
	tab := browsertest.Launch(b).Open(server.URL+"?world=match/bench", `
		for (const draw of ["drawArrays", "drawElements", "drawElementsInstanced", "clear"]) WebGL2RenderingContext.prototype[draw] = () => {};`)
	tab.Wait(`client.status === "playing"`)
	tab.Run(spy + `client.conditions.latency = 100;`)
	tab.Do(`page.keyboard.down("w").then(() => page.keyboard.down("a"))`)
	tab.WaitTicks(180)
	tab.Run(`times.length = 0`)
	for b.Loop() {
		tab.WaitTicks(600)
	}
	for unit, share := range map[string]float64{"p50-ms": 0.5, "p99-ms": 0.99} {
		b.ReportMetric(browsertest.Eval[float64](tab, fmt.Sprintf(`times.sort((a, b) => a - b)[Math.floor(times.length * %v)]`, share)), unit)
	}
}
