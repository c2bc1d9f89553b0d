package token

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/golang-jwt/jwt/v5"
)

type claims struct {
	jwt.RegisteredClaims
	Name    string `json:"name,omitempty"`
	Version int    `json:"ver,omitempty"`
}

func (c *claims) player() Identity { return Identity{Account: c.Subject, Name: c.Name} }

// unreadClaims keeps a token's claims as JSON until its signature has been checked.
type unreadClaims struct {
	jwt.MapClaims // only for its methods, which the parser does not call
	json.RawMessage
}

// readClaims looks each claim up by its exact name. Decoding into the struct would
// ignore case, and so take another party's "Name" or "SUB" for ours.
func readClaims(text json.RawMessage) (*claims, error) {
	var all map[string]json.RawMessage
	if json.Unmarshal(text, &all) != nil {
		return nil, errors.New("its claims are not a JSON object")
	}
	c := new(claims)
	err := cmp.Or(
		readClaim(all, "ver", "a whole number", &c.Version),
		readClaim(all, "sub", "a string", &c.Subject),
		readClaim(all, "name", "a string", &c.Name),
		readClaim(all, "aud", "a string or a list of strings", &c.Audience),
		readClaim(all, "jti", "a string", &c.ID),
		readClaim(all, "iat", "a number of seconds", &c.IssuedAt),
		readClaim(all, "exp", "a number of seconds", &c.ExpiresAt),
		readClaim(all, "nbf", "a number of seconds", &c.NotBefore),
	)
	switch {
	case err != nil:
		return nil, err
	case cmp.Or(c.Version, formatVersion) != formatVersion:
		return nil, fmt.Errorf("its version is %d, not %d", c.Version, formatVersion)
	case c.ID == "":
		return nil, errors.New("it needs the claim jti")
	case c.IssuedAt == nil:
		return nil, errors.New("it needs the claim iat")
	case c.ExpiresAt == nil:
		return nil, errors.New("it needs the claim exp")
	}
	return c, c.player().validate()
}

func readClaim[T any](all map[string]json.RawMessage, name, form string, into *T) error {
	if text, present := all[name]; present && json.Unmarshal(text, into) != nil {
		return fmt.Errorf("the claim %s must be %s", name, form)
	}
	return nil
}
