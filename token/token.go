// Package token mints and checks join tokens: short-lived, single-use proofs
// that a login service lets one player into one server.
//
// The service calls [Mint] and hands the token to the client, which presents it
// on joining. The server checks it with a [Verifier]. With an Ed25519 key pair
// the server holds only the public half and cannot mint. A shared secret is
// simpler where one party runs both.
//
// # Format
//
// A token is a JSON Web Token of at most 900 bytes, so any JWT library can mint
// one. Its "alg" is "EdDSA" or "Ed25519" for a key pair, and "HS256" for a secret;
// the server's key decides which, never the token. The claims are:
//
//	sub   the player's account: 1 to 128 bytes
//	name  the name to show: up to 64 characters, optional
//	aud   the server's name, as a string or in a list
//	jti   a string that no other token has, such as 16 random bytes in base64
//	iat   when it was minted, in seconds since 1970
//	exp   when it expires: by default at most five minutes after iat
//	nbf   when it becomes valid, optional
//	ver   the version of this format, 1, optional
//
// An id or a name may hold no control characters. Other claims are left for the
// game to read in [Checked]. A header with "crit" is refused.
//
// A verifier remembers used tokens in memory, so give every server process a
// name of its own, and let its worlds share one verifier.
package token

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"
)

// The limits of a token.
const (
	MaxSize    = 900 // bytes in all, so that it fits in one datagram with a hello
	MaxAccount = 128 // bytes
	MaxName    = 64  // characters
)

const (
	formatVersion   = 1
	defaultLifetime = time.Minute
)

// An Identity is whom a token admits.
type Identity struct {
	Account string // the login service's lasting name for the account
	Name    string // what other players see; plain text, never markup
}

// A Grant is what a token says.
type Grant struct {
	Player   Identity
	Server   string
	Lifetime time.Duration // one minute if zero
}

// Mint returns a new token that is valid from now.
func Mint(key Key, grant Grant, now time.Time) (string, error) {
	lifetime := cmp.Or(grant.Lifetime, defaultLifetime)
	switch {
	case key.signing == nil:
		return "", errors.New("token: minting needs a private key or a secret")
	case grant.Server == "":
		return "", errors.New("token: the server's name is empty")
	case lifetime < time.Second:
		return "", fmt.Errorf("token: a lifetime of %v is under one second", lifetime)
	}
	if err := grant.Player.validate(); err != nil {
		return "", fmt.Errorf("token: %w", err)
	}
	token, err := jwt.NewWithClaims(key.method, claims{
		RegisteredClaims: jwt.RegisteredClaims{
			Subject:   grant.Player.Account,
			Audience:  jwt.ClaimStrings{grant.Server},
			ID:        rand.Text(),
			IssuedAt:  jwt.NewNumericDate(now),
			ExpiresAt: jwt.NewNumericDate(now.Add(lifetime)),
		},
		Name:    grant.Player.Name,
		Version: formatVersion,
	}).SignedString(key.signing)
	if err != nil {
		return "", fmt.Errorf("token: %w", err)
	}
	if len(token) > MaxSize {
		return "", fmt.Errorf("token: it would have %d bytes, over the limit of %d; shorten the names", len(token), MaxSize)
	}
	return token, nil
}

func (p Identity) validate() error {
	switch characters := utf8.RuneCountInString(p.Name); {
	case p.Account == "":
		return errors.New("the player's account is empty")
	case len(p.Account) > MaxAccount:
		return fmt.Errorf("the player's account has %d bytes, over the limit of %d", len(p.Account), MaxAccount)
	case characters > MaxName:
		return fmt.Errorf("the player's name has %d characters, over the limit of %d", characters, MaxName)
	}
	return cmp.Or(validateText("account", p.Account), validateText("name", p.Name))
}

func validateText(field, text string) error {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("the player's %s has a control character or is not UTF-8", field)
	}
	return nil
}
