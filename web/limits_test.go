//go:build e2e

package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// withRoom has WebTransport drop the datagrams that are larger than some bytes, as a browser does.
func withRoom(bytes int) string {
	return fmt.Sprintf(`if (isSecureContext) {
		Object.defineProperty(WebTransportDatagramDuplexStream.prototype, "maxDatagramSize", { value: %d });
		const { write } = WritableStreamDefaultWriter.prototype;
		WritableStreamDefaultWriter.prototype.write = async function (data) { return data.length > %[1]d || write.call(this, data); };
	}`, bytes)
}

// sayMuch sends more than a datagram holds, and waits for all of it to come back.
func sayMuch(tab *browsertest.Tab) {
	tab.Run(`for (let i = 0; i < 30; i++) client.send("say", {text: "x".repeat(200)})`)
	tab.Wait(`test.heard.length === 30`)
}

func (r rig) smallDatagrams(t *testing.T) {
	server, browser := r.serve(t)
	tab := joinOverWebTransport(browser, server.URL, withRoom(1024))
	expect(t, tab, `sockets[0].datagrams.incomingMaxBufferedDatagrams + " " + sockets[0].datagrams.outgoingMaxBufferedDatagrams`, "256 32")
	tab.Run(`globalThis.rollbacks = []; client.onRollback((rollback) => rollbacks.push(rollback))`)
	sayMuch(tab)
	expect(t, tab, "client.transport", "webtransport")
	tab.Wait(`rollbacks.some(({to, ticks}) => ticks > 0 && to <= client.stats.verifiedTick)`) // its word has changed

	tab = joinOverWebTransport(browser, server.URL, withRoom(512))
	tab.Run(`for (let i = 0; i < 30; i++) client.send("say", {text: "x".repeat(200)})`)
	tab.Wait(`client.transport === "websocket" && client.fallback.includes("up to 512 bytes") && ` + playing)
}

func (r rig) slowLink(t *testing.T) {
	const roundTrip = 400 * time.Millisecond
	relay := newRelay(t)
	relay.delay.Store(int64(roundTrip / 2))
	server, browser := r.serve(t, relay.flag())
	relay.open(server)
	joinOverWebTransport(browser, server.URL, fmt.Sprintf(`
		const real = fetch;
		globalThis.fetch = (...args) => new Promise((wake) => setTimeout(wake, %d)).then(() => real(...args));`, roundTrip.Milliseconds()))
}

func (r rig) anotherOrigin(t *testing.T) {
	site := httptest.NewUnstartedServer(nil)
	server, browser := r.serve(t, "--origins=http://"+site.Listener.Addr().String())
	script := server.Get("main.js")
	site.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".js") {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, script)
			return
		}
		// The base makes that server the default of connect.
		fmt.Fprintf(w, `<!doctype html><base href=%q><body><script type="module" src="http://%s/main.js"></script>`, server.URL, r.Host)
	})
	site.Start()
	t.Cleanup(site.Close)
	join(browser, site.URL)
}
