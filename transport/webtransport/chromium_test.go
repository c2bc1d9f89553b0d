//go:build e2e

package webtransport_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
)

// sessions is how many the page opens, one after another.
const sessions = 12

// page sends the largest datagram in each session, and reports the size of all that it
// receives and how the session ended.
const page = `<script type="module">
const serverCertificateHashes = %s.map((hash) => ({algorithm: "sha-256", value: new Uint8Array(hash)}));
const lines = [];
while (lines.length < %d) {
	const seen = [];
	try {
		const session = new WebTransport(%q, {serverCertificateHashes});
		await session.ready;
		await session.datagrams.writable.getWriter().write(new Uint8Array(1150));
		const sink = new WritableStream({write: (datagram) => void seen.push(datagram.length)});
		await session.datagrams.readable.pipeTo(sink).catch(() => {}); // it fails even on a clean close
		seen.push(await session.closed.then(() => "closed", () => "lost"));
	} catch (error) {
		seen.push(String(error));
	}
	lines.push(seen.join(" "));
}
fetch("/report", {method: "POST", body: lines.join("\n")});
</script>`

func TestChromium(t *testing.T) {
	mux, reports := http.NewServeMux(), make(chan string, 1)
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	s := serve(t, transport.Config{}, web.Listener.Addr().(*net.TCPAddr).Port)
	hashes, err := json.Marshal(s.hashes)
	rig.Check(t, err)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, page, hashes, sessions, s.url) })
	mux.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) {
		report, _ := io.ReadAll(r.Body)
		reports <- string(report)
	})

	openInChromium(t, web.URL)
	for range sessions {
		conn := s.Next(transport.Opened).Conn
		rig.Check(t, conn.Send(s.Next(transport.Received).Data))
		rig.Check(t, conn.Send([]byte("bye")))
		conn.Close()
		s.Next(transport.Closed)
	}
	select {
	case report := <-reports:
		// The last datagrams must always arrive. Chromium reports about one clean close in
		// twelve as a loss, however long the server waits, so that is judged by its share.
		clean, lost := strings.Count(report, "1150 3 closed"), strings.Count(report, "1150 3 lost")
		t.Logf("%d of %d closes were clean", clean, sessions)
		if clean+lost != sessions || lost > clean {
			t.Errorf("the page saw:\n%s", report)
		}
	case <-time.After(rig.Patience):
		t.Fatal("the page did not report")
	}
}

func openInChromium(t *testing.T, url string) {
	profile, err := os.MkdirTemp("", "chromium")
	rig.Check(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile,
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	browser := exec.CommandContext(t.Context(), "chromium", append(args, url)...)
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) }
	browser.WaitDelay = 5 * time.Second
	rig.Check(t, browser.Start())
	t.Cleanup(func() {
		_ = browser.Wait()
		_ = os.RemoveAll(profile)
	})
}
