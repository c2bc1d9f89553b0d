//go:build !js

package kit

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/lasting"
)

// The entries of a character's lasting data. The names of their fields are stored.

type itemEntry struct {
	Goods
	id    uint32
	place uint16
	worn  bool
}

func (e itemEntry) key() foretick.UniqueID { return e.ID }

func (e *itemEntry) code(c *lasting.Coder) {
	field(c, "ID", &e.ID, lasting.CodeID)
	field(c, "Item", &e.Item, lasting.CodeText)
	differing(c, "Count", &e.Count, 1)
	field(c, "Rolls", &e.Rolls, lasting.CodeText)
	field(c, "Seed", &e.Seed, lasting.CodeInt)
	field(c, "Number", &e.id, lasting.CodeInt)
	field(c, "Place", &e.place, lasting.CodeInt)
	field(c, "Worn", &e.worn, lasting.CodeBool)
}

type buffEntry struct {
	name string
	buffRecord
}

func (e buffEntry) key() string { return e.name }

func (e *buffEntry) code(c *lasting.Coder) {
	field(c, "Buff", &e.name, lasting.CodeText)
	field(c, "Stacks", &e.stacks, lasting.CodeInt)
	field(c, "Ramp", &e.ramp, lasting.CodeInt)
	field(c, "Shield", &e.shield, lasting.CodeFloat)
	field(c, "Expires", &e.expires, lasting.CodeDuration)
	field(c, "Due", &e.due, lasting.CodeDuration)
}

type abilityEntry struct {
	name    string
	modules []string
}

func (e abilityEntry) key() string { return e.name }

func (e *abilityEntry) code(c *lasting.Coder) {
	field(c, "Ability", &e.name, lasting.CodeText)
	if c.Field("Modules") {
		lasting.CodeList(c, &e.modules, func(name string) string { return name }, lasting.CodeText)
	}
}

// amountEntry is the base of an attribute, or a bonus to it under a key of the game's.
type amountEntry struct {
	amountKey
	amount int32
}

type amountKey struct {
	attribute string
	source    uint32
}

func (e amountEntry) key() amountKey { return e.amountKey }

func (e *amountEntry) code(c *lasting.Coder) {
	field(c, "Attribute", &e.attribute, lasting.CodeText)
	differing(c, "Key", &e.source, 0)
	field(c, "Amount", &e.amount, lasting.CodeInt)
}

type poolEntry struct {
	name    string
	current float64
	due     time.Duration
}

func (e poolEntry) key() string { return e.name }

func (e *poolEntry) code(c *lasting.Coder) {
	field(c, "Resource", &e.name, lasting.CodeText)
	field(c, "Current", &e.current, lasting.CodeFloat)
	field(c, "Due", &e.due, lasting.CodeDuration)
}

type cooldownEntry struct {
	name              string
	remaining, length time.Duration
}

func (e cooldownEntry) key() string { return e.name }

func (e *cooldownEntry) code(c *lasting.Coder) {
	field(c, "Of", &e.name, lasting.CodeText)
	field(c, "Remaining", &e.remaining, lasting.CodeDuration)
	field(c, "Length", &e.length, lasting.CodeDuration)
}
