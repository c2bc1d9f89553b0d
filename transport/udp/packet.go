package udp

import (
	"encoding/binary"
	"errors"
	"net/http"

	"github.com/flynn/noise"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/refusal"
)

// The first byte of a packet. The package comment gives the layouts.
const (
	kindHello byte = iota + 1
	kindRetry
	kindWelcome
	kindRefusal
	kindData
	kindPing
	kindClose
	kindChallenge
	kindResponse
)

const (
	version = 1

	tagSize       = 16
	echoSize      = 8
	idSize        = 4
	cookieSize    = 20
	challengeSize = 8

	noiseOffset = 2 + cookieSize
	helloSize   = noiseOffset + keySize + transport.MaxWorldName + tagSize
	answerStart = 1 + echoSize

	headerSize = 1 + idSize + 4
	overhead   = headerSize + tagSize
	maxPacket  = transport.MaxDatagram + overhead

	// closeCopies is how often a close is sent, since nothing acknowledges it.
	closeCopies = 2
)

// Refusals that only this transport has.
var (
	ErrWrongKey = errors.New("udp: the server has another key than the one given")
	ErrVersion  = errors.New("udp: the server speaks another version of the protocol")
)

// A hello is a packet of kindHello and helloSize.
type hello [helloSize]byte

func (h *hello) cookie() []byte  { return h[2:noiseOffset] }
func (h *hello) message() []byte { return h[noiseOffset:] }
func (h *hello) echo() []byte    { return h.message()[:echoSize] }

// ephemeral returns the client's key for this handshake, which identifies it.
func (h *hello) ephemeral() PublicKey { return PublicKey(h.message()) }

// appendAnswer appends the start of a retry, a welcome or a refusal.
func (h *hello) appendAnswer(dst []byte, kind byte) []byte {
	return append(append(dst, kind), h.echo()...)
}

func (h *hello) appendRefusal(dst []byte, reason error) []byte {
	status := refusal.Status(reason)
	switch {
	case errors.Is(reason, ErrWrongKey):
		status = http.StatusUnauthorized
	case errors.Is(reason, ErrVersion):
		status = http.StatusUpgradeRequired
	}
	return binary.BigEndian.AppendUint16(h.appendAnswer(dst, kindRefusal), uint16(status))
}

func refusalReason(status uint16) error {
	switch status {
	case http.StatusUnauthorized:
		return ErrWrongKey
	case http.StatusUpgradeRequired:
		return ErrVersion
	default:
		return refusal.Err(int(status))
	}
}

func isSealed(packet []byte) bool {
	return len(packet) >= overhead && kindData <= packet[0] && packet[0] <= kindResponse
}

func connectionID(sealed []byte) uint32 { return binary.BigEndian.Uint32(sealed[1:]) }

func noiseConfig() noise.Config {
	return noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:     noise.HandshakeNK,
		Prologue:    append([]byte("foretick udp"), version),
	}
}
