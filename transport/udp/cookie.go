package udp

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"net/netip"
	"time"
)

const cookieLifeSeconds = 10

// A cookieJar makes and checks proofs that a sender receives at its address.
// It keeps nothing for any sender, and does not allocate.
type cookieJar struct {
	mac     hash.Hash
	started time.Time
	scratch [64]byte
}

func newCookieJar() cookieJar {
	return cookieJar{mac: hmac.New(sha256.New, []byte(rand.Text())), started: time.Now()}
}

// issue returns a cookie that is valid until the jar is next used.
func (j *cookieJar) issue(h *hello, from netip.AddrPort, now time.Time) []byte {
	return j.sign(h, from, j.second(now))
}

func (j *cookieJar) valid(h *hello, from netip.AddrPort, now time.Time) bool {
	issued := binary.BigEndian.Uint32(h.cookie())
	return j.second(now)-issued <= cookieLifeSeconds && hmac.Equal(h.cookie(), j.sign(h, from, issued))
}

// second starts late enough that a cookie of zeros has always expired.
func (j *cookieJar) second(now time.Time) uint32 {
	return uint32(now.Sub(j.started)/time.Second) + cookieLifeSeconds + 1
}

func (j *cookieJar) sign(h *hello, from netip.AddrPort, second uint32) []byte {
	stamp := binary.BigEndian.AppendUint32(j.scratch[:0], second)
	ip := from.Addr().As16()
	j.mac.Reset()
	j.mac.Write(binary.BigEndian.AppendUint16(append(stamp, ip[:]...), from.Port()))
	j.mac.Write(h.message())
	return j.mac.Sum(stamp)[:cookieSize]
}
