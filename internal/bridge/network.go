package bridge

import (
	"encoding/hex"
	"errors"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/journey"
)

// network has the front end make a journey's connections. Its requests go out as sections
// of the next report, and the answers come back by the methods below, which ignore a line
// or a download that is no longer wanted.
type network struct {
	news *numbers
	// send gives the front end a datagram for a line.
	send func(line int, datagram []byte)

	lines     map[int]*journey.Line
	downloads map[int]*download
	fetches   int
}

// download collects an asset's data as the front end receives it.
type download struct {
	*handshake.Download
	line *journey.Line
	data []byte
}

func (n *network) Dial(l *journey.Line) {
	n.lines[l.Serial] = l
	defer n.news.end(n.news.section(tagDial))
	n.news.add(float64(l.Serial), millis(l.AskWithin), millis(l.OpenWithin))
	n.news.flag(l.NeedsToken)
	n.news.text(l.URL)
	n.news.text(l.World)
	n.news.text(l.Transport)
}

func (n *network) Hangup(l *journey.Line) {
	delete(n.lines, l.Serial)
	for id, d := range n.downloads {
		if d.line == l {
			delete(n.downloads, id)
		}
	}
	defer n.news.end(n.news.section(tagHangup))
	n.news.add(float64(l.Serial))
}

func (n *network) Fetch(l *journey.Line, d *handshake.Download) {
	n.fetches++
	n.downloads[n.fetches] = &download{d, l, make([]byte, 0, d.Size)}
	defer n.news.end(n.news.section(tagFetch))
	n.news.add(float64(n.fetches), float64(l.Serial))
	n.news.text(hex.EncodeToString(d.Hash[:]))
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// Join has the next Update start to connect, and go back to a bookmark if that can be read.
func (b *Bridge) Join(config journey.Config, bookmark []byte, send func(line int, datagram []byte)) {
	b.network = network{news: &b.news, send: send, lines: map[int]*journey.Line{}, downloads: map[int]*download{}}
	b.journey = journey.New(b.client, config, &b.network)
	_ = b.journey.Restore(bookmark) // without one the client logs in as usual
}

// Journey returns what keeps the client connected, or nil before Join.
func (b *Bridge) Journey() *journey.Journey { return b.journey }

// Opened says that a line is open. Token replaces the client's unless it is empty, and
// http says whether the server offers its assets.
func (b *Bridge) Opened(line int, token string, http bool) error {
	if token != "" {
		if err := b.client.SetToken(token); err != nil {
			return err
		}
	}
	if l := b.network.lines[line]; l != nil {
		l.Open(func(datagram []byte) { b.network.send(line, datagram) }, http)
	}
	return nil
}

// Receive takes a datagram that arrived on a line at a time.
func (b *Bridge) Receive(line int, at time.Duration, datagram []byte) {
	if l := b.network.lines[line]; l != nil {
		l.Receive(at, datagram)
	}
}

// Failed says that a line could not be opened, or has broken.
func (b *Bridge) Failed(line int, kind journey.Failure, cause string) {
	if l := b.network.lines[line]; l != nil {
		l.Fail(kind, errors.New(cause))
	}
}

// ErrUnwanted tells the front end to stop a download.
var ErrUnwanted = errors.New("the download is no longer wanted")

// Fetched takes the next piece of a download.
func (b *Bridge) Fetched(id int, piece []byte) error {
	d := b.network.downloads[id]
	if d == nil || len(d.data)+len(piece) > d.Size || !d.Advance(len(d.data)+len(piece)) {
		return ErrUnwanted
	}
	d.data = append(d.data, piece...)
	return nil
}

// FetchEnded says that a download has no more pieces, whether or not it is whole.
func (b *Bridge) FetchEnded(id int) {
	if d := b.network.downloads[id]; d != nil {
		delete(b.network.downloads, id)
		d.Finish(d.data)
	}
}

// Whereabouts is what the front end is told of the connection whenever it changes.
type Whereabouts struct {
	// Line is the serial of the connection in use, or zero.
	Line int
	// Fallback says why the first transport is not in use.
	World, Fallback string
	// Trouble says why the connection dropped, until the client plays again.
	Trouble *client.Disconnect
}

func (b *Bridge) journeyWhereabouts() Whereabouts {
	now := Whereabouts{World: b.client.WorldName(), Fallback: b.journey.Fallback(), Trouble: b.journey.Resuming()}
	if l := b.journey.Line(); l != nil {
		now.Line = l.Serial
	}
	return now
}

func (b *Bridge) reportWhereabouts(now Whereabouts) {
	if now == b.whereabouts {
		return
	}
	b.whereabouts = now
	r := &b.report
	defer r.end(r.section(tagWhereabouts))
	r.add(float64(now.Line))
	r.text(now.World)
	r.text(now.Fallback)
	r.flag(now.Trouble != nil)
	if now.Trouble != nil {
		r.text(string(now.Trouble.Reason))
		r.text(now.Trouble.Message)
	}
}

func (b *Bridge) noteTravel(t client.Travel) {
	n := &b.news
	defer n.end(n.section(tagTravel))
	n.text(string(t.Stage))
	n.text(t.World)
	n.text(t.Reason)
}
