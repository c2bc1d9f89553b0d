package host_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/server"
)

type secretMap string

func levelOf(data []byte) foretick.Declaration {
	return foretick.Asset[[]byte]{Name: "level", Data: data, Decode: func(data []byte) ([]byte, error) { return data, nil }}
}

// levelFor returns about 200 KB that are a world's own.
func levelFor(world string) (data []byte) {
	for i := range 20_000 {
		data = fmt.Append(data, world, i*i)
	}
	return data
}

// levelsApp gives each world its level, and a secret. A tap sends the player to the cave.
func levelsApp() host.App {
	app := appOf(func(game *foretick.Game, o host.Options) {
		game.Declares = append(game.Declares, levelOf(levelFor(o.World)), foretick.Asset[secretMap]{
			Name: "treasure", Data: []byte("under the oak"), ServerOnly: true, Decode: func(data []byte) (secretMap, error) { return secretMap(data), nil },
		})
	})
	app.Setup = func(_ string, s *server.Server) error {
		return server.On(s, func(e server.Event[testgame.Tapped]) {
			_ = s.Travel(s.World().OwnerOf(e.Entity), server.Route{World: "cave"}) // the test sees if it does not arrive
		})
	}
	return app
}

// joinWithoutLevel joins a client that has to get its level.
func joinWithoutLevel(t *testing.T, url string, network native.Config) *player {
	t.Helper()
	c, err := client.New(testgame.New(testgame.WalkerKind(), levelOf(nil)), client.Config{})
	must(t, err)
	conn, err := native.Dial(t.Context(), url, c, network)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	p := &player{conn, c}
	must(t, p.join(t))
	return p
}

func (p *player) hasLevelOf(world string) bool {
	return p.walker() != nil && bytes.Equal(foretick.Loaded[[]byte](p.client.World()), levelFor(world))
}

func TestAssetsComeOverHTTPOnceAndAreCached(t *testing.T) {
	t.Parallel()
	var origin atomic.Pointer[url.URL]
	var fetches atomic.Int32
	var broken atomic.Bool
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(origin.Load()) }, Transport: &http.Transport{DisableKeepAlives: true}}
	cdn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fetches.Add(1); broken.Load() {
			fmt.Fprint(w, "<html>Please log in to this network")
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	defer cdn.Close()
	s := serve(t, levelsApp(), "--assets-url", cdn.URL)
	address, err := url.Parse(s.url)
	must(t, err)
	origin.Store(address)

	cache := t.TempDir()
	file := filepath.Join(cache, fmt.Sprintf("%x", sha256.Sum256(levelFor("main"))))
	for _, step := range []struct {
		what    string
		before  func()
		fetches int32
		inBand  bool
	}{
		{"at first", func() {}, 1, false},
		{"from the cache", func() {}, 1, false},
		{"with a damaged cache", func() { must(t, os.WriteFile(file, []byte("damaged"), 0o600)) }, 2, false},
		{"with broken HTTP", func() { broken.Store(true); must(t, os.Remove(file)) }, 3, true},
	} {
		step.before()
		p := joinWithoutLevel(t, s.url, native.Config{AssetCache: cache})
		if in := p.client.Stats().BytesIn; !p.hasLevelOf("main") || fetches.Load() != step.fetches || in > 40_000 != step.inBand {
			t.Errorf("%s: %d fetches so far, and %d bytes over the connection", step.what, fetches.Load(), in)
		}
	}
}

func TestAnAssetIsServedPackedAndForGood(t *testing.T) {
	t.Parallel()
	s, level := serve(t, levelsApp()), levelFor("main")
	path := func(data []byte) string { return fmt.Sprintf("%sjoin/assets/%x", s.url, sha256.Sum256(data)) }
	packed, plain := get(t, path(level), "Accept-Encoding", "gzip, br"), get(t, path(level), "Accept-Encoding", "identity")
	if plain.body != string(level) || len(packed.body) > len(level)/2 || packed.header.Get("Cache-Control") != "public, max-age=31536000, immutable" {
		t.Errorf("%d bytes, or %d packed, with %v", len(plain.body), len(packed.body), packed.header)
	}
	for _, missing := range []string{path([]byte("under the oak")), s.url + "join/assets/00", s.url + "join/assets/level"} {
		if got := get(t, missing); got.status != http.StatusNotFound {
			t.Errorf("%s gave %d", missing, got.status)
		}
	}
}

func TestAClientTravelsOnEachTransport(t *testing.T) {
	t.Parallel()
	s := serve(t, levelsApp(), "--worlds", "town,cave")
	for _, transport := range []native.Transport{native.UDP, native.WebSocket, native.WebTransport} {
		p := joinWithoutLevel(t, s.url, native.Config{Transports: []native.Transport{transport}, AssetCache: native.NoCache})
		must(t, p.playUntil(t, "the cave", func() bool {
			// A busy machine may make a tap late, so it taps until the travel has begun.
			testgame.Steer(p.client, testgame.Input{Tap: p.client.Stats().Ticks%15 == 0 && p.client.WorldName() == "" && p.client.Progress().Total == 0})
			return p.hasLevelOf("cave")
		}))
		must(t, p.Close())
	}
	eventually(t, "both worlds to be empty", func() bool {
		return s.metric(`foretick_players{world="town"}`)+s.metric(`foretick_players{world="cave"}`) == 0
	})
}
