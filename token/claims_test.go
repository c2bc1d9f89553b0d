package token_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"strings"
	"testing"

	"github.com/foretick/foretick/token"
)

func TestACheckUsesNothingUp(t *testing.T) {
	v, body := verifier(secretKey()), strings.Replace(valid, "{", `{"team":"red",`, 1)
	text := sign(secret, hs256, body)
	first, second := must(v.Check(text, at(1000))), must(v.Check(text, at(1001)))
	if first.Account != "p" || first.ID != "1" || !first.Expires.Equal(at(1065)) || string(first.Claims) != body {
		t.Errorf("the check found %+v", first)
	}
	if err := v.Use(first, at(1002)); err != nil {
		t.Fatal(err)
	}
	if err := v.Use(second, at(1002)); !errors.Is(err, token.ErrReused) {
		t.Errorf("a second use gave %v", err)
	}
	if _, err := v.Check(text, at(1003)); !errors.Is(err, token.ErrReused) {
		t.Errorf("a check after the use gave %v", err)
	}
}

func TestAMalformedClaimIsNamed(t *testing.T) {
	for want, body := range map[string]string{
		"claim sub must be a string": strings.Replace(valid, `"p"`, "42", 1),
		"claim aud must be":          strings.Replace(valid, `"eu"`, "[1]", 1),
		"claim exp must be":          strings.Replace(valid, "1060", `"soon"`, 1),
		"needs the claim jti":        strings.Replace(valid, "jti", "JTI", 1),
		"not a JSON object":          "[]",
	} {
		_, err := verifier(secretKey()).Verify(sign(secret, hs256, body), at(1000))
		if !errors.Is(err, token.ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", body, err, want)
		}
	}
}

func TestNamesAreReadExactlyAndCountedInCharacters(t *testing.T) {
	long := strings.Repeat("勇", token.MaxName)
	for claim, want := range map[string]string{`"Name":"Eve"`: "", `"name":"Ann","NAME":"Eve"`: "Ann", `"name":"` + long + `"`: long} {
		player, err := verifier(secretKey()).Verify(sign(secret, hs256, "{"+claim+","+valid[1:]), at(1000))
		if err != nil || player.Name != want {
			t.Errorf("%s gave the name %q and %v", claim, player.Name, err)
		}
	}
}

func TestACriticalExtensionIsRefused(t *testing.T) {
	text := sign(secret, `{"alg":"HS256","crit":["b64"],"b64":false}`, valid)
	wantVerdict(t, verifier(secretKey()), text, at(1000), token.ErrMalformed)
}

func TestAKeyPairGoesByBothItsNames(t *testing.T) {
	private, public := keyPair(t)
	block, _ := pem.Decode(private)
	key, encode := must(x509.ParsePKCS8PrivateKey(block.Bytes)).(ed25519.PrivateKey), base64.RawURLEncoding.EncodeToString
	for alg, want := range map[string]error{"EdDSA": nil, "Ed25519": nil, "Ed448": token.ErrAltered} {
		text := encode([]byte(`{"alg":"`+alg+`"}`)) + "." + encode([]byte(valid))
		text += "." + encode(ed25519.Sign(key, []byte(text)))
		wantVerdict(t, verifier(must(token.ParseKey(public))), text, at(1000), want)
		wantVerdict(t, verifier(secretKey()), text, at(1000), token.ErrAltered)
	}
}
