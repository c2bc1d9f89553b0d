package foretick

import (
	"cmp"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Event declares something that rules announce with [Emit], such as a goal.
//
// However often a tick is replayed, an event reaches each listener once. The
// server hears of it when it happens. The entity's owner hears when it is first
// predicted, and later that it was confirmed or cancelled. Other players who see
// the entity hear when it is verified if they predict the entity, and otherwise
// when their view reaches its tick.
type Event[T wire.Coded[T]] struct {
	Name string
	// Private events reach only the entity's owner.
	Private bool
	// TeamOnly events reach only the entity's owner, and those in its team who see it.
	TeamOnly bool
	// ServerOnly events reach no client. They are how rules ask the server's own code
	// for something, such as a [Result].
	ServerOnly bool
	// Predicted events are heard by every client that predicts the entity as its owner
	// hears them: at once, and later confirmed or cancelled. That suits the sound of a hit.
	Predicted bool
	// Earshot, if set, lets players within that distance hear the event though they are not
	// sent its entity, whatever hides it. They get a client.Sound, with the entity's place
	// rounded to cells of the size Blur [4].
	Earshot, Blur float64
	// Muffle clears what they should not learn from the event itself, such as an exact place.
	Muffle func(event *T)
	// Same says whether the server's event confirms a predicted one, raised on the
	// same entity at nearly the same tick. The default is equality.
	Same func(predicted, verified *T) bool
}

func (e Event[T]) declare(d *sim.Definition) {
	event := &sim.Event{
		Name: e.Name, Type: sim.TypeOf[T](), Private: e.Private, TeamOnly: e.TeamOnly, ServerOnly: e.ServerOnly,
		Predicted: e.Predicted && !e.Private && !e.TeamOnly,
	}
	event.Earshot, event.Blur = e.Earshot, cmp.Or(e.Blur, 4)
	if e.Muffle != nil {
		event.Muffle = func(v sim.Value) { e.Muffle(sim.As[T](v)) }
	}
	if e.Same != nil {
		event.Same = func(a, b sim.Value) bool { return e.Same(sim.As[T](a), sim.As[T](b)) }
	}
	d.Events = append(d.Events, event)
}

// Emit raises an event on an entity, or for every player if that is zero.
func Emit[T any](w *World, on EntityID, event T) { sim.Emit(w.engine(), on, event) }

// Message declares a reliable, ordered message, for what is not part of the
// simulation, such as chat. It can travel in either direction.
type Message[T wire.Coded[T]] struct {
	Name string
	// Receive handles the message on the server, at the start of a tick. Without
	// it clients may not send the message. Its content is the sender's claim.
	Receive func(w *World, from PlayerID, message T)
}

func (m Message[T]) declare(d *sim.Definition) {
	message := &sim.Message{Name: m.Name, Type: sim.TypeOf[T]()}
	if m.Receive != nil {
		message.Receive = func(w *sim.World, from PlayerID, v sim.Value) { m.Receive((*World)(w), from, *sim.As[T](v)) }
	}
	d.Messages = append(d.Messages, message)
}

// Send sends a message from the server to a player, or to all if that is zero.
// A player whose connection is down misses it. On a client it does nothing.
//
// Text past its field's cap is cut. A message with bytes or a list past the cap is not
// sent. The server logs either, and the same holds for [Emit].
func Send[T any](w *World, to PlayerID, message T) { sim.Send(w.engine(), to, message) }

// Result declares what comes back from a game's own I/O, such as a database's answer.
// The server's code does the I/O on another goroutine, and calls server.Deliver. A
// result is recorded, so a playback receives it again without the I/O.
type Result[T wire.Coded[T]] struct {
	Name string
	// Receive handles the result on the server, at the start of a tick.
	Receive func(w *World, result T)
}

func (r Result[T]) declare(d *sim.Definition) {
	receive := func(w *sim.World, _ PlayerID, v sim.Value) {
		if r.Receive != nil {
			r.Receive((*World)(w), *sim.As[T](v))
		}
	}
	d.Messages = append(d.Messages, &sim.Message{Name: r.Name, Type: sim.TypeOf[T](), Receive: receive, Result: true})
}
