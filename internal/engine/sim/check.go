package sim

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/foretick/foretick/wire"
)

// The tick rates that a world supports.
const (
	MinRate     Rate = 10
	MaxRate     Rate = 128
	DefaultRate Rate = 30
)

// CheckRate reports a rate that a world does not support.
func CheckRate(r Rate) error {
	if r < MinRate || r > MaxRate {
		return fmt.Errorf("tick rate %d is outside %d to %d", r, MinRate, MaxRate)
	}
	return nil
}

// Compile numbers the declarations, orders the controllers, loads the assets
// that have data and computes the hashes. It reports every mistake at once.
func (d *Definition) Compile() error {
	faults := []error{CheckRate(d.Rate)}
	if d.Name == "" {
		faults = append(faults, errors.New("the game has no name: set Game.Name"))
	}
	if len(d.Kinds) == 0 {
		faults = append(faults, errors.New("the game has no kinds: add a foretick.Kind to Game.Declares"))
	}
	if (d.Save == nil) != (d.Restore == nil) {
		faults = append(faults, errors.New("the game has only one of Save and Restore: give it both"))
	}
	taken := names{}
	var kinds []string
	for i, k := range d.Kinds {
		k.Index, kinds = i, append(kinds, k.Name)
		faults = append(faults, taken.claim("kind", k.Name), k.compile(), k.checkSole(d.Kinds))
		if k.looksFrozen() {
			d.Warnings = append(d.Warnings, fmt.Sprintf(
				"kind %q moves but shows observers no position, so it would look frozen: remove the owner or server tag from its position", k.Name))
		}
	}
	for _, lint := range d.Lints {
		d.Warnings = append(d.Warnings, lint(kinds)...)
	}
	for i, e := range d.Events {
		e.Index = i
		faults = append(faults, taken.claim("event", e.Name), taken.claim("event type", e.Type.Name), e.Type.Check())
		faults = append(faults, checkWhole(e.Type, "set Event.TeamOnly"))
	}
	for i, m := range d.Messages {
		m.Index = i
		faults = append(faults, taken.claim("message", m.Name), taken.claim("message type", m.Type.Name), m.Type.Check())
		faults = append(faults, checkWhole(m.Type, "use SendTeam"))
	}
	for _, a := range d.Assets {
		faults = append(faults, taken.claim("asset", a.Name))
	}
	codes, err := d.compileCodes()
	faults = append(faults, err)
	d.Hash, d.AnyRests = d.hash()+codes, slices.ContainsFunc(d.Kinds, (*Kind).Rests)
	return errors.Join(append(faults, d.loadAssets())...)
}

type names map[[2]string]bool

func (n names) claim(what, name string) error {
	key := [2]string{what, name}
	switch {
	case name == "":
		return fmt.Errorf("a declared %s has no name: set its Name", what)
	case n[key]:
		return fmt.Errorf("%s %q is declared twice: rename or remove one", what, name)
	}
	n[key] = true
	return nil
}

func (k *Kind) compile() error {
	faults := []error{k.State.Check(), k.Input.Check(), k.checkFields(), k.Allows(k.Policy)}
	fail := func(format string, args ...any) {
		faults = append(faults, fmt.Errorf("kind %q: %s", k.Name, fmt.Sprintf(format, args...)))
	}
	slices.SortStableFunc(k.Controllers, func(a, b Controller) int { return cmp.Compare(a.Order, b.Order) })
	for i, c := range k.Controllers {
		if i > 0 && c.Order == k.Controllers[i-1].Order {
			fail("controllers %q and %q both have order %d: change one", k.Controllers[i-1].Name, c.Name, c.Order)
		}
		if (c.Save == nil) != (c.Restore == nil) {
			fail("controller %q has only one of Save and Restore: give it both", c.Name)
		}
	}
	if k.Pose == nil && (k.Range != 0 || k.Hitboxes != nil) {
		fail("Range and Hitboxes need to know where it is: set Pose")
	}
	if !(k.Range >= 0 && k.Hysteresis >= 0 && k.SnapDistance >= 0 && k.Smoothing >= 0) {
		fail("Range, Hysteresis, SnapDistance and Smoothing must not be negative")
	}
	if !k.Forward && (k.Interval != 0 || k.PredictRange != 0) {
		fail("Interval and PredictRange are for what others predict: set Forward")
	}
	if k.Interval < 0 || k.Interval > maxInterval {
		fail("Interval is %v, but must be from 0 to %v", k.Interval, maxInterval)
	}
	if k.PredictRange != 0 && (k.Pose == nil || !(k.PredictRange > 0)) {
		fail("PredictRange must be positive, and needs Pose")
	}
	return errors.Join(faults...)
}

// maxInterval keeps an entity's two baselines within a client's history.
const maxInterval = 250 * time.Millisecond

// looksFrozen reports a kind that is stepped and has vectors, none of which
// reaches observers.
func (k *Kind) looksFrozen() bool {
	if k.Forward || len(k.Controllers) == 0 {
		return false
	}
	hidden, shown := countVectors(k.State.Schema)
	return hidden > 0 && shown == 0
}

func (d *Definition) hash() uint64 {
	h := fnv.New64a()
	fmt.Fprintf(h, "game %q\n", d.Name)
	for _, k := range d.Kinds {
		fmt.Fprintf(h, "kind %q %x %x %d %t\n", k.Name, k.State.Schema.Hash(), k.Input.Schema.Hash(), k.Priority, k.Forward)
		for _, c := range k.Controllers {
			fmt.Fprintf(h, "controller %q %d\n", c.Name, c.Order)
		}
	}
	for _, e := range d.Events {
		fmt.Fprintf(h, "event %q %x\n", e.Name, e.Type.Schema.Hash())
	}
	for _, m := range d.Messages {
		fmt.Fprintf(h, "message %q %x\n", m.Name, m.Type.Schema.Hash())
	}
	for _, a := range d.SentAssets() {
		fmt.Fprintf(h, "asset %q\n", a.Name)
	}
	return h.Sum64()
}

// countVectors counts the blended vectors of a struct that observers are not
// sent, and those that they are.
func countVectors(s *wire.Schema) (hidden, shown int) {
	if s.Kind == wire.KindVector && s.Blend {
		shown = 1
	}
	for i := 0; i < len(s.Fields) && s.Kind == wire.KindStruct; i++ {
		h, v := countVectors(&s.Fields[i])
		hidden, shown = hidden+h, shown+v
	}
	if !s.Scope.Covers(wire.Observers) {
		return hidden + shown, 0
	}
	return hidden, shown
}
