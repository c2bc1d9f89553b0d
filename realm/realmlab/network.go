package realmlab

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/internal/realm/node"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// socketBuffer is how many arrivals wait for an endpoint.
const socketBuffer = 4096

// network is a [journey.Network] that reaches the lab's nodes as over UDP: nobody is told when the
// other side has gone.
type network struct {
	lab       *Lab
	link      *lab.Link
	lines     map[*journey.Line]*line
	unplugged bool
}

// line is one connection, and its server's [server.Link].
type line struct {
	network *network
	client  *journey.Line
	runner  *runner // nil until it is open
	conn    *server.Conn
}

// Dial takes a round trip to ask the way, and another to open.
func (n *network) Dial(client *journey.Line) {
	l, c := n.lab, &line{network: n, client: client}
	n.lines[client] = c
	rtt := n.link.RTT
	fail := func(in time.Duration, why string) {
		l.after(in, func() {
			if c.runner == nil {
				client.Fail(journey.Unreachable, errors.New(why))
			}
		})
	}
	fail(client.AskWithin, "the server did not answer")
	name := client.World
	if !strings.HasPrefix(name, node.EntranceName) {
		name = node.EntranceName
	}
	for _, machine := range l.nodes {
		switch p := machine.process; {
		case machine.name != client.URL || n.unplugged:
		case p.dead:
			fail(rtt, "connection refused")
		default:
			p.after(rtt/2, func() {
				p.node.Await(name, func(found bool) {
					if r := p.endpoints[name]; found && r != nil {
						l.after(rtt*3/2, func() { c.open(r) })
					} else {
						fail(rtt/2, "the server has no world of that name")
					}
				})
			})
		}
	}
}

func (c *line) open(r *runner) {
	if c.network.lines[c.client] == nil {
		return
	}
	c.runner = r
	c.arrive(func(at time.Duration) { c.conn = r.endpoint.Server().Accept(at, c) })
	r.wake()
	c.client.Open(func(datagram []byte) {
		c.carry(datagram, func(datagram []byte) {
			c.arrive(func(at time.Duration) {
				if c.conn != nil {
					c.conn.Receive(at, datagram)
				}
			})
		})
	}, false)
}

// arrive queues something for the server's next update, with the time at which it came.
func (c *line) arrive(f func(at time.Duration)) {
	r, at := c.runner, c.runner.process.Now()
	if !r.done && !r.process.dead && len(r.inbound) < socketBuffer {
		r.inbound = append(r.inbound, func() { f(at) })
	}
}

// carry takes a datagram across the link, or loses it.
func (c *line) carry(datagram []byte, deliver func([]byte)) {
	l, link := c.network.lab, c.network.link
	if c.network.unplugged || link.Loss > 0 && l.random.Float64() < link.Loss {
		return
	}
	datagram = bytes.Clone(datagram)
	arrive := func() { deliver(datagram) }
	l.after(link.RTT/2+l.between(-link.Jitter, link.Jitter), arrive)
	if link.Duplicate > 0 && l.random.Float64() < link.Duplicate {
		l.after(link.RTT/2+l.between(-link.Jitter, link.Jitter), arrive)
	}
}

func (c *line) Send(datagram []byte) {
	c.carry(datagram, func(datagram []byte) { c.client.Receive(c.network.lab.now, datagram) })
}

func (c *line) Close() {}

func (n *network) Hangup(client *journey.Line) { delete(n.lines, client) }

// Fetch is never called, since no line offers HTTP.
func (n *network) Fetch(*journey.Line, *handshake.Download) {}
