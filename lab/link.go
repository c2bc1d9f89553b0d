package lab

import (
	"errors"
	"time"

	"github.com/foretick/foretick/server"
)

// Link models the network between one client and the server.
type Link struct {
	// RTT is split evenly between the directions, and then Skew is moved from the
	// way down to the way up.
	RTT, Skew time.Duration
	// Jitter moves each datagram's delay uniformly by up to this much either way,
	// so that datagrams can overtake each other.
	Jitter time.Duration
	// Loss and Duplicate are chances from 0 to 1, in each direction.
	Loss, Duplicate float64
	// With HoldMax set, datagrams are held for between HoldMin and HoldMax, and
	// then released together.
	HoldMin, HoldMax time.Duration
	// TraceUp and TraceDown limit each direction to a recorded capacity.
	TraceUp, TraceDown *Trace
	// Drop, if set, sees every datagram and says whether to lose it.
	Drop func(toServer bool, datagram []byte) bool
}

// MixedLink returns the link of the player with an index, among players from near and
// far. The round trips go from 20 to 250 ms and then repeat. Each has a tenth of that as
// jitter, and loses 1% each way.
func MixedLink(index int) Link {
	trips := [...]time.Duration{20, 30, 50, 70, 90, 120, 160, 250}
	rtt := trips[uint(index)%uint(len(trips))] * time.Millisecond
	return Link{RTT: rtt, Jitter: rtt / 10, Loss: 0.01}
}

// longestDown returns the longest that the way down takes, when no trace holds it up.
func (k *Link) longestDown() time.Duration { return k.RTT/2 - k.Skew + k.Jitter + k.HoldMax }

func (k *Link) check() error {
	switch {
	case k.RTT < 0 || k.Jitter < 0:
		return errors.New("a link's round trip and jitter must not be negative")
	case k.Skew.Abs() > k.RTT/2:
		return errors.New("a link's skew must be at most half of its round trip")
	case !(k.Loss >= 0 && k.Loss <= 1 && k.Duplicate >= 0 && k.Duplicate <= 1):
		return errors.New("a link's loss and duplicates are chances from 0 to 1, such as 0.1")
	case k.HoldMin < 0 || k.HoldMax < k.HoldMin:
		return errors.New("a link's HoldMin must be from zero to its HoldMax")
	}
	return nil
}

// line is one connection of a player. It is the server's [server.Link].
type line struct {
	player *Player
	conn   *server.Conn
}

// Send only copies, so that the time of the network is not counted as the server's.
func (n *line) Send(datagram []byte) {
	l := n.player.lab
	l.outbound = append(l.outbound, parcel{line: n, data: l.agenda.clone(datagram)})
}

// Close does nothing, as over UDP: the client learns from a goodbye or a time-out.
func (n *line) Close() {}

// lane is the state of one direction of a player's link.
type lane struct {
	heldUntil time.Duration
	trace     tracePosition
}

// carry takes a datagram across the link, or loses it.
func (n *line) carry(w way, data []byte) {
	p := n.player
	l, link := p.lab, &p.link
	p.largest = max(p.largest, len(data))
	if link.Drop != nil && link.Drop(w == up, data) || p.network.Float64() < link.Loss {
		l.agenda.recycle(data)
		return
	}
	if p.network.Float64() < link.Duplicate {
		l.agenda.push(parcel{at: p.arrival(w, len(data)), way: w, line: n, data: l.agenda.clone(data)})
	}
	l.agenda.push(parcel{at: p.arrival(w, len(data)), way: w, line: n, data: data})
}

func (p *Player) arrival(w way, size int) time.Duration {
	link, lane, leaves := &p.link, &p.lanes[w], p.lab.now
	delay, trace := link.RTT/2+link.Skew, link.TraceUp
	if w == down {
		delay, trace = link.RTT/2-link.Skew, link.TraceDown
	}
	if trace != nil {
		leaves = trace.send(&lane.trace, leaves+p.traceOffset, size+headerBytes) - p.traceOffset
	}
	if link.HoldMax > 0 {
		if leaves > lane.heldUntil {
			lane.heldUntil = leaves + p.between(link.HoldMin, link.HoldMax)
		}
		leaves = lane.heldUntil
	}
	return leaves + max(delay+p.between(-link.Jitter, link.Jitter), 0)
}

func (p *Player) between(low, high time.Duration) time.Duration {
	return low + time.Duration(p.network.Uint64()%uint64(high-low+1))
}
