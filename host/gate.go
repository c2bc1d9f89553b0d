package host

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/token"
)

type admissionFlags struct {
	Guests      bool   `help:"Admit anyone without a token. Otherwise guests come only from this machine, and only if there is no token key."`
	TokenKey    string `xor:"token" placeholder:"FILE" help:"Check join tokens with this Ed25519 key."`
	TokenSecret string `xor:"token" placeholder:"FILE" help:"Check join tokens with this shared secret."`
	ServerName  string `placeholder:"NAME" help:"The name that join tokens must be addressed to. Give each process its own, and the nodes of a realm the same."`
}

// gate decides who may join. All the worlds share one, so that a token is good once.
type gate struct {
	verifier *token.Verifier // nil without a key
	anyone   bool
	// relayed means that outsiders may seem to come from loopback.
	relayed bool
	// custom is the game's own rule, which replaces the others.
	custom func(*server.Admission)
}

func newGate(flags *admissionFlags, addresses *listenFlags, app App) (*gate, error) {
	g := &gate{anyone: flags.Guests, custom: customAdmission(app.Server)}
	for _, public := range []string{addresses.UDPPublic, addresses.WTPublic} {
		if host, _, err := net.SplitHostPort(public); err == nil && !isLoopback(host) {
			g.relayed = true
		}
	}
	keyed := flags.TokenKey != "" || flags.TokenSecret != ""
	switch {
	case g.custom != nil && (keyed || flags.Guests):
		return nil, errors.New("--guests, --token-key and --token-secret do not apply: this game admits players by its own rule")
	case !keyed:
		return g, nil
	case flags.ServerName == "":
		return nil, errors.New("--server-name is needed to check tokens")
	}
	key, err := loadTokenKey(flags.TokenKey, flags.TokenSecret)
	if err != nil {
		return nil, err
	}
	config := token.VerifierConfig{Key: key, Server: flags.ServerName}
	if app.Realm == nil || len(app.Realm.Stores) == 0 { // a store remembers used tokens over a restart
		config.Started = time.Now()
	}
	g.verifier, err = token.NewVerifier(config)
	return g, err
}

// loadTokenKey reads whichever of the two files is named.
func loadTokenKey(keyFile, secretFile string) (token.Key, error) {
	flag, load := "--token-key", token.LoadKey
	if keyFile == "" {
		flag, load = "--token-secret", token.LoadSecret
	}
	key, err := load(cmp.Or(keyFile, secretFile))
	if err != nil {
		return key, fmt.Errorf("%s: %w", flag, err)
	}
	return key, nil
}

func (g *gate) admit(a *server.Admission) {
	if g.custom != nil {
		g.custom(a)
	} else {
		answer(a, g.identify)
	}
}

// answer settles an admission at once.
func answer(a *server.Admission, identify func(*server.Admission) (server.Identity, error)) {
	if identity, err := identify(a); err != nil {
		a.Refuse(err)
	} else {
		a.Accept(identity)
	}
}

// customAdmission returns the game's own rule, or nil.
func customAdmission(config server.Config) func(*server.Admission) {
	if config.Admission != nil || config.Admit == nil {
		return config.Admission
	}
	return func(a *server.Admission) {
		answer(a, func(a *server.Admission) (server.Identity, error) { return config.Admit(a.Request) })
	}
}

// identify checks a token or a guest. A token is used up only once its player has a seat.
func (g *gate) identify(a *server.Admission) (server.Identity, error) {
	checked, err := g.check(a.Request)
	if checked.ID != "" {
		a.Confirm = func() error { return g.verifier.Use(checked, time.Now()) }
	}
	return server.Identity{Name: checked.Name, Account: checked.Account, Claims: string(checked.Claims)}, err
}

// check returns what a request's token says, or only a name for a guest. It spends nothing.
func (g *gate) check(r server.Request) (token.Checked, error) {
	var from netip.Addr
	if l, ok := r.Link.(link); ok {
		from = l.RemoteAddr().Addr()
	}
	switch {
	case r.Token != "" && g.verifier != nil:
		return g.verifier.Check(r.Token, time.Now())
	case r.Token != "":
		return token.Checked{}, errors.New("this server has no key to check a token with")
	case g.invites(from):
		return token.Checked{Identity: token.Identity{Name: r.Name}}, nil
	case g.verifier != nil:
		return token.Checked{}, errors.New("this server needs a join token")
	}
	return token.Checked{}, errors.New("this server admits guests from other machines only when started with --guests")
}

// invites reports whether a guest at an address may ask to join.
func (g *gate) invites(from netip.Addr) bool {
	return g.anyone || g.custom != nil || g.localOnly() && !g.relayed && from.IsLoopback()
}

func (g *gate) localOnly() bool { return !g.anyone && g.custom == nil && g.verifier == nil }
