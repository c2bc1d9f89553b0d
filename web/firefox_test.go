//go:build e2e

package web_test

import (
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

func TestInFirefoxItPlaysOverBothTransports(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "internal/fixture/play"))
	browser := browsertest.LaunchFirefox(t)
	for _, transport := range []string{"webtransport", "websocket"} {
		tab := browser.Open(server.URL + "?transport=" + transport)
		tab.Wait(playing)
		tab.Do(`page.keyboard.down("d")`)
		tab.Wait(`test.view.own("runner").verified.x > 0.3 && test.view.own("runner").policy === "Full"`)
		tab.Do(`page.keyboard.up("d")`)
		sayMuch(tab)
		expect(t, tab, "client.transport", transport)
		tab.Screenshot(transport)
		tab.Run("client.close()")
	}
}
