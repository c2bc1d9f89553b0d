package replication

import (
	"time"

	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Outlet takes the datagrams for one client. It is called on the server's goroutine.
type Outlet interface {
	// Send seals the datagram in w and sends it.
	Send(w *wire.Writer)
}

// Client is what the server has sent over one connection, and what it knows to have
// arrived. It is sent only the reliable stream until [Client.Play].
type Client struct {
	Link *link.Link[receipt]
	// Explains means that the client has asked for the summaries of what it predicts.
	Explains bool
	// Schedule says on which ticks it is sent a frame.
	Schedule protocol.Schedule

	out    Outlet
	viewer *interest.Viewer
	view   view
	flow   flow
	// unsettled holds the events that the client may not have yet.
	unsettled []streamMark
	// eventBits is the size of the events that have been queued since a frame was last due.
	eventBits int
	// slowest is the first-sent of the datagrams that came since the last frame.
	slowest struct {
		valid bool
		seq   uint16
		at    time.Duration
	}
}

// NewClient starts a connection to a world, which takes messages of up to maxMessage bytes.
func NewClient(out Outlet, world *sim.Setup, maxMessage int) *Client {
	c := &Client{out: out, Link: link.New[receipt](world.Rate.Period(), maxMessage), view: view{history: world.History}}
	c.Link.SetLoading(true)
	return c
}

// Play starts sending frames of what a viewer sees. No other client may still have it.
func (c *Client) Play(viewer *interest.Viewer) {
	viewer.Reset()
	c.viewer = viewer
	c.Link.SetLoading(false)
}

// Stop goes back to sending only the reliable stream.
func (c *Client) Stop() { c.viewer = nil }

// Read takes the link's part of a datagram that arrived at a time, and returns its number.
func (c *Client) Read(r *wire.Reader, at time.Duration) (seq uint16, err error) {
	header, err := c.Link.Read(r, at, c.acknowledge)
	if err != nil {
		return 0, err
	}
	if header.Answered {
		c.flow.answered(at, header.RoundTrip)
	}
	if slowest := &c.slowest; !slowest.valid || int16(header.Seq-slowest.seq) < 0 {
		slowest.valid, slowest.seq, slowest.at = true, header.Seq, at
	}
	return header.Seq, nil
}

func (c *Client) acknowledge(r *receipt) {
	c.flow.window.delivered += r.bytes
	c.view.acknowledge(r)
}

// ForgetTiming drops what has been measured of the client's timing since its last frame.
func (c *Client) ForgetTiming() { c.slowest.valid = false }

// ForgetBaselines has the next frame send every entity whole.
func (c *Client) ForgetBaselines() { c.view.doubted = true }

// Track returns the entity in one of the client's slots, or nil.
func (c *Client) Track(slot int) *scene.Track { return c.view.track(slot) }

// Budget returns the bytes a second that the client's link leaves of the game's budget.
func (c *Client) Budget(most int) int {
	if c.flow.limit == 0 {
		return most
	}
	return min(c.flow.limit, most)
}

// Visible counts the entities in the client's view, other than its own.
func (c *Client) Visible() int {
	if c.viewer == nil {
		return 0
	}
	return c.viewer.Visible()
}

// LeftOut counts the entities that the client's view has no room for.
func (c *Client) LeftOut() int {
	if c.viewer == nil {
		return 0
	}
	return c.viewer.LeftOut()
}
