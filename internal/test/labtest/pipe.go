package labtest

import "slices"

// Pipe is a link that keeps what is sent, for a test that carries datagrams itself.
type Pipe struct {
	Sent   [][]byte
	Closed bool
}

// Send keeps a copy of a datagram.
func (p *Pipe) Send(datagram []byte) { p.Sent = append(p.Sent, slices.Clone(datagram)) }

// Close sets Closed.
func (p *Pipe) Close() { p.Closed = true }

// Drain hands over what has been sent, and forgets it.
func (p *Pipe) Drain(receive func([]byte)) {
	sent := p.Sent
	p.Sent = nil
	for _, datagram := range sent {
		receive(datagram)
	}
}
