package kit

import (
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/buff"
	"github.com/foretick/foretick/kit/internal/cooldown"
	"github.com/foretick/foretick/kit/internal/item"
	"github.com/foretick/foretick/kit/internal/resource"
)

// Attribute is one of a character's attributes: its index, its final Value, and its
// Base before bonuses.
//
//	type Attribute struct {
//		Attribute content.Index
//		Value     int32
//		Base      int32 `foretick:"owner"`
//	}
//
//	// Key orders a list.
//	func (Attribute) Key() content.Index
type Attribute = attribute.Attribute

// LedgerEntry is one bonus to an attribute. Line tells it from the others of its source.
//
//	type LedgerEntry struct {
//		Source    Source
//		Line      uint16
//		Attribute content.Index
//		Amount    int32
//	}
//
//	// Key orders a ledger.
//	func (LedgerEntry) Key() uint64
type LedgerEntry = attribute.Entry

// Source is what gives a bonus.
//
//	type Source struct {
//		Kind SourceKind `foretick:"bits=3"`
//		ID   uint32
//	}
type Source = attribute.Source

// SourceKind says what the ID of a [Source] is.
//
//	type SourceKind uint8
type SourceKind = attribute.Kind

// The kinds of source.
const (
	FromItem     = attribute.Item       // the item's ID
	FromBuff     = attribute.Buff       // the buff's index
	FromRegion   = attribute.Region     // one for each region
	FromGame     = attribute.Difficulty // the key given to [Character.SetBonus]
	FromCreature = attribute.Creature   // the bonuses in a creature's definition
)

// Pool is a resource as its owner knows it. Health, mana and stamina come first, and
// then the game's own by ascending index.
//
//	type Pool struct {
//		Current float64 `foretick:"step=0.0001,blend=none"`
//		Max     int32
//		// Due is the tick of the next regeneration. It means nothing in a full pool.
//		Due foretick.Tick
//	}
type Pool = resource.Pool

// Gauge is a resource as others see it, in whole units.
//
//	type Gauge struct {
//		Current, Max int32
//	}
type Gauge = resource.Gauge

// Buff is a buff that a character has.
//
//	type Buff struct {
//		Buff   content.Index
//		Stacks uint8
//		// Expires is the tick on which it loses a stack, unless it is permanent.
//		Expires foretick.Tick
//		// Due is the tick of its next pulse.
//		Due foretick.Tick `foretick:"owner"`
//		// Ramp is the sum of its strengths at each pulse.
//		Ramp int32 `foretick:"owner"`
//		// Shield is the damage that it can still absorb.
//		Shield float64 `foretick:"owner,step=0.0001,blend=none"`
//		// Caster applied it last, and gets the credit.
//		Caster foretick.EntityID `foretick:"owner"`
//		Secret bool              `foretick:"owner"`
//	}
//
//	// Key orders a list.
//	func (Buff) Key() content.Index
//
//	// Hidden keeps the buff from observers.
//	func (Buff) Hidden() bool
type Buff = buff.Buff

// Cooldown is a wait before an ability or an item can be used again. Of is its index.
//
//	type Cooldown struct {
//		Of     content.Index
//		Start  foretick.Tick
//		Length foretick.Ticks
//	}
//
//	// Key orders a list.
//	func (Cooldown) Key() content.Index
//
//	// Remaining returns the ticks until it is ready.
//	func (Cooldown) Remaining(now foretick.Tick) foretick.Ticks
type Cooldown = cooldown.Cooldown

// Belongings holds equipment by the number of its slot, and the inventory by place.
//
//	type Belongings struct {
//		Equipment []Item `foretick:"cap=64"`
//		Inventory []Item `foretick:"owner,cap=1024"`
//		Capacity  uint16 `foretick:"owner"`
//		// LastID is the id of the newest item.
//		LastID uint32 `foretick:"owner"`
//	}
type Belongings = item.Belongings

// Item is an item that a character has, or a stack of them.
//
//	type Item struct {
//		// Place is its place in the inventory, or the number of its slot.
//		Place uint16
//		Item  content.Index
//		// Seed fixes its rolls, but for those that Rolls keeps from earlier content.
//		Seed  uint32
//		Rolls string `foretick:"added,cap=16384"`
//		// ID names it among the character's items, wherever it is moved.
//		ID    uint32 `foretick:"owner"`
//		Count uint16 `foretick:"owner"`
//		// Unique is the id that it came with, from a store or from another holder.
//		Unique foretick.UniqueID `foretick:"added,server"`
//	}
//
//	// Key orders a list.
//	func (Item) Key() uint16
//
//	// Roll returns the amount of one of the item's lines.
//	func (Item) Roll(d *content.Item, line int) int
type Item = item.Item

// Known is an ability that a character has, with its modules.
//
//	type Known struct {
//		Ability content.Index
//		Modules [content.MaxModules]content.Index
//	}
//
//	// Key orders a list.
//	func (Known) Key() content.Index
type Known = ability.Known
