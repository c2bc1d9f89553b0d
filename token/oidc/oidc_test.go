package oidc_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/foretick/foretick/token"
	"github.com/foretick/foretick/token/oidc"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// provider is a login service on loopback.
type provider struct {
	url     string
	key     *ecdsa.PrivateKey
	keyID   string
	current atomic.Pointer[oidctest.Server]
}

func newProvider(t *testing.T) *provider {
	p := new(provider)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.current.Load().ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	p.url = server.URL
	p.rotate()
	return p
}

func (p *provider) rotate() {
	p.key, p.keyID = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), rand.Text()
	next := &oidctest.Server{Algorithms: []string{"ES256"}, PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: p.keyID, Algorithm: "ES256"}}}
	next.SetIssuer(p.url)
	p.current.Store(next)
}

// sign takes claims that replace the usual ones, as names and values in turn.
func (p *provider) sign(changes ...any) string {
	claims := map[string]any{"iss": p.url, "aud": "game", "sub": "u-42", "name": "Ann", "exp": time.Now().Add(time.Hour).Unix()}
	for i := 0; i < len(changes); i += 2 {
		claims[changes[i].(string)] = changes[i+1]
	}
	return oidctest.SignIDToken(p.key, p.keyID, "ES256", string(must(json.Marshal(claims))))
}

func (p *provider) config() oidc.Config {
	return oidc.Config{Issuer: p.url, Audience: "game", Key: must(token.SecretKey([]byte(strings.Repeat("k", 32)))), Server: "eu"}
}

// exchange returns whom the join token admits, or the status and the reason.
func exchange(handler http.Handler, config oidc.Config, idToken string) string {
	request, response := httptest.NewRequest(http.MethodPost, "/", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+idToken)
	handler.ServeHTTP(response, request)
	var answer struct{ Token, Error string }
	if err := json.Unmarshal(response.Body.Bytes(), &answer); err != nil || response.Code != http.StatusOK {
		return fmt.Sprint(response.Code, " ", answer.Error, answer.Token)
	}
	verifier := must(token.NewVerifier(token.VerifierConfig{Key: config.Key, Server: config.Server}))
	return fmt.Sprint(must(verifier.Verify(answer.Token, time.Now())))
}

func TestOnlyAGoodIDTokenGivesAJoinToken(t *testing.T) {
	p := newProvider(t)
	handler := must(oidc.NewHandler(t.Context(), p.config()))
	for idToken, want := range map[string]string{
		p.sign(): "{u-42 Ann}",
		p.sign("groups", strings.Repeat("g", 8000), "nickname", "Annie"): "{u-42 Annie}",
		p.sign("name", "A\n"+strings.Repeat("勇", 80)):                    "{u-42 A " + strings.Repeat("勇", 62) + "}",
		p.sign("aud", "another game"):                                    "401 oidc: expected audience",
		p.sign("iss", p.url+"/other"):                                    "401 oidc: id token issued by a different provider",
		p.sign("exp", time.Now().Add(-time.Minute).Unix()):               "401 oidc: token is expired",
		newProvider(t).sign("iss", p.url):                                "401 failed to verify signature",
		p.sign("sub", ""):                                                "403 token: the player's account is empty",
		strings.Repeat("x", 1<<17):                                       "401 the ID token is over the limit",
		"junk":                                                           "401 oidc: malformed",
	} {
		if got := exchange(handler, p.config(), idToken); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}

	p.rotate()
	if got := exchange(handler, p.config(), p.sign()); got != "{u-42 Ann}" {
		t.Errorf("with a new key: %s", got)
	}
}

func TestAGameCanRefuseAPlayer(t *testing.T) {
	p := newProvider(t)
	config := p.config()
	config.Identify = func(_ context.Context, claims json.RawMessage) (token.Identity, error) {
		if strings.Contains(string(claims), "u-42") {
			return token.Identity{}, errors.New("banned")
		}
		return token.Identity{Account: "ours"}, nil
	}
	handler := must(oidc.NewHandler(t.Context(), config))
	if got := exchange(handler, config, p.sign()) + ", " + exchange(handler, config, p.sign("sub", "u-1")); got != "403 banned, {ours }" {
		t.Error(got)
	}
}

func TestABadConfigIsRefusedAtTheStart(t *testing.T) {
	p := newProvider(t)
	for want, spoil := range map[string]func(*oidc.Config){
		"audience":    func(c *oidc.Config) { c.Audience = "" },
		"private key": func(c *oidc.Config) { c.Key = token.Key{} },
		"the issuer":  func(c *oidc.Config) { c.Issuer += "/" },
	} {
		config := p.config()
		spoil(&config)
		if _, err := oidc.NewHandler(t.Context(), config); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
