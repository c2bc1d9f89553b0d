package main

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick/token"
)

func runToken(t *testing.T, args string) (string, error) {
	var out strings.Builder
	parser, err := kong.New(new(tokenCommand), kong.Writers(&out, &out))
	if err != nil {
		t.Fatal(err)
	}
	command, err := parser.Parse(strings.Fields(args))
	if err == nil {
		err = command.Run()
	}
	return strings.TrimSpace(out.String()), err
}

func TestTokenMintedWithANewKeyPairAdmitsItsPlayer(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := runToken(t, "keygen"); err != nil {
		t.Fatal(err)
	}
	if _, err := runToken(t, "keygen"); !errors.Is(err, fs.ErrExist) {
		t.Fatalf("a second keygen gives %v", err)
	}
	text, err := runToken(t, "--key token.pem --server eu --player 7 --name Ada")
	if err != nil {
		t.Fatal(err)
	}
	key, err := token.LoadKey("token.pub.pem")
	if err != nil {
		t.Fatal(err)
	}
	verifier, err := token.NewVerifier(token.VerifierConfig{Key: key, Server: "eu"})
	if err != nil {
		t.Fatal(err)
	}
	if player, err := verifier.Verify(text, time.Now()); err != nil || player != (token.Identity{Account: "7", Name: "Ada"}) {
		t.Errorf("got %+v, %v", player, err)
	}
}
