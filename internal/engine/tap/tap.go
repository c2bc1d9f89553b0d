// Package tap lets Foretick's test tools, such as the lab, watch the inside of a server
// or client. Nothing that a player runs uses it.
package tap

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Handle leads to the inside of the server or client that embeds it. It has no
// exported method, so under an unexported name it adds nothing to the public API.
type Handle[T Server | Client] struct{ inside *T }

// NewHandle returns a handle that leads to inside.
func NewHandle[T Server | Client](inside *T) Handle[T] { return Handle[T]{inside} }

func (h Handle[T]) open() *T { return h.inside } //nolint:unused // Of calls it, through a generic interface

// Of returns the inside of a server or client.
func Of[T Server | Client](outside interface{ open() *T }) *T { return outside.open() }

// Server is the inside of a server. A tool sets the hooks that it needs.
type Server struct {
	// Simulating is called when a tick has let in players and messages, before
	// Game.Update.
	Simulating func()
	// Saved is called when a tick's states have been saved, before any is sent.
	Saved func()
	// Published is called with each tick's scene, once that is complete.
	Published func(*scene.Scene)
	// Sent is called when the scene has been sent.
	Sent func()

	// Coded points at the number of states that have been coded for frames.
	Coded *uint64
}

// Client is the inside of a client.
type Client struct {
	// Read is called with each state that the client reads, and what it was coded against.
	Read func(k *sim.Kind, s *sim.Snapshot, base protocol.Baselines, form wire.Audience)
	// Decoded is called with each state that the client stores.
	Decoded func(e *sim.Entity, s *sim.Snapshot, owner bool)
	// Predicting is called before each tick is first predicted. Each call of
	// rehearse runs that tick and undoes it.
	Predicting func(rehearse func())
}
