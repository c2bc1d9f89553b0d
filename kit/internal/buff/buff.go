// Package buff keeps the stacks and timers of buffs.
package buff

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
)

// Buff is a buff that a character bears.
type Buff struct {
	Buff   content.Index
	Stacks uint8
	// Expires is the tick on which it loses a stack, unless it is permanent.
	Expires foretick.Tick

	// Due is the tick of its next pulse.
	Due foretick.Tick `foretick:"owner"`
	// Ramp is the sum of its strengths at each pulse.
	Ramp int32 `foretick:"owner"`
	// Shield is the damage that it can still absorb.
	Shield float64 `foretick:"owner,step=0.0001,blend=none"`
	// Caster applied it last, and gets the credit.
	Caster foretick.EntityID `foretick:"owner"`
	Secret bool              `foretick:"owner"`
}

// Key orders a list.
func (b Buff) Key() content.Index { return b.Buff }

// Hidden keeps the buff from observers.
func (b Buff) Hidden() bool { return b.Secret }

// Apply adds a stack, up to the limit, and refreshes the duration. The pulses keep
// the schedule of the first application.
func Apply(b *Buff, w *foretick.World, d *content.Buff, caster foretick.EntityID) {
	if b.Stacks == 0 && d.Interval > 0 {
		b.Due = w.Tick().Add(w.Ticks(d.Interval))
	}
	if int(b.Stacks) < max(d.Stacks, 1) {
		b.Stacks++
	}
	if !d.Permanent {
		b.Expires = w.Tick().Add(w.Ticks(d.Duration))
	}
	b.Shield = min(b.Shield+d.Shield, float64(d.Shield*float64(b.Stacks)))
	b.Caster, b.Secret = caster, d.Hidden
}

// PulseDue reports a pulse that is owed by a tick. None falls after expiry.
func PulseDue(b *Buff, d *content.Buff, now foretick.Tick) bool {
	return d.Interval > 0 && !now.Before(b.Due) && (d.Permanent || !b.Due.After(b.Expires))
}

// Pulse counts a pulse as paid.
func Pulse(b *Buff, w *foretick.World, d *content.Buff) {
	b.Due = b.Due.Add(w.Ticks(d.Interval))
	if len(d.Ramps) > 0 {
		b.Ramp = attribute.Limit(int64(b.Ramp) + int64(b.Stacks))
	}
}

// Expired reports whether a stack's time is up.
func Expired(b *Buff, d *content.Buff, now foretick.Tick) bool {
	return !d.Permanent && !now.Before(b.Expires)
}

// Expire takes a stack away, and restarts the duration for the next.
func Expire(b *Buff, w *foretick.World, d *content.Buff) {
	b.Stacks--
	b.Expires = b.Expires.Add(w.Ticks(d.Duration))
	b.Shield = min(b.Shield, float64(d.Shield*float64(b.Stacks)))
}

// Source returns the key of the buff's bonuses.
func Source(b *Buff) attribute.Source {
	return attribute.Source{Kind: attribute.Buff, ID: uint32(b.Buff)}
}

// Write returns a ledger with the buff's bonuses and ramps as they stand.
func Write(b *Buff, ledger []attribute.Entry, c *content.Content) []attribute.Entry {
	d := c.Buffs.At(b.Buff)
	for i, bonus := range d.Bonuses {
		ledger = attribute.Write(ledger, Source(b), i, c.Attributes.Index(bonus.Attribute), int64(bonus.Amount)*int64(b.Stacks))
	}
	for i, ramp := range d.Ramps {
		ledger = attribute.Write(ledger, Source(b), len(d.Bonuses)+i, c.Attributes.Index(ramp.Attribute), int64(ramp.Amount)*int64(b.Ramp))
	}
	return ledger
}

// Supplies reports whether any of a character's buffs supplies any of some flags.
func Supplies(list []Buff, c *content.Content, flags ...content.Flag) bool {
	for i := range list {
		d := c.Buffs.At(list[i].Buff)
		if d != nil && slices.ContainsFunc(d.Flags, func(f content.Flag) bool { return slices.Contains(flags, f) }) {
			return true
		}
	}
	return false
}

// Dispellable reports whether a dispel may pick a buff.
func Dispellable(d *content.Buff, kind content.DispelKind) bool {
	return !d.Permanent && (kind != content.Benefits || !d.Debuff) && (kind != content.Debuffs || d.Debuff)
}
