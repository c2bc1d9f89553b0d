package session

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/wire"
)

// welcome queues the answer to a Hello that has been admitted.
func (c *Conn) welcome(hello *protocol.Hello) {
	t, setup := c.table, c.table.world.Setup()
	welcome := protocol.Welcome{
		Player: c.session.ID, Resume: c.session.key, Rate: setup.Rate,
		Start: setup.Start, Now: t.world.Tick(), AssetHash: t.game.AssetHash,
	}
	for _, a := range t.game.Assets {
		if hello.Assets != t.game.AssetHash {
			welcome.Assets = append(welcome.Assets, a.Data)
		}
	}
	var w wire.Writer // not the table's own, which would keep the size of the assets
	welcome.Write(&w)
	c.welcomeEnd = c.client.Link.Write(w.Bytes())
}
