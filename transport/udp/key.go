package udp

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"fmt"
)

const keySize = 32

// A PrivateKey is a server's X25519 key. Any 32 random bytes are one.
type PrivateKey [keySize]byte

// A PublicKey is what a client needs to recognise a server. Its text form is
// URL-safe base64 without padding.
type PublicKey [keySize]byte

// GenerateKey returns a new random key.
func GenerateKey() PrivateKey {
	var key PrivateKey
	_, _ = rand.Read(key[:]) // documented never to fail
	return key
}

func (k PrivateKey) public() (PublicKey, error) {
	key, err := ecdh.X25519().NewPrivateKey(k[:])
	if err != nil {
		return PublicKey{}, err
	}
	return PublicKey(key.PublicKey().Bytes()), nil
}

// String returns the text form.
func (k PublicKey) String() string { return base64.RawURLEncoding.EncodeToString(k[:]) }

// MarshalText returns the text form.
func (k PublicKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the text form, and also standard base64, in which a server's /join
// gives its key.
func (k *PublicKey) UnmarshalText(text []byte) error {
	encoding := base64.RawURLEncoding
	if len(text) == base64.StdEncoding.EncodedLen(keySize) {
		encoding = base64.StdEncoding
	}
	raw, err := encoding.AppendDecode(nil, text)
	if err != nil || len(raw) != keySize {
		return fmt.Errorf("udp: a public key is %d bytes in base64, not %.60q", keySize, text)
	}
	*k = PublicKey(raw)
	return nil
}
