// Package oidc turns the ID tokens of an OpenID Connect provider into join tokens.
//
// An ID token is too large for a client's hello, and can be used many times. So a client
// first sends it to this package's endpoint, over HTTPS:
//
//	POST /
//	Authorization: Bearer ID-TOKEN
//
//	200 {"token": "JOIN-TOKEN"}
//	401 {"error": "why not"}
//
// Any page may ask, since nothing is taken from cookies. `foretick token serve` runs the
// endpoint by itself, and a game's own web service can mount it.
package oidc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/foretick/foretick/token"
)

// Config describes an endpoint. All but Identify are required.
type Config struct {
	// Issuer is the provider's URL, exactly as its tokens give it.
	Issuer string
	// Audience is the client id that the provider gave the game.
	Audience string

	// Key mints the join tokens, for the server that has the name Server.
	Key    token.Key
	Server string

	// Identify says who a verified token's holder is, given the JSON of its claims. Its
	// error refuses the player, who is shown it. By default the account is the claim
	// "sub", and the name is "nickname" or else "name".
	Identify func(ctx context.Context, claims json.RawMessage) (token.Identity, error)
}

const (
	// maxIDToken is several times what providers make, even with a long list of groups.
	maxIDToken      = 64 << 10
	providerTimeout = 10 * time.Second
)

type handler struct {
	config   Config
	verifier *oidc.IDTokenVerifier
}

// NewHandler reads the provider's settings, and returns the endpoint. It fetches the
// provider's keys again when it meets one that it lacks, so they may rotate.
func NewHandler(ctx context.Context, config Config) (http.Handler, error) {
	if config.Issuer == "" || config.Audience == "" {
		return nil, errors.New("oidc: an issuer and an audience are needed")
	}
	if _, err := config.mint(token.Identity{Account: "trial"}); err != nil {
		return nil, err
	}
	if config.Identify == nil {
		config.Identify = identify
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, &http.Client{Timeout: providerTimeout}), config.Issuer)
	if err != nil {
		return nil, fmt.Errorf("oidc: the issuer %s: %w", config.Issuer, err)
	}
	return &handler{config, provider.Verifier(&oidc.Config{ClientID: config.Audience})}, nil
}

func (c *Config) mint(player token.Identity) (string, error) {
	return token.Mint(c.Key, token.Grant{Player: player, Server: c.Server}, time.Now())
}

type answer struct {
	Token string `json:"token,omitempty"`
	Error string `json:"error,omitempty"`
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Access-Control-Allow-Headers", "Authorization")
	header.Set("Allow", "OPTIONS, POST")
	if r.Method == http.MethodOptions {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	status, reply := h.exchange(r)
	if status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	header.Set("Content-Type", "application/json")
	header.Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // it fails only if the asker has gone
}

func (h *handler) exchange(r *http.Request) (status int, _ answer) {
	scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case r.Method != http.MethodPost:
		return http.StatusMethodNotAllowed, answer{Error: "use POST"}
	case !strings.EqualFold(scheme, "Bearer"):
		return http.StatusUnauthorized, answer{Error: `send the ID token as "Authorization: Bearer TOKEN"`}
	case len(text) > maxIDToken:
		return http.StatusUnauthorized, answer{Error: fmt.Sprintf("the ID token is over the limit of %d bytes", maxIDToken)}
	}
	var claims json.RawMessage
	verified, err := h.verifier.Verify(r.Context(), strings.TrimSpace(text))
	if err == nil {
		err = verified.Claims(&claims)
	}
	if err != nil {
		return http.StatusUnauthorized, answer{Error: err.Error()}
	}
	var minted string
	player, err := h.config.Identify(r.Context(), claims)
	if err == nil {
		minted, err = h.config.mint(player)
	}
	if err != nil {
		return http.StatusForbidden, answer{Error: err.Error()}
	}
	return http.StatusOK, answer{Token: minted}
}

// identify shortens a name that is too long, since the player may be unable to change it.
func identify(_ context.Context, claims json.RawMessage) (token.Identity, error) {
	var all map[string]json.RawMessage
	if err := json.Unmarshal(claims, &all); err != nil {
		return token.Identity{}, err
	}
	text := func(claim string) (value string) {
		_ = json.Unmarshal(all[claim], &value) // one that is absent or not text is empty
		return value
	}
	words := strings.FieldsFunc(cmp.Or(text("nickname"), text("name")), unicode.IsControl)
	name := []rune(strings.Join(words, " "))
	return token.Identity{Account: text("sub"), Name: string(name[:min(len(name), token.MaxName)])}, nil
}
