package token_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/token"
)

func Example() {
	key, err := token.SecretKey([]byte("at least 32 random bytes, kept secret"))
	if err != nil {
		log.Fatal(err)
	}

	// The login service mints a token for a player whom it knows.
	grant := token.Grant{Player: token.Identity{Account: "1047", Name: "Ada"}, Server: "eu-1"}
	text, err := token.Mint(key, grant, time.Now())
	if err != nil {
		log.Fatal(err)
	}

	// The game server accepts it once.
	verifier, err := token.NewVerifier(token.VerifierConfig{Key: key, Server: "eu-1"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verifier.Verify(text, time.Now()))
	fmt.Println(verifier.Verify(text, time.Now()))
	// Output:
	// {1047 Ada} <nil>
	// { } token: already used
}
