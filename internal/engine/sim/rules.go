package sim

import (
	"fmt"
	"reflect"
	"time"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/row"
)

// Definition is a game with its types erased. It does not change once checked.
type Definition struct {
	Name     string
	Rate     Rate
	Kinds    []*Kind
	Events   []*Event
	Messages []*Message
	Assets   []*Asset

	// PrivateRoster keeps each client from learning of the other players.
	PrivateRoster bool
	Interest      Interest
	Spectators    *Spectators
	KillCams      *KillCams

	Start, Update, Physics func(*World)
	Join, Leave            func(*World, Player)
	Scenery                func(*World) *collide.Mesh
	CanSee                 func(w *World, viewer PlayerID, entity EntityID) bool
	Save                   func(w *World, dst []byte) []byte
	Restore                func(w *World, saved []byte)
	// Permits is CanSee as the rules ask it. A playback, which shows everything, keeps it.
	Permits func(w *World, viewer PlayerID, entity EntityID) bool
	// Lints look for what is allowed but probably not meant.
	Lints []func(kinds []string) (warnings []string)

	// Codes is what was learnt of the game, from which EventCodes and each kind's Layout are made.
	Codes      string
	EventCodes EventCodes

	// Hash covers everything on which server and client must agree.
	Hash     uint64
	Warnings []string
	// AnyRests means that some kind [Kind.Rests].
	AnyRests bool
}

// Rules wraps a Definition so that the root package can hand it out opaquely.
type Rules struct{ definition *Definition }

// Wrap hides d.
func Wrap(d *Definition) *Rules { return &Rules{d} }

// Definition returns what r hides.
func (r *Rules) Definition() *Definition { return r.definition }

// Hook is one of a kind's functions, bound to the entity's types.
type Hook func(*World, *Entity)

// Kind is a sort of entity. Functions that the game left out are nil.
type Kind struct {
	Index        int
	Name         string
	State, Input *Type
	Controllers  []Controller // by ascending order
	Priority     int
	Policy       Policy
	Forward      bool
	Persistent   bool
	Ranked       bool
	Culled       bool
	// Sole is the id of the kind's one entity, if it is a world state. Omitted means that
	// the server does not make it.
	Sole    EntityID
	Omitted bool

	Interval     time.Duration
	PredictRange float64

	Range, Hysteresis float64
	SnapDistance      float64
	Smoothing         time.Duration

	Pose     func(state Value, at Time) Pose
	Hitboxes func(dst []collide.Shape, state Value) []collide.Shape
	Tie      func(state Value) Tie
	Label    func(w *World, path string) string

	HitboxNames   []string
	BlendHitboxes bool

	Sanitize, Repeat, Neutral func(input Value)
	Extrapolate               func(input Value, age Ticks)
	Mismatch                  func(predicted, verified Value) bool

	OnStart, OnRemove Hook
	OnReuse           func(w *World, e *Entity, previous Value)
	OnOwner           func(w *World, e *Entity, previous PlayerID)
	OnTeam            func(w *World, e *Entity, previous Team)

	// Layout is that of the observers' form, or nil if it can have none.
	Layout *row.Layout
	// Flatten is Value.Flatten for a bare pointer to the state.
	Flatten func(dst []float64, state any) []float64
}

// Controller is one stage of a kind's pipeline.
type Controller struct {
	Name                     string
	Order                    int
	Gather, Step, Late, Post Hook
	Save                     func(w *World, e *Entity, dst []byte) []byte
	Restore                  func(w *World, e *Entity, saved []byte)
}

// HasObservers reports whether any client is sent the kind in the observers' form.
func (k *Kind) HasObservers() bool { return !k.Forward || k.PredictRange > 0 }

// Rests reports whether the kind's owner's form is left out of frames while it does not change.
// One with an input has that to forward on every tick.
func (k *Kind) Rests() bool { return k.Forward && k.Input.Empty }

// Allows reports why entities of this kind cannot have a policy, if so.
func (k *Kind) Allows(p Policy) error {
	switch {
	case p > Interpolated:
		return fmt.Errorf("kind %q: %d is not a policy", k.Name, p)
	case p != IfDriven && p != Interpolated && !k.Forward:
		return fmt.Errorf("kind %q: policy %v has other clients simulate it, which needs its whole state: set Forward on the kind, or use IfDriven", k.Name, p)
	}
	return nil
}

// Event is a sort of thing that rules announce.
type Event struct {
	Index      int
	Name       string
	Type       *Type
	Private    bool
	TeamOnly   bool
	ServerOnly bool
	Predicted  bool
	Same       func(a, b Value) bool

	Earshot, Blur float64
	Muffle        func(Value)
}

// Message is a sort of reliable message.
type Message struct {
	Index   int
	Name    string
	Type    *Type
	Receive func(w *World, from PlayerID, message Value)
	// Result means that it comes from the server's own code, and never crosses the network.
	Result bool
}

// FromClient reports why a client may not send the message, if so.
func (m *Message) FromClient() error {
	switch {
	case m.Result:
		return fmt.Errorf("%q is a result, so only the server's own code may deliver it", m.Name)
	case m.Receive == nil:
		return fmt.Errorf("message %q has no Receive, so only the server may send it", m.Name)
	}
	return nil
}

// EventOf finds the event whose struct is T.
func EventOf[T any](d *Definition) (*Event, error) {
	for _, e := range d.Events {
		if Is[*T](e.Type) {
			return e, nil
		}
	}
	return nil, fmt.Errorf("%[1]T is not an event of this game: add foretick.Event[%[1]T] to Game.Declares", *new(T))
}

// MessageOf finds the message whose struct is T.
func MessageOf[T any](d *Definition) (*Message, error) {
	for _, m := range d.Messages {
		if Is[*T](m.Type) && !m.Result {
			return m, nil
		}
	}
	return nil, fmt.Errorf("%[1]T is not a message of this game: add foretick.Message[%[1]T] to Game.Declares", *new(T))
}

// ResultOf finds the result whose struct is T.
func ResultOf[T any](d *Definition) (*Message, error) {
	for _, m := range d.Messages {
		if Is[*T](m.Type) && m.Result {
			return m, nil
		}
	}
	return nil, fmt.Errorf("%[1]T is not a result of this game: add foretick.Result[%[1]T] to Game.Declares", *new(T))
}

// KindOf finds the kind with this name whose state is S. With no name it finds
// the first.
func KindOf[S any](d *Definition, name string) (*Kind, error) {
	for _, k := range d.Kinds {
		switch {
		case !Is[*S](k.State):
		case k.Sole != 0:
			return nil, fmt.Errorf("%T is a world state, of which there is only one: use StateOf", *new(S))
		case name == "" || name == k.Name:
			return k, nil
		}
	}
	if name != "" {
		return nil, fmt.Errorf("no kind named %q has the state %T: check the name against Game.Declares", name, *new(S))
	}
	return nil, fmt.Errorf("no kind has the state %T: add one to Game.Declares", *new(S))
}

// CheckState reports a P that the state of no kind can be. An interface passes,
// since a library may ask for one that a game does not use.
func CheckState[P any](d *Definition) error {
	for _, k := range d.Kinds {
		if Is[P](k.State) {
			return nil
		}
	}
	if t := reflect.TypeFor[P](); t.Kind() != reflect.Interface {
		return fmt.Errorf("no kind has a state of type %v: ask for a pointer to a declared state, as in Get[*Puck]", t)
	}
	return nil
}
