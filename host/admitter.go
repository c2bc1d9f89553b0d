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

// admitter decides who may join. All the worlds share one, so that a token is good once.
type admitter struct {
	verifier *token.Verifier // nil without a key
	anyone   bool
	// relayed means that outsiders may seem to come from loopback.
	relayed bool
	// custom is the game's own rule, which replaces the others.
	custom func(*server.Admission)
}

func newAdmitter(flags *admissionFlags, addresses *listenFlags, app App) (*admitter, error) {
	m := &admitter{anyone: flags.Guests, custom: customAdmission(app.Server)}
	for _, public := range []string{addresses.UDPPublic, addresses.WTPublic} {
		if host, _, err := net.SplitHostPort(public); err == nil && !isLoopback(host) {
			m.relayed = true
		}
	}
	keyed := flags.TokenKey != "" || flags.TokenSecret != ""
	switch {
	case m.custom != nil && (keyed || flags.Guests):
		return nil, errors.New("--guests, --token-key and --token-secret do not apply: this game admits players by its own rule")
	case !keyed:
		return m, nil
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
	m.verifier, err = token.NewVerifier(config)
	return m, err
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

func (m *admitter) admit(a *server.Admission) {
	if m.custom != nil {
		m.custom(a)
	} else {
		answer(a, m.identify)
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
func (m *admitter) identify(a *server.Admission) (server.Identity, error) {
	checked, err := m.check(a.Request)
	if checked.ID != "" {
		a.Confirm = func() error { return m.verifier.Use(checked, time.Now()) }
	}
	return server.Identity{Name: checked.Name, Account: checked.Account, Claims: string(checked.Claims)}, err
}

// check returns what a request's token says, or only a name for a guest. It spends nothing.
func (m *admitter) check(r server.Request) (token.Checked, error) {
	var from netip.Addr
	if l, ok := r.Link.(link); ok {
		from = l.RemoteAddr().Addr()
	}
	switch {
	case r.Token != "" && m.verifier != nil:
		return m.verifier.Check(r.Token, time.Now())
	case r.Token != "":
		return token.Checked{}, errors.New("this server has no key to check a token with")
	case m.invites(from):
		return token.Checked{Identity: token.Identity{Name: r.Name}}, nil
	case m.verifier != nil:
		return token.Checked{}, errors.New("this server needs a join token")
	}
	return token.Checked{}, errors.New("this server admits guests from other machines only when started with --guests")
}

// invites reports whether a guest at an address may ask to join.
func (m *admitter) invites(from netip.Addr) bool {
	return m.anyone || m.custom != nil || m.localOnly() && !m.relayed && from.IsLoopback()
}

func (m *admitter) localOnly() bool { return !m.anyone && m.custom == nil && m.verifier == nil }
