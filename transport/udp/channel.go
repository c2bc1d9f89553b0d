package udp

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"math"

	"github.com/flynn/noise"
)

var (
	errForged    = errors.New("udp: packet is not authentic")
	errReplayed  = errors.New("udp: packet was seen before")
	errExhausted = errors.New("udp: the connection has used all its packet numbers")
)

// A channel seals and opens the packets of one connection. Sealing and opening
// share no state, but neither is safe for concurrent use with itself.
type channel struct {
	id      uint32
	out, in direction
	sent    uint32
	window  window
}

// A direction keeps its nonce beside its cipher, so that it is not allocated.
type direction struct {
	aead  cipher.AEAD
	nonce [12]byte
}

func newChannel(id uint32, out, in *noise.CipherState) (channel, error) {
	sealer, sealerErr := newAEAD(out.UnsafeKey())
	opener, openerErr := newAEAD(in.UnsafeKey())
	return channel{id: id, out: direction{aead: sealer}, in: direction{aead: opener}}, errors.Join(sealerErr, openerErr)
}

func newAEAD(key [32]byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}

func (d *direction) nonceFor(counter uint32) []byte {
	binary.BigEndian.PutUint32(d.nonce[8:], counter)
	return d.nonce[:]
}

// seal builds a packet in buf, which must have room for it. The payload may
// already lie at buf[headerSize:]. A nonce is never used twice: once the
// counter is spent, seal fails.
func (c *channel) seal(buf []byte, kind byte, payload []byte) ([]byte, error) {
	if c.sent == math.MaxUint32 {
		return nil, errExhausted
	}
	c.sent++
	header := buf[:headerSize]
	header[0] = kind
	binary.BigEndian.PutUint32(header[1:], c.id)
	binary.BigEndian.PutUint32(header[1+idSize:], c.sent)
	body := c.out.aead.Seal(buf[headerSize:headerSize], c.out.nonceFor(c.sent), payload, header)
	return buf[:headerSize+len(body)], nil
}

// open decrypts a sealed packet in place, and says whether it is the newest yet.
func (c *channel) open(packet []byte) (payload []byte, newest bool, err error) {
	header, body := packet[:headerSize], packet[headerSize:]
	counter := binary.BigEndian.Uint32(header[1+idSize:])
	payload, err = c.in.aead.Open(body[:0], c.in.nonceFor(counter), body, header)
	if err != nil {
		return nil, false, errForged
	}
	newest = counter > c.window.newest
	if !c.window.admit(counter) {
		return nil, false, errReplayed
	}
	return payload, newest, nil
}

const windowSize = 256

// A window remembers which of the latest windowSize counters have been seen.
type window struct {
	newest uint32
	seen   [windowSize / 64]uint64 // a ring of bits, indexed by counter
}

// admit records a counter, unless it was seen before or is too old to tell.
func (w *window) admit(counter uint32) bool {
	if counter > w.newest {
		for back := range min(counter-w.newest, windowSize) {
			word, bit := w.slot(counter - back)
			*word &^= bit
		}
		w.newest = counter
	}
	word, bit := w.slot(counter)
	if w.newest-counter >= windowSize || *word&bit != 0 {
		return false
	}
	*word |= bit
	return true
}

func (w *window) slot(counter uint32) (word *uint64, bit uint64) {
	return &w.seen[counter%windowSize/64], 1 << (counter % 64)
}
