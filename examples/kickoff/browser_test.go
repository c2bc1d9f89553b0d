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
	globalThis.car = () => view.own("car")?.state;
	globalThis.inLobby = () => view.all("match")[0]?.state.lobby;`

func join(b *browsertest.Browser, address string) *browsertest.Tab {
	tab := b.Open(address)
	tab.Resize(900, 500)
	tab.Wait(`client.status === "playing"`)
	tab.Run(spy)
	tab.Wait(`globalThis.view && car()`)
	return tab
}

func TestInChromiumAPlayerGoesToAMatchAndDrivesByKeyAndTouch(t *testing.T) {
	const name = `<img src=x onerror="window.ran=1">Eve`
	server := browsertest.Serve(t, browsertest.Build(t, "."), "--npcs", "0", "--crates", "12")
	tab := join(browsertest.Launch(t), server.URL+"?quality=low&name="+url.QueryEscape(name))
	tab.Wait(`document.querySelector("#waiting").textContent.includes("<img src=x") && !document.querySelector("#lobby img")`)
	tab.Screenshot("lobby")

	tab.Do(`page.locator("#code").fill("Cup7")`)
	tab.Do(`page.getByRole("button", {name: "Play a match"}).click()`)
	tab.Wait(`inLobby() === false && client.status === "playing" && car()`)

	tab.Do(`page.keyboard.down("w")`)
	tab.Wait(`Math.hypot(car().velocity.x, car().velocity.z) > 8`)
	tab.Screenshot("match")
	tab.Do(`page.keyboard.up("w")`)

	hands := tab.Touch()
	hands.Down(1, 100, 300)
	hands.Move(1, 20, 300)
	hands.DownOn(2, "[data-key=ShiftLeft]")
	tab.Wait(`view.own("car").verified.boosting && view.own("car").verified.steer === 1`)
	tab.Screenshot("touch")
	hands.Lift()
	tab.Wait(`!car().boosting && car().steer === 0`)

	tab.Do(`page.getByRole("button", {name: "Back to the lobby"}).click()`)
	tab.Wait(`inLobby() && client.status === "playing"`)
}

// BenchmarkFrameInChromium reports the time of the client's frame in WebAssembly, among five
// other cars and some crates at 100 ms. Nothing is drawn, which would take longer without a GPU.
func BenchmarkFrameInChromium(b *testing.B) {
	program := browsertest.Build(b, ".")
	for _, crates := range []string{"0", "60", "200"} {
		b.Run(crates+" crates", func(b *testing.B) { timeFrames(b, browsertest.Serve(b, program, "--npcs", "6", "--crates", crates)) })
	}
}

func timeFrames(b *testing.B, server *browsertest.Server) {
	tab := browsertest.Launch(b).Open(server.URL+"?world=match/bench&quality=low", `
		for (const draw of ["drawArrays", "drawElements", "drawElementsInstanced", "clear"]) WebGL2RenderingContext.prototype[draw] = () => {};
		// Frames come at 60 Hz, and do not wait for the compositor.
		globalThis.requestAnimationFrame = (frame) => setTimeout(() => frame(performance.now()), Math.ceil(1000 / 60 - performance.now() % (1000 / 60)));`)
	tab.Resize(320, 180)
	tab.Wait(`client.status === "playing"`)
	tab.Run(spy + `client.conditions.latency = 100;`)
	tab.Do(`page.keyboard.down("w").then(() => page.keyboard.down("a"))`)
	tab.WaitTicks(180)
	tab.Run(`times.length = 0`)
	for b.Loop() {
		tab.WaitTicks(600)
	}
	b.ReportMetric(browsertest.Eval[float64](tab, "times.length")/b.Elapsed().Seconds(), "frames/s")
	for unit, share := range map[string]float64{"p50-ms": 0.5, "p99-ms": 0.99} {
		b.ReportMetric(browsertest.Eval[float64](tab, fmt.Sprintf(`times.sort((a, b) => a - b)[Math.floor(times.length * %v)]`, share)), unit)
	}
}
