package client

import (
	"errors"

	"github.com/foretick/foretick/internal/engine/sim"
)

// ErrNotJoined is returned for a message sent before the client was admitted, or
// after its connection ended.
var ErrNotJoined = errors.New("the client is not in a game")

// Send sends the server a reliable message.
func Send[T any](c *Client, message T) error {
	m, err := sim.MessageOf[T](c.game)
	if err != nil {
		return err
	}
	v := m.Type.New()
	*sim.As[T](v) = message
	return (*untypedClient)(c).Send(m, v)
}

// OnMessage calls receive, during Update, for each message of type T from the server.
func OnMessage[T any](c *Client, receive func(T)) error {
	wanted, err := sim.MessageOf[T](c.game)
	if err != nil {
		return err
	}
	(*untypedClient)(c).OnMessage(func(m *sim.Message, v sim.Value) {
		if m == wanted {
			receive(*sim.As[T](v))
		}
	})
	return nil
}
