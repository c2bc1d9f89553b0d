package udp

import "time"

const (
	batchSize    = 64
	socketBuffer = 4 << 20
)

// A packet is a slot in a batch.
type packet struct {
	route route
	at    time.Time
	data  []byte              // a prefix of buf
	buf   [maxPacket + 1]byte // one spare, to notice a longer packet
}

func (b *batch) full() bool { return b.length == batchSize }

// spare returns the empty buffer in which to build the next packet.
func (b *batch) spare() []byte { return b.packets[b.length].buf[:0] }

// add appends a packet that was built in spare.
func (b *batch) add(data []byte, to route) {
	p := &b.packets[b.length]
	p.data, p.route = data, to
	b.length++
}
