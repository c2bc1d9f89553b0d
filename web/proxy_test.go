//go:build e2e && unix

package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/bridge/fixture"
	"github.com/foretick/foretick/internal/test/browsertest"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/service"
)

func TestAPageAndANativeClientPlayUnderASubPathOfNginx(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "internal/fixture/play"), "--guests")
	proxy := service.Nginx(t, "/games/fixture/", server.URL)
	tab := join(browsertest.Launch(t), proxy.URL+"?transport=websocket")

	c, err := client.New(fixture.NewOn(nil), client.Config{Name: "Native"})
	labtest.Must(t, err)
	conn, err := native.Dial(t.Context(), proxy.URL, c, native.Config{Transports: []native.Transport{native.WebSocket}, AssetCache: t.TempDir()})
	labtest.Must(t, err)
	for start := time.Now(); c.Status() != client.Synchronised; time.Sleep(time.Until(conn.Next())) {
		if err := conn.Update(); err != nil || time.Since(start) > browsertest.Patience {
			t.Fatalf("the native client is %v: %v", c.Status(), err)
		}
	}
	tab.Wait(`client.roster.some((p) => p.name === "Native")`)
	labtest.Must(t, conn.Close())

	// Assets would come over the connection too, so only the log shows a wrong path.
	log, err := os.ReadFile(filepath.Join(proxy.Dir, "access.log"))
	labtest.Must(t, err)
	if strings.Count(string(log), "GET /games/fixture/join/assets/") != 2 {
		t.Errorf("not both clients fetched the level through the proxy:\n%s", log)
	}
}
