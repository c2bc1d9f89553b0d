package token_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/token"
)

const (
	secret = "0123456789abcdef0123456789abcdef"
	hs256  = `{"alg":"HS256"}`
	valid  = `{"sub":"p","aud":"eu","jti":"1","iat":1000,"exp":1060}`
)

func at(second int64) time.Time { return time.Unix(second, 0) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func secretKey() token.Key { return must(token.SecretKey([]byte(secret))) }

func verifier(key token.Key) *token.Verifier {
	return must(token.NewVerifier(token.VerifierConfig{Key: key, Server: "eu"}))
}

func mint(key token.Key, now time.Time) string {
	return must(token.Mint(key, token.Grant{Player: token.Identity{Account: "p"}, Server: "eu"}, now))
}

func keyPair(t *testing.T) (private, public []byte) {
	private, public, err := token.GenerateKeyPair()
	if err != nil {
		t.Fatal(err)
	}
	return private, public
}

// sign mints as another login service would, from the documented format alone.
func sign(key, header, claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	text := encode([]byte(header)) + "." + encode([]byte(claims))
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return text + "." + encode(mac.Sum(nil))
}

func wantVerdict(t *testing.T, v *token.Verifier, text string, now time.Time, want error) {
	t.Helper()
	if _, err := v.Verify(text, now); !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestEachFaultHasItsOwnError(t *testing.T) {
	with := func(old, replacement string) string {
		return sign(secret, hs256, strings.Replace(valid, old, replacement, 1))
	}
	for name, test := range map[string]struct {
		token string
		now   int64
		want  error
	}{
		"valid":           {with("", ""), 1000, nil},
		"within leeway":   {with("", ""), 1064, nil},
		"one of several":  {with(`"eu"`, `["us","eu"]`), 1000, nil},
		"expired":         {with("", ""), 1065, token.ErrExpired},
		"from the future": {with("", ""), 994, token.ErrNotYetValid},
		"not before":      {with(`"exp"`, `"nbf":1030,"exp"`), 1000, token.ErrNotYetValid},
		"too long-lived":  {with("1060", "1301"), 1000, token.ErrTooLongLived},
		"other server":    {with("eu", "us"), 1000, token.ErrWrongServer},
		"no server":       {with("aud", "x"), 1000, token.ErrWrongServer},
		"no expiry":       {with("exp", "x"), 1000, token.ErrMalformed},
		"no id":           {with("jti", "x"), 1000, token.ErrMalformed},
		"no player":       {with("sub", "x"), 1000, token.ErrMalformed},
		"newline in name": {with(`"exp"`, `"name":"a\nb","exp"`), 1000, token.ErrMalformed},
		"later version":   {with(`"exp"`, `"ver":2,"exp"`), 1000, token.ErrMalformed},
		"oversized":       {with(`"1"`, `"`+strings.Repeat("1", 700)+`"`), 1000, token.ErrMalformed},
		"empty":           {"", 1000, token.ErrMalformed},
		"other key":       {sign(secret+"!", hs256, valid), 1000, token.ErrAltered},
		"no algorithm":    {sign(secret, `{"alg":"none"}`, valid), 1000, token.ErrAltered},
	} {
		t.Run(name, func(t *testing.T) { wantVerdict(t, verifier(secretKey()), test.token, at(test.now), test.want) })
	}
}

func TestKeyPinsTheAlgorithm(t *testing.T) {
	private, public := keyPair(t)
	v := verifier(must(token.ParseKey(public)))
	wantVerdict(t, v, sign(string(public), hs256, valid), at(1000), token.ErrAltered)
	signed := mint(must(token.ParseKey(private)), at(1000))
	wantVerdict(t, verifier(secretKey()), signed, at(1000), token.ErrAltered)
	wantVerdict(t, v, signed, at(1000), nil)
}

func TestMemoryIsBoundedWithoutAllowingReuse(t *testing.T) {
	key := secretKey()
	v := must(token.NewVerifier(token.VerifierConfig{Key: key, Server: "eu", Capacity: 1}))
	first, second := mint(key, at(1000)), mint(key, at(1050))
	wantVerdict(t, v, first, at(1000), nil)
	wantVerdict(t, v, second, at(1050), token.ErrTooMany)
	wantVerdict(t, v, first, at(1064), token.ErrReused)
	wantVerdict(t, v, second, at(1065), nil)
	wantVerdict(t, v, first, at(1010), token.ErrExpired) // the clock is set back
}

func TestRestartDoesNotReviveTokens(t *testing.T) {
	key := secretKey()
	v := must(token.NewVerifier(token.VerifierConfig{Key: key, Server: "eu", Started: at(1020)}))
	wantVerdict(t, v, mint(key, at(1000)), at(1021), token.ErrExpired)
	wantVerdict(t, v, mint(key, at(1020)), at(1021), nil)
}

func TestOnlyTheUnalteredTokenAdmitsItsPlayer(t *testing.T) {
	private, _ := keyPair(t)
	keys := []token.Key{secretKey(), must(token.ParseKey(private))}
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.SampledFrom(keys).Draw(t, "key")
		player := token.Identity{
			Account: rapid.StringMatching(`[a-z0-9|-]{1,128}`).Draw(t, "id"),
			Name:    rapid.StringMatching(`[\pL<"]{0,16}`).Draw(t, "name"),
		}
		text := must(token.Mint(key, token.Grant{Player: player, Server: "eu"}, at(1000)))
		altered := []byte(text)
		altered[rapid.IntRange(0, len(text)-1).Draw(t, "index")] ^= rapid.ByteMin(1).Draw(t, "flip")
		v := verifier(key)
		if _, err := v.Verify(string(altered), at(1000)); err == nil {
			t.Fatalf("accepted %q in place of %q", altered, text)
		}
		if got, err := v.Verify(text, at(1000)); err != nil || got != player {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestBadInputNamesItsCause(t *testing.T) {
	_, public := keyPair(t)
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "key")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	player := token.Identity{Account: "p"}
	for want, err := range map[string]error{
		"not in PEM form":     errorOf(token.LoadKey(file(secret))),
		"CERTIFICATE":         errorOf(token.LoadKey(file(strings.ReplaceAll(string(public), "PUBLIC KEY", "CERTIFICATE")))),
		"needs at least 32":   errorOf(token.LoadSecret(file("short\n"))),
		"is a PEM key":        errorOf(token.LoadSecret(file(string(public)))),
		"needs a private key": errorOf(token.Mint(must(token.LoadKey(file(string(public)))), token.Grant{Player: player, Server: "eu"}, at(0))),
		"account is empty":    errorOf(token.Mint(secretKey(), token.Grant{Server: "eu"}, at(0))),
		"limit of 900":        errorOf(token.Mint(secretKey(), token.Grant{Player: player, Server: strings.Repeat("s", 700)}, at(0))),
		"needs a key":         errorOf(token.NewVerifier(token.VerifierConfig{Server: "eu"})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

// FuzzVerify tries each input as a whole token, and as signed claims so as to
// reach what lies behind the signature.
func FuzzVerify(f *testing.F) {
	f.Add(valid)
	f.Add(sign(secret+"!", hs256, valid))
	f.Fuzz(func(t *testing.T, input string) {
		v := verifier(secretKey())
		if _, err := v.Verify(input, at(1000)); err == nil {
			t.Fatal("accepted a token that was not signed with the key")
		}
		signed := sign(secret, hs256, input)
		if player, err := v.Verify(signed, at(1000)); err == nil {
			if player.Account == "" || len(player.Name) > token.MaxName {
				t.Fatalf("admitted %+v", player)
			}
			wantVerdict(t, v, signed, at(1000), token.ErrReused)
			if _, err := verifier(secretKey()).Verify(signed, at(2000)); err == nil {
				t.Fatal("a token outlived the longest lifetime")
			}
		}
	})
}
