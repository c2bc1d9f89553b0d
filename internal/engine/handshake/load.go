package handshake

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// reportEvery is how often the server is told that a download is getting on.
const reportEvery = time.Second

// loading is a connection's work between the Welcome and being ready.
type loading struct {
	// assets and downloads are by their place in the Welcome. An asset is nil until it has
	// loaded, and a download is nil for one that the client had.
	assets    []*sim.Asset
	downloads []*Download
	// fresh holds the downloads that the driver has not been given.
	fresh []*Download
	// reported is how many bytes the server was last told of, at reportedAt.
	reported   int
	reportedAt time.Duration
	// game is set once all have loaded.
	game *sim.Definition
}

// Load handles the Welcome and the assets. It returns the game with the server's assets
// once the client has them all, and until then nil.
func (c *Conn) Load(now time.Duration) *sim.Definition {
	l := &c.loading
	for c.Ended == nil && l.game == nil {
		message, err := c.Link.NextMessage()
		if message != nil {
			c.reader.Reset(message)
			err = c.handle(&c.reader, now)
		}
		if err != nil {
			c.End(protocol.ReasonProtocol, "the server sent a bad message: "+err.Error())
		} else if c.Welcome != nil {
			c.checkDownloads(now)
		}
		if message == nil {
			break
		}
	}
	if c.Ended != nil {
		return nil
	}
	return l.game
}

func (c *Conn) handle(r *wire.Reader, now time.Duration) error {
	switch subject := protocol.Subject(r.Uint()); {
	case subject == protocol.SubjectWelcome && c.Welcome == nil:
		return c.readWelcome(r, now)
	case subject == protocol.SubjectChunk && c.Welcome != nil:
		var chunk protocol.Chunk
		if err := chunk.Read(r, len(c.loading.downloads)); err != nil {
			return err
		}
		return c.loading.downloads[chunk.Index].add(chunk.Data)
	}
	return errors.New("it is out of turn")
}

func (c *Conn) readWelcome(r *wire.Reader, now time.Duration) error {
	declared, welcome := c.config.Game.SentAssets(), new(protocol.Welcome)
	if err := welcome.Read(r, len(declared)); err != nil {
		return err
	}
	c.Welcome, c.period = welcome, welcome.Rate.Period()
	c.Link.SetPeriod(c.period * time.Duration(welcome.Schedule.Interval())) // how long an acknowledgement may wait
	l := &c.loading
	l.assets, l.downloads = make([]*sim.Asset, len(declared)), make([]*Download, len(declared))
	for i, info := range welcome.Assets {
		l.assets[i] = c.config.Shelf.find(declared[i], info)
		if l.assets[i] != nil {
			continue
		}
		l.downloads[i] = &Download{AssetInfo: info, declared: declared[i], movedAt: now}
		if c.config.HTTP {
			l.fresh = append(l.fresh, l.downloads[i])
		} else {
			l.downloads[i].Fail()
		}
	}
	return nil
}

// checkDownloads takes the assets that have loaded, and asks the server for those that
// have not come over HTTP.
func (c *Conn) checkDownloads(now time.Duration) {
	l := &c.loading
	for i, d := range l.downloads {
		if l.assets[i] != nil {
			continue
		}
		asset, err := d.result()
		switch {
		case err != nil:
			c.End(protocol.ReasonProtocol, "the server's assets do not load: "+err.Error())
		case asset != nil:
			l.assets[i] = asset
		case d.fallBack(now, c.config.Timeout):
			(&protocol.Fetch{Index: i, Packed: canUnpack}).Write(&c.message)
			c.Link.Write(c.message.Bytes())
		}
	}
	if !slices.Contains(l.assets, nil) {
		l.game = c.config.Game.WithLoaded(l.assets)
		c.config.Shelf.keep(l.assets)
	} else if loaded, _ := c.Progress(); loaded != l.reported && now-l.reportedAt >= reportEvery {
		l.reported, l.reportedAt = loaded, now
		protocol.StartMessage(&c.message, protocol.SubjectProgress)
		c.Link.Write(c.message.Bytes())
	}
}

// Downloads returns the assets that the driver should now start to fetch over HTTP.
func (c *Conn) Downloads() []*Download {
	fresh := c.loading.fresh
	c.loading.fresh = nil
	return fresh
}

// Progress returns how many bytes the client has of the assets that it lacked.
func (c *Conn) Progress() (loaded, total int) {
	for _, d := range c.loading.downloads {
		if d != nil {
			loaded, total = loaded+d.progress(), total+d.Size
		}
	}
	return loaded, total
}

// The most that a [Shelf] keeps, beyond the assets of the newest world.
const (
	shelfAssets = 16
	shelfBytes  = 64 << 20
)

// Shelf holds the assets of the last worlds that a client was in, so that going back to
// one loads nothing.
type Shelf struct {
	assets []*sim.Asset // newest first
}

func (s *Shelf) find(declared *sim.Asset, wanted protocol.AssetInfo) *sim.Asset {
	if declared.Holds(wanted.Size, wanted.Sum) {
		return declared
	}
	for _, a := range s.assets {
		if a.Name == declared.Name && a.Holds(wanted.Size, wanted.Sum) {
			return a
		}
	}
	return nil
}

func (s *Shelf) keep(newest []*sim.Asset) {
	kept, size := slices.Clone(newest), 0
	for _, a := range s.assets {
		if !slices.Contains(newest, a) && len(kept)-len(newest) < shelfAssets && size+len(a.Data) <= shelfBytes {
			kept, size = append(kept, a), size+len(a.Data)
		}
	}
	s.assets = kept
}
