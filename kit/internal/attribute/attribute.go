// Package attribute works out a character's attributes from their bases, their
// formulas and a ledger of bonuses.
package attribute

import (
	"slices"

	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
)

// Attribute is one of a character's attributes. A character has one for each
// definition, in the same order.
type Attribute struct {
	Attribute content.Index
	Value     int32
	Base      int32 `foretick:"owner"`
}

// Key orders a list.
func (a Attribute) Key() content.Index { return a.Attribute }

// Value returns the final value of an attribute, or zero if there is none.
func Value(list []Attribute, i content.Index) int {
	if i == 0 || int(i) > len(list) {
		return 0
	}
	return int(list[i-1].Value)
}

// Kind is a sort of source of bonuses.
type Kind uint8

// The kinds of source.
const (
	Item Kind = iota
	Buff
	Region
	Difficulty
	Creature
)

// Source is something that gives bonuses.
type Source struct {
	Kind Kind `foretick:"bits=3"`
	ID   uint32
}

// Entry is one bonus. Its Line tells it from the others of its source.
type Entry struct {
	Source    Source
	Line      uint16
	Attribute content.Index
	Amount    int32
}

// Key orders a ledger.
func (e Entry) Key() uint64 {
	return uint64(e.Source.Kind)<<48 | uint64(e.Source.ID)<<16 | uint64(e.Line)
}

// Write returns a ledger with a bonus added, or in place of the one on its line.
func Write(ledger []Entry, source Source, line int, attribute content.Index, amount int64) []Entry {
	return keyed.Put(ledger, Entry{Source: source, Line: uint16(line), Attribute: attribute, Amount: Limit(amount)})
}

// Erase returns a ledger without the bonuses of a source.
func Erase(ledger []Entry, source Source) []Entry {
	from := func(e Entry) bool { return e.Source == source }
	if !slices.ContainsFunc(ledger, from) {
		return ledger
	}
	return slices.DeleteFunc(slices.Clone(ledger), from)
}

// Limit brings a number within what an attribute can hold.
func Limit(n int64) int32 { return int32(min(max(n, -content.MaxNumber), content.MaxNumber)) }

// Graph knows how attributes depend on each other.
type Graph struct {
	table *content.Table[content.Attribute]
	order []content.Index // each after those that its formulas read
}

// NewGraph orders compiled attributes, which have no cycles.
func NewGraph(table *content.Table[content.Attribute]) Graph {
	g, placed := Graph{table: table}, make([]bool, table.Len()+1)
	var place func(content.Index)
	place = func(i content.Index) {
		if placed[i] {
			return
		}
		placed[i] = true
		for _, f := range table.At(i).Formulas {
			place(table.Index(f.Attribute))
		}
		g.order = append(g.order, i)
	}
	for i := range table.All() {
		place(i)
	}
	return g
}

// Initial returns every attribute at its initial base, not yet settled.
func (g Graph) Initial() []Attribute {
	list := make([]Attribute, 0, g.table.Len())
	for i, a := range g.table.All() {
		list = append(list, Attribute{Attribute: i, Base: int32(a.Initial)})
	}
	return list
}

// Settle returns the attributes with their final values. It returns the same
// list if none has changed.
func (g Graph) Settle(list []Attribute, ledger []Entry) []Attribute {
	settled, shared := list, true
	for _, i := range g.order {
		value := g.value(i, settled, ledger)
		if value == settled[i-1].Value {
			continue
		}
		if shared {
			settled, shared = slices.Clone(list), false
		}
		settled[i-1].Value = value
	}
	return settled
}

func (g Graph) value(i content.Index, list []Attribute, ledger []Entry) int32 {
	definition, sum := g.table.At(i), int64(list[i-1].Base)
	for _, f := range definition.Formulas {
		input := int64(Value(list, g.table.Index(f.Attribute)))
		if f.Percent != 0 {
			input = input * int64(f.Percent) / 100
		}
		sum += input
	}
	for _, e := range ledger {
		if e.Attribute == i {
			sum += int64(e.Amount)
		}
	}
	if definition.Clamp {
		sum = min(max(sum, int64(definition.Min)), int64(definition.Max))
	}
	return Limit(sum)
}
