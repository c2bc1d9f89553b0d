package session

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/internal/engine/assetpack"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

const (
	// leastAhead and mostAhead bound how much of an asset is queued for one client. The
	// rest stays in the pack that all share.
	leastAhead = 32 << 10
	mostAhead  = 1 << 20
	// assetsEachSecond bounds the bytes of assets that a world queues for all its clients,
	// so that a crowd of them cannot take the tick's time.
	assetsEachSecond = 12 << 20
)

// download is how far a client has got with the assets.
type download struct {
	// asked lists the assets that it has asked for, and unsent what is left of them.
	asked  []int
	unsent []protocol.Chunk
	// ahead is how much may be queued. It grows while the client keeps up.
	ahead int
}

// packAssets prepares what clients are sent. It takes a while for a large asset that no
// other world of the process has.
func packAssets(game *sim.Definition) (packs []*assetpack.Pack) {
	for _, a := range game.SentAssets() {
		packs = append(packs, assetpack.Of(a))
	}
	return packs
}

// welcome queues the answer to a Hello that has been admitted.
func (c *Conn) welcome() {
	t, setup := c.table, c.table.world.Setup()
	welcome := protocol.Welcome{Player: c.session.ID, Resume: c.session.key, Rate: setup.Rate, Start: setup.Start, Now: t.world.Tick()}
	welcome.Age, welcome.Schedule, welcome.Place = t.world.Age(welcome.Now), c.client.Schedule, setup.Place
	for _, pack := range t.packs {
		welcome.Assets = append(welcome.Assets, pack.AssetInfo)
	}
	welcome.Write(&t.writer)
	c.client.Link.Write(t.writer.Bytes())
}

// readFetch takes a client's request for an asset that it could not get over HTTP.
func (c *Conn) readFetch(r *wire.Reader) error {
	var fetch protocol.Fetch
	if err := fetch.Read(r, len(c.table.packs)); err != nil {
		return err
	}
	d, pack := &c.download, c.table.packs[fetch.Index]
	if slices.Contains(d.asked, fetch.Index) {
		return errors.New("it asks for an asset a second time")
	}
	data := pack.Data
	if fetch.Packed {
		data = pack.Gzip
	}
	d.asked, d.unsent = append(d.asked, fetch.Index), append(d.unsent, protocol.Chunk{Index: fetch.Index, Data: data})
	return nil
}

// sendAssets tops up the queues of the clients that are downloading. It starts with another
// client on each tick, since there may not be enough for all.
func (t *Table) sendAssets() {
	budget := assetsEachSecond / int(t.world.Setup().Rate)
	for range t.conns {
		if budget <= 0 {
			return
		}
		t.nextDownload = (t.nextDownload + 1) % len(t.conns)
		if c := t.conns[t.nextDownload]; len(c.download.unsent) > 0 && !c.ready && c.farewell == nil {
			budget -= c.sendChunks(budget)
		}
	}
}

// sendChunks queues about a budget of bytes at most, and returns how many.
func (c *Conn) sendChunks(budget int) (sent int) {
	d, stream, w := &c.download, c.client.Link, &c.table.writer
	// A queue that half empties from one top-up to the next is what holds the link back.
	if queued := stream.Queued(); queued < d.ahead/2 {
		d.ahead += leastAhead
	}
	share := assetsEachSecond / len(c.table.conns)
	d.ahead = max(min(d.ahead, share, mostAhead), leastAhead)
	for len(d.unsent) > 0 && sent < budget && stream.Queued() < d.ahead {
		rest := &d.unsent[0]
		chunk := protocol.Chunk{Index: rest.Index, Data: rest.Data[:min(len(rest.Data), protocol.MaxChunk)]}
		chunk.Write(w)
		stream.WriteBulk(w.Bytes())
		sent += len(chunk.Data)
		rest.Data = rest.Data[len(chunk.Data):]
		if len(rest.Data) == 0 {
			d.unsent = d.unsent[1:]
		}
	}
	return sent
}
