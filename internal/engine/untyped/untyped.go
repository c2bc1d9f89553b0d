// Package untyped is a client's API for callers that do not know a game's types, such
// as a page or another language. The generic functions of package client are typed
// wrappers of it.
package untyped

import (
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Client is the part of a client's API that takes or gives a game's own structs.
type Client interface {
	// SetInput sets the input of an entity, or with a zero id of all that have this type of input.
	SetInput(id sim.EntityID, t *sim.Type, v sim.Value) error
	// Send sends the server a message.
	Send(m *sim.Message, v sim.Value) error
	// OnNotice and OnMessage add listeners, which are called during Update.
	OnNotice(listen func(*Notice))
	OnMessage(receive func(*sim.Message, sim.Value))
	// KindAt returns the kind of an entity of the last view, by its position there.
	KindAt(i int) *sim.Kind
	// OnKillCam and KindInKillCamAt are OnNotice and KindAt for a kill cam.
	OnKillCam(listen func(*Notice))
	KindInKillCamAt(i int) *sim.Kind
}

// Access is embedded in a client under an unexported name, where it adds nothing to the
// public API.
type Access struct{ client Client }

// Grant returns the access to c.
func Grant(c Client) Access { return Access{c} }

func (a Access) untyped() Client { return a.client }

// Of returns the untyped API of a client.
func Of(c interface{ untyped() Client }) Client { return c.untyped() }

// Notice is a client.Event of any type.
type Notice struct {
	Event  *sim.Event
	Value  sim.Value
	Entity sim.EntityID
	Tick   sim.Tick
	Serial uint32
	Stage  Stage
	// Place is set if it is Overheard.
	Place dmath.Vec3
}

// Stage says what a notice tells of its event.
type Stage uint8

// The stages.
const (
	Verified Stage = iota
	Predicted
	Confirmed
	Cancelled
	// Overheard is a client.Sound.
	Overheard
)
