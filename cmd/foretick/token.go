package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick/token"
)

type tokenCommand struct {
	Mint   mintCommand   `cmd:"" default:"withargs" help:"Print a token that lets one player join one server once."`
	Keygen keygenCommand `cmd:"" help:"Write a new Ed25519 key pair."`
	Serve  loginCommand  `cmd:"" help:"Give join tokens over HTTP, for the ID tokens of an OpenID Connect provider."`
}

type mintingFlags struct {
	Key    string `xor:"key" placeholder:"FILE" help:"Ed25519 private key in PEM form. Give this or --secret."`
	Secret string `xor:"key" placeholder:"FILE" help:"Shared secret of at least 32 bytes, for HS256."`
	Server string `required:"" placeholder:"NAME" help:"Name of the server to join."`
}

type mintCommand struct {
	Minting  mintingFlags  `embed:""`
	Player   string        `required:"" placeholder:"ACCOUNT" help:"The player's account."`
	Name     string        `help:"The name that other players see."`
	Lifetime time.Duration `default:"1m" help:"How long the token is valid. By default a server allows five minutes."`
}

func (c *mintCommand) Run(ctx *kong.Context) error {
	key, err := c.Minting.loadKey()
	if err != nil {
		return err
	}
	grant := token.Grant{Player: token.Identity{Account: c.Player, Name: c.Name}, Server: c.Minting.Server, Lifetime: c.Lifetime}
	text, err := token.Mint(key, grant, time.Now())
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(ctx.Stdout, text)
	return err
}

func (c *mintingFlags) loadKey() (token.Key, error) {
	switch {
	case c.Secret != "":
		return token.LoadSecret(c.Secret)
	case c.Key != "":
		return token.LoadKey(c.Key)
	}
	return token.Key{}, errors.New("give --key or --secret; `foretick token keygen` makes a key")
}

type keygenCommand struct {
	Private string `default:"token.pem" placeholder:"FILE" help:"Where to write the key that mints (${default})."`
	Public  string `default:"token.pub.pem" placeholder:"FILE" help:"Where to write the key that verifies (${default})."`
}

func (c *keygenCommand) Run(ctx *kong.Context) error {
	private, public, err := token.GenerateKeyPair()
	if err != nil {
		return err
	}
	if err := writeNewKey(c.Private, private, 0o600); err != nil {
		return err
	}
	if err := writeNewKey(c.Public, public, 0o644); err != nil {
		return errors.Join(err, os.Remove(c.Private))
	}
	fmt.Fprintf(ctx.Stdout, "Wrote %s for the login service (keep it secret) and %s for game servers.\n", c.Private, c.Public)
	return nil
}

// writeNewKey refuses to replace a file, which may be the only copy of a key.
func writeNewKey(path string, key []byte, mode os.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%w, and is kept: move it, or name others with --private and --public", err)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(key)
	return errors.Join(err, file.Close())
}
