package kit

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/foretick/foretick"
)

// Listener holds hooks that the server calls as things happen, once each. They may
// change the world. Any may be nil.
type Listener struct {
	// Only, if set, narrows the hooks to what one character does or suffers.
	Only foretick.EntityID

	Damaged, Healed, Revived func(Encounter)
	// Killed runs when the victim is marked dead and out of combat, and before its
	// cast and buffs end. It is the place for rewards.
	Killed func(Encounter)
	// AttributeChanged hears only values that have settled.
	AttributeChanged func(c Character, name string, before, after int)
}

// Encounter is what one party did to another.
type Encounter struct {
	World *foretick.World
	// Source may be zero, or gone. A pet's kill is its master's.
	Source foretick.EntityID
	Target Character
	// Amount is the healing that was asked for, or the damage that got past resistance and
	// shields. Applied is how much of it changed the target's health.
	Amount, Applied float64
	DamageType      string
	Periodic        bool
	// Credited lists, for a kill, all who hurt the victim in this combat and all who
	// healed them in theirs, by ascending id.
	Credited []foretick.EntityID
}

type listeners struct{ all []*Listener }

// Listen adds a listener to a world, until stop is called. A client calls none.
func Listen(w *foretick.World, l Listener) (stop func()) {
	set := foretick.Local[listeners](w)
	set.all = append(set.all, &l)
	return func() {
		var rest []*Listener // a new list, since a hook may stop its own listener
		for _, other := range set.all {
			if other != &l {
				rest = append(rest, other)
			}
		}
		set.all = rest
	}
}

// tell calls one hook of each listener to either party of a blow.
func (c Character) tell(b blow, credited []foretick.EntityID, pick func(Listener) func(Encounter)) {
	c.notifyWith(b.source, func(l Listener) {
		if hook := pick(l); hook != nil {
			hook(Encounter{
				World: c.w, Source: b.source, Target: c, Amount: b.amount, Applied: b.applied,
				DamageType: c.rules.DamageTypes.Name(b.damageType), Periodic: b.periodic, Credited: credited,
			})
		}
	})
}

func (c Character) notify(call func(Listener)) { c.notifyWith(c.ID, call) }

func (c Character) notifyWith(other foretick.EntityID, call func(Listener)) {
	if !c.w.IsServer() {
		return
	}
	var failures error
	for _, l := range foretick.Local[listeners](c.w).all {
		if l.Only == 0 || l.Only == c.ID || l.Only == other {
			failures = errors.Join(failures, guard(call, l))
		}
	}
	if failures == nil {
		return
	}
	if c.rules.config.ListenerFailed == nil {
		panic(failures)
	}
	c.rules.config.ListenerFailed(failures)
}

func guard(call func(Listener), l *Listener) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a listener of the kit panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	call(*l)
	return nil
}
