package client

import (
	"encoding/binary"

	"github.com/foretick/foretick/internal/engine/protocol"
)

// readLastMessages hands the listeners the game's messages that came just before the
// server's goodbye, since Receive runs no listener.
func (c *Client) readLastMessages() {
	for c.dismissed && c.world != nil {
		message, _ := c.link.NextMessage() // the connection has ended, whatever is wrong with it
		if message == nil {
			break
		}
		c.reader.Reset(message)
		if protocol.Subject(c.reader.Uint()) == protocol.SubjectGame {
			c.reader.Reset(message)
			c.dismissed = c.handle(&c.reader) == nil && c.dismissed
		}
	}
	c.dismissed = false
}

// inventKey makes up a resume key. Until the server has given the real one, it lets a
// Hello on another transport carry on the join that the first began.
func (c *Client) inventKey() (key protocol.ResumeKey) {
	binary.LittleEndian.PutUint64(key[:], c.random.Uint64())
	binary.LittleEndian.PutUint64(key[8:], c.random.Uint64())
	return key
}
