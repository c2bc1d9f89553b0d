package token

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"

	"github.com/golang-jwt/jwt/v5"
)

const (
	minSecret = 32

	privateBlock = "PRIVATE KEY"
	publicBlock  = "PUBLIC KEY"
	pemMarker    = "-----BEGIN"
)

// A Key checks tokens of one algorithm. Unless it is a public key, it can also
// mint them.
type Key struct {
	method    jwt.SigningMethod
	signing   crypto.PrivateKey
	verifying crypto.PublicKey
}

// String names the algorithm, and keeps the key itself out of logs.
func (k Key) String() string {
	if k.method == nil {
		return "no key"
	}
	return k.method.Alg() + " key"
}

// ed25519Name is what RFC 9864 calls EdDSA on the one curve that a [Key] can have.
const ed25519Name = "Ed25519"

func init() {
	if jwt.GetSigningMethod(ed25519Name) == nil {
		jwt.RegisterSigningMethod(ed25519Name, func() jwt.SigningMethod { return jwt.SigningMethodEdDSA })
	}
}

// algorithms returns the values of "alg" that the key checks.
func (k Key) algorithms() []string {
	if k.method == jwt.SigningMethodEdDSA {
		return []string{k.method.Alg(), ed25519Name}
	}
	return []string{k.method.Alg()}
}

// SecretKey returns an HS256 key for a shared secret of at least 32 bytes.
func SecretKey(secret []byte) (Key, error) {
	if len(secret) < minSecret {
		return Key{}, fmt.Errorf("token: the secret has %d bytes and needs at least %d", len(secret), minSecret)
	}
	// A public key taken for a secret would let everybody mint.
	if bytes.Contains(secret, []byte(pemMarker)) {
		return Key{}, errors.New("token: the secret is a PEM key; load it as a key")
	}
	secret = bytes.Clone(secret)
	return Key{method: jwt.SigningMethodHS256, signing: secret, verifying: secret}, nil
}

// GenerateKeyPair returns a new Ed25519 pair in PEM form: PKCS #8 and PKIX, as
// OpenSSL writes them.
func GenerateKeyPair() (privatePEM, publicPEM []byte, err error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, nil, fmt.Errorf("token: %w", err)
	}
	privateDER, privateErr := x509.MarshalPKCS8PrivateKey(private)
	publicDER, publicErr := x509.MarshalPKIXPublicKey(public)
	if err := errors.Join(privateErr, publicErr); err != nil {
		return nil, nil, fmt.Errorf("token: %w", err)
	}
	return pem.EncodeToMemory(&pem.Block{Type: privateBlock, Bytes: privateDER}),
		pem.EncodeToMemory(&pem.Block{Type: publicBlock, Bytes: publicDER}), nil
}

// ParseKey reads either half of an Ed25519 pair in PEM form.
func ParseKey(text []byte) (Key, error) {
	block, _ := pem.Decode(text)
	if block == nil {
		return Key{}, errors.New("token: the key is not in PEM form")
	}
	parse := x509.ParsePKIXPublicKey
	if block.Type == privateBlock {
		parse = x509.ParsePKCS8PrivateKey
	} else if block.Type != publicBlock {
		return Key{}, fmt.Errorf("token: found a PEM %q where a %q or a %q is needed", block.Type, privateBlock, publicBlock)
	}
	parsed, err := parse(block.Bytes)
	if err != nil {
		return Key{}, fmt.Errorf("token: the key is damaged: %w", err)
	}
	switch key := parsed.(type) {
	case ed25519.PrivateKey:
		return Key{method: jwt.SigningMethodEdDSA, signing: key, verifying: key.Public()}, nil
	case ed25519.PublicKey:
		return Key{method: jwt.SigningMethodEdDSA, verifying: key}, nil
	default:
		return Key{}, fmt.Errorf("token: the key is a %T and must be Ed25519", parsed)
	}
}

// LoadKey reads a file for [ParseKey].
func LoadKey(path string) (Key, error) { return load(path, ParseKey) }

// LoadSecret reads a file of text for [SecretKey], less any space at its ends.
func LoadSecret(path string) (Key, error) {
	return load(path, func(text []byte) (Key, error) { return SecretKey(bytes.TrimSpace(text)) })
}

func load(path string, parse func([]byte) (Key, error)) (Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Key{}, fmt.Errorf("token: %w", err)
	}
	key, err := parse(text)
	if err != nil {
		return Key{}, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}
