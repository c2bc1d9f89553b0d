package host_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/internal/join"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func everyTransport() []native.Transport {
	return []native.Transport{native.UDP, native.WebSocket, native.WebTransport}
}

func (s *served) offer(headers ...string) (offer join.Offer) {
	s.t.Helper()
	must(s.t, json.Unmarshal([]byte(get(s.t, s.url+"join", headers...).body), &offer))
	return offer
}

func TestBotsOfEveryTransportShareOneWorld(t *testing.T) {
	t.Parallel()
	s := serve(t, appOf(nil))
	watcher := dial(t, s.url, client.Config{}, native.Config{})
	must(t, watcher.join(t))
	var bots sync.WaitGroup
	for _, transport := range []string{"udp", "ws", "wt"} {
		bots.Go(func() {
			got := figures(t, appOf(nil), "bots", "--server", s.url, "--transport", transport, "--count", "2", "--warm-up", "0s", "--seconds", "1")
			for _, name := range []string{"client_ticks", "mean_visible", "down_bytes_per_client_s", "up_bytes_per_client_s"} {
				if value, _ := got[name].(float64); value <= 0 || got["disconnects"] != 0.0 {
					t.Errorf("over %s, %s is wrong in %v", transport, name, got)
				}
			}
		})
	}
	must(t, watcher.playUntil(t, "all six bots in view", func() bool { return watcher.client.Stats().Visible == 6 }))
	bots.Wait()
	eventually(t, "the bots to leave", func() bool { return s.metric("foretick_players") == 1 })
	for _, name := range []string{"ticks_total", "tick_seconds_count", "round_trip_seconds_count", "bytes_out_total", "transport_accepted_total"} {
		if s.metric("foretick_"+name) == 0 {
			t.Errorf("%s is zero", name)
		}
	}
}

func TestSkimmingBotsPlayWithoutSeeingOthers(t *testing.T) {
	t.Parallel()
	app, seen := appOf(nil), map[int]int{}
	app.Scripts[0].Play = func(b *lab.Bot) func() {
		return func() { seen[b.Index] = len(b.Client.View().Entities) }
	}
	got := figures(t, app, "bots", "--server", serve(t, app).url, "--count", "3", "--skim", "--warm-up", "1s", "--seconds", "0.5")
	if seen[0] != 3 || seen[1] != 1 || seen[2] != 1 || got["mean_visible"] != 2.0 {
		t.Errorf("they saw %v, and reported %v", seen, got)
	}
}

func TestBotsFailWhenTheServerStops(t *testing.T) {
	t.Parallel()
	s := serve(t, appOf(nil))
	var stdout, stderr output
	ended := make(chan error, 1)
	go func() {
		ended <- host.Run(t.Context(), appOf(nil), []string{"bots", "--server", s.url, "--count", "2", "--seconds", "0", "--json"}, &stdout, &stderr)
	}()
	stderr.await(t, "(all 2 bots have joined)")
	must(t, s.stop())
	wantDisconnect(t, <-ended, client.ReasonShutdown, "shutting down")
	if !strings.Contains(stdout.String(), `"disconnects": 2`) {
		t.Errorf("got %s", &stdout)
	}
}

func TestIPv6(t *testing.T) {
	t.Parallel()
	probe, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback")
	}
	must(t, probe.Close())
	s := serve(t, appOf(nil), "--http", "[::1]:0")
	for _, transport := range everyTransport() {
		must(t, dial(t, s.url, client.Config{}, over(transport)).join(t))
	}
}

func TestCertificateFilesServeHTTPSAndWebTransport(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // of its certificate for loopback
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certFile := writeFile(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	keyFile := writeFile(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	s := serve(t, appOf(nil), "--tls-cert", certFile, "--tls-key", keyFile)

	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(lender.Certificate())
	for _, transport := range everyTransport() {
		must(t, dial(t, s.url, client.Config{}, native.Config{Transports: []native.Transport{transport}, TLS: trust}).join(t))
	}
	bots := []string{"bots", "--server", s.url, "--count", "1", "--warm-up", "0s", "--seconds", "0.1"}
	figures(t, appOf(nil), append(bots, "--ca", certFile)...)
	if _, err := run(t, appOf(nil), bots...); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an unknown certificate gave %v", err)
	}
}

func TestAPanicStopsOnlyItsOwnWorld(t *testing.T) {
	t.Parallel()
	var doomed atomic.Value
	app := appOf(func(game *foretick.Game, options host.Options) {
		game.Update = func(*foretick.World) {
			if doomed.Load() == options.World {
				panic("the sky fell")
			}
		}
	})
	s := serve(t, app, "--worlds", "east,west")
	east, west := dial(t, s.url, client.Config{}, native.Config{}), dial(t, s.url, client.Config{}, native.Config{World: "west"})
	must(t, errors.Join(east.join(t), west.join(t)))

	doomed.Store("east")
	wantDisconnect(t, east.end(t), client.ReasonShutdown, "error in the game")
	eventually(t, "east to be down", func() bool { return s.metric(`foretick_world_up{world="east"}`) == 0 })
	later := west.client.Stats().Verified.Add(15)
	must(t, west.playUntil(t, "more ticks", func() bool { return later.Before(west.client.Stats().Verified) }))
	for path, want := range map[string]int{
		"healthz": 200, "readyz": 200, "readyz?world=east": 503, "join?world=east": 503, "join?world=west": 200, "join?world=north": 404,
	} {
		if got := get(t, s.url+path).status; got != want {
			t.Errorf("/%s gave %d, want %d", path, got, want)
		}
	}
	if err := s.stop(); err == nil || !strings.Contains(err.Error(), "world east") || !strings.Contains(err.Error(), "the sky fell") {
		t.Errorf("the server ended with %v", err)
	}
}

func TestTheServerEndsWithItsLastWorld(t *testing.T) {
	t.Parallel()
	app := appOf(func(game *foretick.Game, _ host.Options) {
		game.Update = func(*foretick.World) { panic("the sky fell") }
	})
	stdout := new(output)
	if err := host.Run(t.Context(), app, []string{"--http", "127.0.0.1:0"}, stdout, io.Discard); err == nil {
		t.Error("it ended well")
	}
}

func TestAPanicInAdmitDoesNotEndTheProcess(t *testing.T) {
	t.Parallel()
	app := appOf(nil)
	app.Server.Admit = func(request server.Request) (server.Identity, error) { panic("who is " + request.Name) }
	s := serve(t, app, "--worlds", "east,west")
	wantDisconnect(t, dial(t, s.url, client.Config{Name: "Ann"}, native.Config{}).end(t), client.ReasonShutdown, "")
	if err := s.stop(); err == nil || !strings.Contains(err.Error(), "who is Ann") {
		t.Errorf("the server ended with %v", err)
	}
}

func TestMetricsAndProfilesAreOnlyForTheOperator(t *testing.T) {
	t.Parallel()
	local, split := serve(t, appOf(nil)), serve(t, appOf(nil), "--admin", "127.0.0.1:0")
	admin := "http://" + split.log.await(t, `admin=(\S+)\n`) + "/"
	for _, path := range []string{"metrics", "debug/pprof/heap"} {
		for name, c := range map[string]struct{ got, want int }{
			"on loopback":      {get(t, local.url+path).status, 200},
			"through a proxy":  {get(t, local.url+path, "X-Forwarded-For", "127.0.0.1").status, 404},
			"under a name":     {get(t, local.url+path, "Host", "play.example.com").status, 404},
			"beside an admin":  {get(t, split.url+path).status, 404},
			"on an admin port": {get(t, admin+path).status, 200},
		} {
			if c.got != c.want {
				t.Errorf("/%s %s gave %d, want %d", path, name, c.got, c.want)
			}
		}
	}
}

func TestJoinIsSharedOnlyWithListedOrigins(t *testing.T) {
	t.Parallel()
	s := serve(t, appOf(nil), "--origins", "https://play.example.com")
	asLocalhost := strings.TrimSuffix(strings.Replace(s.url, "127.0.0.1", "localhost", 1), "/")
	for _, origin := range []string{"https://play.example.com", asLocalhost} {
		got := get(t, s.url+"join", "Origin", origin)
		if got.header.Get("Access-Control-Allow-Origin") != origin || got.header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s got %+v", origin, got)
		}
	}
	for origin, want := range map[string]string{"https://play.example.com": "https://play.example.com", "https://other.example.com": ""} {
		if got := get(t, s.url+"game.wasm", "Origin", origin).header.Get("Access-Control-Allow-Origin"); got != want {
			t.Errorf("the page's files are shared with %q, when %s asks", got, origin)
		}
	}
	for _, path := range []string{"join", "ws/main"} {
		if got := get(t, s.url+path, "Origin", "https://other.example.com"); got.status != http.StatusForbidden {
			t.Errorf("another origin got %+v from /%s", got, path)
		}
	}
}

func TestOffersFollowTheFlags(t *testing.T) {
	t.Parallel()
	offer := serve(t, appOf(nil), "--udp-public", "play.example.com:7", "--wt-public", "play.example.com:8").offer()
	if offer.UDP.Address != "play.example.com:7" || offer.WebTransport.URL != "https://play.example.com:8/main" || offer.Guests {
		t.Errorf("behind a relay: %+v, %+v and %+v", offer, offer.UDP, offer.WebTransport)
	}
	s := serve(t, appOf(nil), "--udp", "off", "--wt", "off")
	if p := dial(t, s.url, client.Config{}, over(native.WebTransport, native.UDP, native.WebSocket)); p.Transport() != native.WebSocket {
		t.Errorf("with only WebSocket on, the client took %q", p.Transport())
	}
}

func TestIdleHTTPConnectionsAreLimitedAndTimeOut(t *testing.T) {
	t.Parallel()
	s := serve(t, appOf(nil), "--limit-loopback", "--max-connections-per-address", "2", "--handshake-timeout", "1s")
	var conns []net.Conn
	for range 3 {
		conn, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(s.url, "http:"), "/"))
		must(t, err)
		rig.CloseAfter(t, conn)
		conns = append(conns, conn)
	}
	for _, conn := range conns {
		must(t, conn.SetDeadline(time.Now().Add(patience)))
		if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Error("a silent connection was kept")
		}
	}
	if got := s.metric("foretick_http_refused_total"); got != 1 {
		t.Errorf("%v were refused, want 1", got)
	}
}

func TestANameStaysTextInTheLog(t *testing.T) {
	t.Parallel()
	s := serve(t, appOf(nil))
	must(t, dial(t, s.url, client.Config{Name: "a\"\n\x1b[2J level=ERROR"}, native.Config{}).join(t))
	if got, want := s.log.await(t, ` name=(.*)\n`), `"a\"[2J level=ERROR"`; got != want {
		t.Errorf("the log has %s, want %s", got, want)
	}
}

// stalled is a standard error that nobody reads.
type stalled chan struct{}

func (s stalled) Write(p []byte) (int, error) {
	<-s
	return len(p), nil
}

func TestAStalledLogDoesNotHoldUpTheTick(t *testing.T) {
	t.Parallel()
	stdout, stderr := new(output), make(stalled)
	defer close(stderr)
	go func() { _ = host.Run(t.Context(), appOf(nil), []string{"--http", "127.0.0.1:0"}, stdout, stderr) }()
	must(t, dial(t, stdout.await(t, `running at (\S+)\n`), client.Config{}, native.Config{}).join(t))
}
