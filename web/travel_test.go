//go:build e2e

package web_test

import (
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// fetchedAssets lists how many bytes crossed the network for each fetch of an asset.
const fetchedAssets = `performance.getEntriesByType("resource").filter((r) => r.name.includes("/join/assets/")).map((r) => r.transferSize)`

func hasLevel(world string) string {
	return `client.call("level", "text") === "` + world + `".repeat(1 << 18)`
}

// shoutUntil shouts on every frame, since a busy machine may make one shout late.
func shoutUntil(tab *browsertest.Tab, condition string) {
	tab.Wait(`(test.input.shout = !(` + condition + `)) === false`)
}

func (r rig) travels(t *testing.T) {
	server, browser := r.serve(t, "--worlds=town,cave")
	for _, transport := range []string{"webtransport", "websocket"} {
		tab := join(browser, server.URL+"?payload=nowhere&transport="+transport)
		expect(t, tab, `test.view.own("runner").verified.word`, "nowhere")
		shoutUntil(tab, `test.travels.includes("failed nowhere")`)
		expect(t, tab, hasLevel("town"), true)

		tab.Run(`client.send("say", {text: "cave"})`)
		tab.Wait(`test.view.own("runner").verified.word === "cave"`)
		shoutUntil(tab, `test.travels.includes("started cave")`)
		tab.Wait(`test.travels.at(-1) === "arrived cave" && ` + playing)
		tab.Run(`test.input.move = 1`)
		tab.Wait(`test.view.own("runner").verified.x > 0.2 && sockets.filter((s) => s.live).length === 1`)
		expect(t, tab, hasLevel("cave")+` && client.world === "cave" && client.transport === "`+transport+`"`, true)
		expect(t, tab, `test.statuses.map((s) => s.status).join()`, "connecting,playing")
		expect(t, tab, fetchedAssets+`.length >= 2 && client.stats.bytesIn < 1 << 18`, true)
	}
}

func (r rig) assetsWithoutHTTP(t *testing.T) {
	server, browser := r.serve(t)
	tab := join(browser, server.URL, `
		const real = fetch;
		globalThis.fetch = (url, request) => (url.pathname.includes("/assets/") ? real("/join") : real(url, request));`)
	expect(t, tab, hasLevel("main")+` && client.stats.bytesIn > 1 << 20 && test.loaded > 0`, true)
}

func (r rig) reload(t *testing.T) {
	server, browser := r.serve(t)
	const identity = `[client.player, test.view.own("runner").id].join()`
	for _, transport := range []string{"webtransport", "websocket"} {
		tab := join(browser, server.URL+"?transport="+transport)
		before := browsertest.Eval[string](tab, identity)
		tab.Do("page.reload()")
		tab.Wait(playing)
		expect(t, tab, identity, before)
		expect(t, tab, fetchedAssets+".join()", "0")
	}
}

func (r rig) otherRules(t *testing.T) {
	server, browser := r.serve(t, "--worlds=newer")
	tab := browser.Open(server.URL, `sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1`)
	tab.Wait(`sessionStorage.loads === "2" && client.status === "ended"`)
	overlayShows(tab, ".banner", "schema")
	expect(t, tab, `sessionStorage.loads + client.disconnect.reason`, "2schema")
}
