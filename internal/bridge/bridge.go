// Package bridge is the flat interface through which another language drives a client of
// any game: values are runs of numbers, and declarations are indexes. That language is
// called the front end here. Package web offers the interface to a page, and package
// foreign to an engine.
package bridge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/untyped"
)

// Version changes with the layouts here, which web/src/report.ts reads. So do
// foreign/c/foretick_report.c and foreign/csharp/Report.cs, under a version of their own.
const Version = 2

// Extras is the game's own Go code.
type Extras struct {
	Configure []func(*client.Config)
	Setup     []func(*client.Client) error
	Funcs     []Func
}

// Option adds to the extras. The zero value adds nothing.
type Option struct{ apply func(*Extras) }

// NewOption returns the option that runs f.
func NewOption(f func(*Extras)) Option { return Option{f} }

// Apply runs the option.
func (o Option) Apply(extras *Extras) {
	if o.apply != nil {
		o.apply(extras)
	}
}

// Bridge is one client as its front end sees it. Start comes first, and then Join.
type Bridge struct {
	game     *foretick.Game
	extras   Extras
	spectate bool

	rules   *sim.Definition
	client  *client.Client
	untyped untyped.Client
	inputs  []input

	journey     *journey.Journey
	network     network
	whereabouts Whereabouts

	// explain is the game's own listener, if it has one.
	explain func(client.Explanation)
	// news holds the sections that the next report will carry.
	news, report numbers
	roster       []foretick.Player
	// result keeps what a Func returned alive while the front end copies it.
	result []byte
}

// input is the last that the front end set, for one entity or with a zero id for all.
type input struct {
	kind  *sim.Kind
	id    foretick.EntityID
	value sim.Value
}

// New returns a bridge that has not started.
func New(game *foretick.Game, extras Extras) *Bridge {
	return &Bridge{game: game, extras: extras}
}

// Start makes the client, and returns the names that reports refer to by index.
func (b *Bridge) Start(name, payload, guest string) ([]float64, error) {
	rules, err := b.game.Check()
	if err != nil {
		return nil, err
	}
	b.rules = (*sim.Rules)(rules).Definition()

	config := client.Config{Name: name, Payload: payload, Guest: guest, Spectate: b.spectate}
	for _, configure := range b.extras.Configure {
		configure(&config)
	}
	b.hook(&config)
	if b.client, err = client.New(b.game, config); err != nil {
		return nil, err
	}
	b.explain = config.Explain
	b.untyped = untyped.Of(b.client)
	b.untyped.OnNotice(b.noteEvent)
	b.untyped.OnKillCam(b.noteKillCamEvent)
	b.untyped.OnMessage(b.noteMessage)
	for _, setup := range b.extras.Setup {
		if err := setup(b.client); err != nil {
			return nil, err
		}
	}
	return b.names(), nil
}

// Rules returns the game's, or nil before Start.
func (b *Bridge) Rules() *sim.Definition { return b.rules }

// Client returns the client, or nil before Start.
func (b *Bridge) Client() *client.Client { return b.client }

// SetExplaining says whether reports explain corrections.
func (b *Bridge) SetExplaining(on bool) {
	if on {
		b.client.SetExplain(b.noteExplanation)
	} else {
		b.client.SetExplain(b.explain)
	}
}

// SetInput sets a kind's input, for one entity or with a zero id for all.
func (b *Bridge) SetInput(kind int, id foretick.EntityID, flat []float64) error {
	if kind < 0 || kind >= len(b.rules.Kinds) {
		return fmt.Errorf("the game has no kind %d", kind)
	}
	in := b.inputFor(b.rules.Kinds[kind], id)
	if err := unflatten(in.kind.Input, in.value, flat); err != nil {
		return err
	}
	return b.untyped.SetInput(id, in.kind.Input, in.value)
}

func (b *Bridge) inputFor(kind *sim.Kind, id foretick.EntityID) input {
	for _, in := range b.inputs {
		if in.id == id && in.kind.Input.Same(kind.Input) {
			return in
		}
	}
	b.forgetInputs()
	in := input{kind, id, kind.Input.New()}
	b.inputs = append(b.inputs, in)
	return in
}

// forgetInputs drops those of entities that are gone.
func (b *Bridge) forgetInputs() {
	if w := b.client.World(); w != nil {
		b.inputs = slices.DeleteFunc(b.inputs, func(in input) bool { return in.id != 0 && !w.Exists(in.id) })
	}
}

// SetHidden says whether the player is looking away. The inputs then rest, and the client
// does not give up connecting.
func (b *Bridge) SetHidden(hidden bool) {
	b.journey.SetPatient(hidden)
	if hidden {
		b.Rest()
	}
}

// Rest makes each input neutral, as the server does for a silent client.
func (b *Bridge) Rest() {
	for _, in := range b.inputs {
		in.value.Strip()
		if in.kind.Neutral != nil {
			in.kind.Neutral(in.value)
		} else {
			in.value.Zero()
		}
		_ = b.untyped.SetInput(in.id, in.kind.Input, in.value) // one that is refused has nothing to stop
	}
}

// Send sends the server a message.
func (b *Bridge) Send(message int, flat []float64) error {
	if message < 0 || message >= len(b.rules.Messages) {
		return fmt.Errorf("the game has no message %d", message)
	}
	m := b.rules.Messages[message]
	value := m.Type.New()
	if err := unflatten(m.Type, value, flat); err != nil {
		return err
	}
	return b.untyped.Send(m, value)
}

func unflatten(t *sim.Type, dst sim.Value, flat []float64) error {
	rest, err := dst.Unflatten(flat)
	if err == nil && len(rest) > 0 {
		err = errors.New("too many numbers")
	}
	if err != nil {
		return fmt.Errorf("the value is not a %s (%w): check its layout, or run go generate", t.Name, err)
	}
	return nil
}
