// Package tap lets Foretick's own tools, such as the lab and the browser bridge,
// reach inside a server or client without knowing a game's types.
package tap

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Handle leads to the inside of the server or client that embeds it. It has no
// exported method, so under an unexported name it adds nothing to the public API.
type Handle[T Server | Client] struct{ inside *T }

// NewHandle returns a handle that leads to inside.
func NewHandle[T Server | Client](inside *T) Handle[T] { return Handle[T]{inside} }

func (h Handle[T]) open() *T { return h.inside }

// Of returns the inside of a server or client.
func Of[T Server | Client](outside interface{ open() *T }) *T { return outside.open() }

// Server is the inside of a server. A tool sets the hooks that it needs.
type Server struct {
	// Simulating is called when a tick has let in players and messages, before
	// Game.Update.
	Simulating func()
	// Saved is called when a tick's states have been saved, before any is sent.
	Saved func()
}

// Client is the inside of a client.
type Client struct {
	// SetInput is client.SetInput for a value of a kind's input type. With a zero
	// id it is for every entity of that type.
	SetInput func(id sim.EntityID, t *sim.Type, v sim.Value)
	// Send is client.Send for a value of a message's type.
	Send func(m *sim.Message, v sim.Value) error

	// Skim has the client acknowledge frames having read only the first slot, which is
	// its own entity's. It makes a cheap bot for load tests.
	Skim bool

	// Read is called with each state that the client reads, and what it was coded against.
	Read func(k *sim.Kind, s *sim.Snapshot, base protocol.Baselines, form wire.Audience)
	// Decoded is called with each state that the client stores.
	Decoded func(e *sim.Entity, s *sim.Snapshot, owner bool)
	// Predicting is called before each tick is first predicted. Each call of
	// rehearse runs that tick and undoes it.
	Predicting func(rehearse func())
	// Noticed is called with each notice of an event, and Received with each message.
	Noticed  func(n *Notice)
	Received func(m *sim.Message, v sim.Value)
}

// Notice is a client.Event of any type.
type Notice struct {
	Event  *sim.Event
	Value  sim.Value
	Entity sim.EntityID
	Tick   sim.Tick
	Serial uint32
	Stage  Stage
}

// Stage says what a notice tells of its event.
type Stage uint8

// The stages.
const (
	Verified Stage = iota
	Predicted
	Confirmed
	Cancelled
)
