//go:build e2e

package web_test

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// spy lists each connection that the page starts, and says which are open.
const spy = `
	globalThis.sockets = [];
	globalThis.WebSocket = class extends WebSocket {
		constructor(...args) {
			super(...args);
			sockets.push(this);
		}
		get live() { return this.readyState <= WebSocket.OPEN; }
	};
	if (isSecureContext) globalThis.WebTransport = class extends WebTransport {
		live = true;
		constructor(...args) {
			super(...args);
			sockets.push(this);
			this.closed.catch(() => {}).then(() => (this.live = false));
		}
	};`

const playing = `client.status === "playing" && test.view.own("runner")?.verified`

// rig is the built fixture, which the tests share.
type rig struct{ program string }

func (r rig) serve(t *testing.T, flags ...string) (*browsertest.Server, *browsertest.Browser) {
	t.Helper()
	return browsertest.Serve(t, r.program, flags...), browsertest.Launch(t)
}

func join(b *browsertest.Browser, url string, scripts ...string) *browsertest.Tab {
	tab := b.Open(url, append(scripts, spy)...)
	tab.Wait(playing)
	return tab
}

// handshakeStall, in each of a handshake's round trips, uses up the page's 1.5 s.
const handshakeStall = 300 * time.Millisecond

// blank is a page to start from.
const blank = "data:text/html,"

func load(tab *browsertest.Tab, url string) {
	tab.Do("page.goto(" + browsertest.Quote(url) + ")")
	tab.Wait(playing)
}

func joinOverWebTransport(b *browsertest.Browser, url string, scripts ...string) *browsertest.Tab {
	tab := b.Open(blank, append(scripts, spy)...)
	b.Try(handshakeStall, func() error {
		load(tab, url)
		if browsertest.Eval[string](tab, "client.transport") != "webtransport" {
			return fmt.Errorf("the page fell back: %s", browsertest.Eval[string](tab, "client.fallback"))
		}
		return nil
	})
	return tab
}

func expect[T comparable](t *testing.T, tab *browsertest.Tab, expression string, want T) {
	t.Helper()
	if got := browsertest.Eval[T](tab, expression); got != want {
		t.Errorf("%s is %v, want %v", expression, got, want)
	}
}

// overlayShows waits for text in a part of the overlay.
func overlayShows(tab *browsertest.Tab, selector, text string) {
	part := `document.querySelector(".foretick-overlay").shadowRoot.querySelector(` + browsertest.Quote(selector) + `)`
	tab.Wait(part + ".checkVisibility() && " + part + ".textContent.includes(" + browsertest.Quote(text) + ")")
}

func connections(s *browsertest.Server) string {
	return regexp.MustCompile(`(?m)^foretick_transport_connections (\d+)`).FindStringSubmatch(s.Get("metrics"))[1]
}

// relay stands between one page and a server's WebTransport. It is silent until opened.
type relay struct {
	conn   *net.UDPConn
	server atomic.Pointer[netip.AddrPort]
	// delay is the nanoseconds that a packet takes, each way.
	delay atomic.Int64
}

func newRelay(t *testing.T) *relay {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	r := &relay{conn: conn}
	go r.run()
	return r
}

func (r *relay) flag() string { return "--wt-public=" + r.conn.LocalAddr().String() }
func (r *relay) silence()     { r.server.Store(nil) }

func (r *relay) open(s *browsertest.Server) {
	r.server.Store(new(netip.MustParseAddrPort(s.Await(`webtransport=(\S+)\s`))))
}

func (r *relay) run() {
	var page netip.AddrPort
	for buffer := make([]byte, 2048); ; {
		n, from, err := r.conn.ReadFromUDPAddrPort(buffer)
		switch server := r.server.Load(); {
		case err != nil:
			return
		case server == nil:
		case from == *server:
			r.pass(buffer[:n], page)
		default:
			page = from
			r.pass(buffer[:n], *server)
		}
	}
}

func (r *relay) pass(packet []byte, to netip.AddrPort) {
	packet = slices.Clone(packet)
	time.AfterFunc(time.Duration(r.delay.Load()), func() { _, _ = r.conn.WriteToUDPAddrPort(packet, to) })
}
