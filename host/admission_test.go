package host_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/token"
)

const secret = "a secret that is only for this test"

func mint(t *testing.T, player, server string, at time.Time) string {
	t.Helper()
	key, err := token.SecretKey([]byte(secret))
	must(t, err)
	text, err := token.Mint(key, token.Grant{Player: token.Identity{Account: player, Name: "Ann"}, Server: server}, at)
	must(t, err)
	return text
}

func TestATokenIsGoodOnceForAllTheWorlds(t *testing.T) {
	t.Parallel()
	s := serve(t, appOf(nil), "--worlds", "east,west", "--token-secret", writeFile(t, "secret", secret), "--server-name", "eu-1")
	good := mint(t, "ann", "eu-1", time.Now())
	must(t, dial(t, s.url, client.Config{Name: "Mallory", Token: good}, native.Config{}).join(t))
	if name := s.log.await(t, ` name=(\w+)`); name != "Ann" {
		t.Errorf("she joined as %s", name)
	}

	other := mint(t, "bob", "eu-1", time.Now())
	for want, text := range map[string]string{
		"already used":       good,
		"expired":            mint(t, "ann", "eu-1", time.Now().Add(-2*time.Minute)),
		"another server":     mint(t, "ann", "eu-2", time.Now()),
		"altered":            other[:strings.LastIndex(other, ".")] + good[strings.LastIndex(good, "."):],
		"not a well-formed":  "junk",
		"needs a join token": "", // even on loopback
	} {
		wantDisconnect(t, dial(t, s.url, client.Config{Token: text}, native.Config{World: "west"}).join(t), client.ReasonDenied, want)
	}
	eventually(t, "the count of refusals", func() bool { return s.metric(`foretick_refusals_total{world="west"}`) == 6 })
}

func TestBotsBringOrMintTokens(t *testing.T) {
	t.Parallel()
	secretFile := writeFile(t, "secret", secret)
	s := serve(t, appOf(nil), "--token-secret", secretFile, "--server-name", "eu-1")
	bots := []string{"bots", "--server", s.url, "--count", "2", "--warm-up", "0s", "--seconds", "0.1"}
	_, err := run(t, appOf(nil), bots...)
	wantDisconnect(t, err, client.ReasonDenied, "needs a join token")

	tokens := writeFile(t, "tokens", mint(t, "ann", "eu-1", time.Now())+"\n"+mint(t, "bob", "eu-1", time.Now())+"\n")
	figures(t, appOf(nil), append(bots, "--tokens", tokens)...)
	figures(t, appOf(nil), append(bots, "--token-secret", secretFile, "--server-name", "eu-1")...)
	if joins := s.metric("foretick_joins_total"); joins != 4 {
		t.Errorf("%v joined, want 4", joins)
	}
}

func TestAProxyOnLoopbackIsNoPassForGuests(t *testing.T) {
	t.Parallel()
	behindProxy := func(args ...string) error {
		target, err := url.Parse(serve(t, appOf(nil), args...).url)
		must(t, err)
		forward := httputil.NewSingleHostReverseProxy(target)
		forward.Transport = &http.Transport{DisableKeepAlives: true}
		proxy := httptest.NewServer(forward)
		t.Cleanup(proxy.Close)
		return dial(t, proxy.URL, client.Config{}, over(native.WebSocket)).join(t)
	}
	wantDisconnect(t, behindProxy(), client.ReasonDenied, "--guests")
	must(t, behindProxy("--guests"))
}

func TestAFullServerSaysSo(t *testing.T) {
	t.Parallel()
	s := serve(t, appOf(nil), "--max-players", "1")
	must(t, dial(t, s.url, client.Config{}, native.Config{}).join(t))
	wantDisconnect(t, dial(t, s.url, client.Config{}, native.Config{}).join(t), client.ReasonFull, "limit is 1")
}
