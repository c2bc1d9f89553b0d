//go:build e2e

package web_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/browsertest"
)

var hideFor = flag.Duration("hide", 5*time.Second, "how long the hidden tab stays hidden")

const tickRate = 30

func TestInChromium(t *testing.T) {
	r := rig{browsertest.Build(t, "internal/fixture/play")}
	t.Run("EverythingCrossesOverWebTransport", r.everythingCrosses)
	t.Run("GoFunctions", r.goFunctions)
	t.Run("TheOverlayWorsensTheLinkAndExplains", r.overlay)
	t.Run("Controls", r.controls)
	t.Run("PlaybackControls", r.playback)
	t.Run("FallsBackWhenWebTransportIsBlocked", r.blocked)
	t.Run("ASilentHandshake", r.silentHandshake)
	t.Run("WebTransportOpensAt400Milliseconds", r.slowLink)
	t.Run("SmallDatagrams", r.smallDatagrams)
	t.Run("FromAnotherOrigin", r.anotherOrigin)
	t.Run("Resumes", r.resumes)
	t.Run("Travels", r.travels)
	t.Run("AssetsComeWithoutHTTPToo", r.assetsWithoutHTTP)
	t.Run("AReloadGetsThePlayerBack", r.reload)
	t.Run("ReloadsOnceForOtherRules", r.otherRules)
	t.Run("EndsWithAReason", r.ends)
	t.Run("HiddenTab", r.hiddenTab)
}

func (r rig) everythingCrosses(t *testing.T) {
	server, browser := r.serve(t)
	tab := joinOverWebTransport(browser, server.URL+"?name=Zoë")
	expect(t, tab, `client.roster.find((p) => p.id === client.player).name`, "Zoë")
	other := join(browser, server.URL+"?transport=websocket")

	tab.Run(`test.input.move = 1`)
	tab.Wait(`test.view.own("runner").pose.position.x > 0.3 && test.view.own("runner").policy === "Full"`)
	other.Wait(`test.view.all("runner").some((e) => e.state.x > 0.3 && e.policy === "Interpolated")`)

	tab.Run(`test.input.bluff = true`)
	tab.Wait(`test.heard.join() === "predicted true,cancelled true"`)
	browser.Try(time.Second/tickRate, func() error { // a press that a stall makes late is rightly cancelled
		tab.Run(`test.heard = []; test.input.shout = true`)
		tab.Wait(`test.heard.length >= 2`)
		if heard := browsertest.Eval[string](tab, "test.heard.join()"); heard != "predicted false,confirmed false" {
			return fmt.Errorf("the shout was %s", heard)
		}
		return nil
	})
	other.Wait(`test.heard.includes("verified false")`)
	tab.Run(`client.send("say", {text: "héllo"})`)
	other.Wait(`test.heard.includes("say héllo")`)
	expect(t, other, `test.heard.includes("verified true")`, false)

	other.Run(`client.close()`)
	tab.Wait(`test.view.all("runner").length === client.roster.length && client.roster.every((p) => p.name === "Zoë")`)
}

func (r rig) goFunctions(t *testing.T) {
	server, browser := r.serve(t)
	tab := join(browser, server.URL)
	tab.Run(`client.send("say", {text: "é"}); client.send("say", {text: "b"})`)
	tab.Wait(`client.call("said", "text", "→") === "é→b"`)
	expect(t, tab, `client.call("sort", "numbers", [3, -1.5, 2]).join()`, "-1.5,2,3")
	expect(t, tab, `client.call("sort", "numbers").length`, 0)
	expect(t, tab, `client.call("twice", "bytes", Uint8Array.of(1, 255, 3)).join()`, "1,255,3,1,255,3")
	expect(t, tab, `client.call("twice", "bytes", new Uint8Array(9e6).fill(7)).at(18e6 - 1)`, 7) // memory has to grow

	for call, want := range map[string]string{
		`client.call("fail", "text")`:                          "as asked",
		`client.call("panic", "text")`:                         "panic: as asked",
		`client.call("none", "text")`:                          `no function "none"`,
		`client.call("sort", "text")`:                          "returns numbers, not text",
		`client.call("sort", "numbers", "3")`:                  "takes numbers, not text",
		`client.setPolicy(test.view.own("runner").id, "Soft")`: "set Forward",
		`client.setInput("walker", {})`:                        "no layout",
		`client.send("say", {text: "x".repeat(999)})`:          "Text",
	} {
		if got := browsertest.Eval[string](tab, "(() => { try { "+call+" } catch (e) { return e.message } })()"); !strings.Contains(got, want) {
			t.Errorf("%s threw %q, want %q", call, got, want)
		}
	}
	tab.WaitTicks(5)
}

func (r rig) overlay(t *testing.T) {
	server, browser := r.serve(t)
	tab := join(browser, server.URL)
	for slider, value := range map[string]int{"Latency": 200, "Jitter": 20, "Loss": 10} {
		tab.Do(fmt.Sprintf(`page.getByRole("slider", {name: %q}).fill("%d")`, slider, value))
	}
	tab.Wait(`client.stats.rtt > 190 && client.stats.lead >= 6 && client.stats.lossUp > 0.03 && client.stats.lossDown > 0.03`)

	const hostile = `<img src=x onerror=ran=1>`
	tab.Run(`client.send("say", {text: "` + hostile + `"})`)
	overlayShows(tab, "ol", hostile)
	expect(t, tab, `Boolean(window.ran || document.querySelector(".foretick-overlay").shadowRoot.querySelector("img"))`, false)
	tab.Screenshot("open")

	tab.Do(`page.getByRole("switch", {name: "Prediction"}).click()`)
	tab.Wait(`test.view.own("runner").policy !== "Full"`)
	tab.Do(`page.locator("summary").click()`)
	tab.Screenshot("closed")
}

// playback has the test stand in for a server that plays a recording.
func (r rig) playback(t *testing.T) {
	server, browser := r.serve(t)
	tab := join(browser, server.URL, `
		const real = fetch, position = {tick: 400, first: 100, last: 1900, rate: 30, paused: false};
		globalThis.fetch = async (url, request) => {
			if (url.pathname === "/join") return Response.json({...await (await real(url)).json(), playback: "/playback"});
			if (url.pathname !== "/playback") return real(url, request);
			const {paused = position.paused, step = 0, seek = position.tick} = JSON.parse(request.body ?? "{}");
			return Response.json(Object.assign(position, {paused, tick: seek + step}));
		};`)
	overlayShows(tab, ".playback", "00:10 / 01:00 · tick 400")
	tab.Do(`page.getByRole("button", {name: "Pause"}).click()`)
	overlayShows(tab, ".playback", "Play")
	tab.Do(`page.getByRole("button", {name: "Step"}).click()`)
	overlayShows(tab, ".playback", "tick 401")
	tab.Do(`page.getByRole("slider", {name: "Tick"}).fill("1000")`)
	overlayShows(tab, ".playback", "00:30 / 01:00 · tick 1000")
	tab.Screenshot("paused")
}

func (r rig) blocked(t *testing.T) {
	server, browser := r.serve(t)
	// This policy lets the page reach its own origin and nothing else.
	tab := join(browser, server.URL, `
		new MutationObserver((_, observer) => {
			if (!document.head) return;
			observer.disconnect();
			const policy = {httpEquiv: "Content-Security-Policy", content: "connect-src 'self'"};
			document.head.append(Object.assign(document.createElement("meta"), policy));
		}).observe(document, {childList: true, subtree: true});`)
	expect(t, tab, "client.transport", "websocket")
	overlayShows(tab, ".note", "Content Security Policy")

	tab = join(browser, browsertest.Serve(t, r.program, "--wt=off").URL)
	expect(t, tab, "client.fallback", "WebTransport: the server does not offer it")
}

func (r rig) silentHandshake(t *testing.T) {
	relay := newRelay(t)
	server, browser := r.serve(t, relay.flag())
	tab := browser.Open(blank, spy)
	browser.Try(handshakeStall, func() error {
		load(tab, server.URL)
		if took := browsertest.Eval[float64](tab, `test.statuses[1].at - test.statuses[0].at`); took >= 3000 {
			return fmt.Errorf("it played after %.0f ms, and not within 3 s", took)
		}
		return nil
	})
	expect(t, tab, "client.transport", "websocket")
	overlayShows(tab, ".note", "WebTransport: no answer in")
	tab.Screenshot("fallback")

	// The abandoned handshake must not finish when the network clears.
	relay.open(server)
	tab.WaitTicks(4 * tickRate)
	expect(t, tab, "sockets.filter((s) => s.live).length", 1)
	if got := connections(server); got != "1" {
		t.Errorf("the server has %s connections", got)
	}
}

func (r rig) resumes(t *testing.T) {
	relay := newRelay(t)
	server, browser := r.serve(t, relay.flag())
	relay.open(server)
	tab := joinOverWebTransport(browser, server.URL)
	const identity = `[client.player, test.view.own("runner").id].join()`
	before := browsertest.Eval[string](tab, identity)
	drop := func(how func()) {
		t.Helper()
		tab.Run(`test.statuses = []; test.input.move = 0`)
		how()
		tab.Wait(`test.statuses[0].status === "reconnecting" && ` + playing)
		expect(t, tab, identity, before)
		expect(t, tab, "client.disconnect === undefined", true)
		tab.Run(`globalThis.from = test.view.own("runner").verified.x; test.input.move = 1`)
		tab.Wait(`test.view.own("runner").verified.x > from + 0.2 && sockets.filter((s) => s.live).length === 1`)
	}
	cut := func() { tab.Run(`sockets.at(-1).close()`) }

	drop(cut)
	drop(relay.silence)
	expect(t, tab, "client.transport", "websocket")
	drop(cut)
}

func (r rig) ends(t *testing.T) {
	server, browser := r.serve(t, "--max-players=1")
	tab := join(browser, server.URL+"?transport=websocket")
	for query, reason := range map[string]string{
		"":                                 "full",
		"?world=none":                      "unreachable",
		"?name=" + strings.Repeat("x", 65): "setup",
	} {
		refused := browser.Open(server.URL + query)
		refused.Wait(`client.status === "ended"`)
		expect(t, refused, "client.disconnect.reason", reason)
		overlayShows(refused, ".banner", browsertest.Eval[string](refused, "client.ready().catch((e) => e.message)"))
	}
	server.Stop()
	overlayShows(tab, ".banner", "Disconnected")
	expect(t, tab, "client.disconnect.reason", "shutdown")
	tab.Screenshot("stopped")
}

func (r rig) hiddenTab(t *testing.T) {
	server, browser := r.serve(t)
	tabs := []*browsertest.Tab{joinOverWebTransport(browser, server.URL), join(browser, server.URL+"?transport=websocket")}
	for _, tab := range tabs {
		tab.Run(`test.input.move = 1; globalThis.id = test.view.own("runner").id`)
		tab.Wait(`test.view.own("runner").verified.x > 0.2`)
		tab.Hide()
	}
	type moment struct{ X, Steps, Tick, GoHeap, PageHeap float64 }
	look := func(tab *browsertest.Tab) moment {
		tab.Wait(`client.status === "playing" && client.frame().find(id)?.verified`)
		// Go holds the page's objects until it has collected their handles and run the finalisers.
		for range 2 {
			tab.Run(`client.call("heap", "numbers")`)
			tab.WaitTicks(2)
		}
		tab.Do(`page.requestGC()`)
		return browsertest.Eval[moment](tab, `({...client.frame().find(id).verified, tick: client.stats.verifiedTick,
			goHeap: client.call("heap", "numbers")[0], pageHeap: performance.memory.usedJSHeapSize})`)
	}
	var before [2]moment
	for i, tab := range tabs {
		tab.WaitTicks(2 * tickRate)
		tab.Run(`test.frames = []; test.statuses = []`)
		before[i] = look(tab)
	}

	for range int(hideFor.Seconds()) / 5 {
		tabs[0].WaitTicks(5 * tickRate)
	}
	for i, tab := range tabs {
		after := look(tab)
		t.Logf("from %+v to %+v, with the statuses %s", before[i], after, browsertest.Eval[string](tab, "JSON.stringify(test.statuses)"))
		expect(t, tab, "test.frames.length", 0)
		if after.X != before[i].X {
			t.Error("the runner did not stop")
		}
		if after.GoHeap > before[i].GoHeap+128<<10 || after.PageHeap > before[i].PageHeap+1<<20 {
			t.Error("memory grew")
		}

		tab.Show()
		tab.Wait(fmt.Sprintf(`test.frames.length > 20 && test.view.find(id).verified.x > %f`, after.X))
		if first := browsertest.Eval[float64](tab, "test.frames[0].steps"); first < after.Steps-2 {
			t.Errorf("the first frame showed step %v, and the present was past %v", first, after.Steps)
		}
	}
}
