package content

import (
	"cmp"
	"hash/fnv"
	"iter"
	"slices"
)

// ID identifies a definition within its section for as long as it keeps its name.
type ID uint32

// IDOf returns the id of the definition with a name.
func IDOf(name string) ID {
	h := fnv.New32a()
	h.Write([]byte(name))
	return ID(h.Sum32())
}

// Index numbers the definitions of a section from 1, by ascending id. Zero is none.
type Index uint16

// Content is definitions that have been checked and numbered. It must not be
// changed, and any number of worlds may share it.
type Content struct {
	Attributes  Table[Attribute]
	DamageTypes Table[DamageType]
	Buffs       Table[Buff]
	Items       Table[Item]
	Abilities   Table[Ability]
	Modules     Table[Module]
	Creatures   Table[Creature]

	DropTables     Table[DropTable]
	EquipmentSlots Table[EquipmentSlot]

	CustomActions, CustomConditions Table[Custom]
	CustomKeys                      Table[CustomKey]
}

// Compile checks definitions and numbers them. Its error is a [Faults]. The
// Content shares their inner lists, so they must not change afterwards.
func Compile(d Definitions) (*Content, error) {
	attributes := slices.Clone(d.Attributes)
	for _, standard := range StandardAttributes() {
		if !slices.ContainsFunc(d.Attributes, func(a Attribute) bool { return a.Name == standard.Name }) {
			attributes = append(attributes, standard)
		}
	}
	d.Attributes = attributes
	c := &Content{
		Attributes:       newTable(d.Attributes),
		DamageTypes:      newTable(d.DamageTypes),
		Buffs:            newTable(d.Buffs),
		Items:            newTable(d.Items),
		Abilities:        newTable(d.Abilities),
		Modules:          newTable(d.Modules),
		Creatures:        newTable(d.Creatures),
		DropTables:       newTable(d.DropTables),
		EquipmentSlots:   newTable(d.EquipmentSlots),
		CustomKeys:       newTable(d.CustomKeys),
		CustomActions:    newTable(d.CustomActions),
		CustomConditions: newTable(d.CustomConditions),
	}
	if faults := check(&d, c); len(faults) > 0 {
		return nil, faults
	}
	return c, nil
}

// Table is the definitions of one section.
type Table[T any] struct {
	entries []T
	names   []string
	ids     []ID
	byName  map[string]Index
}

type named interface{ name() string }

func (a Attribute) name() string     { return a.Name }
func (d DamageType) name() string    { return d.Name }
func (b Buff) name() string          { return b.Name }
func (i Item) name() string          { return i.Name }
func (a Ability) name() string       { return a.Name }
func (m Module) name() string        { return m.Name }
func (c Creature) name() string      { return c.Name }
func (t DropTable) name() string     { return t.Name }
func (s EquipmentSlot) name() string { return s.Name }
func (k CustomKey) name() string     { return k.Name }
func (c Custom) name() string        { return c.Name }

func newTable[T named](definitions []T) Table[T] {
	t := Table[T]{entries: slices.Clone(definitions), byName: map[string]Index{}}
	slices.SortStableFunc(t.entries, func(a, b T) int { return cmp.Compare(IDOf(a.name()), IDOf(b.name())) })
	for i, entry := range t.entries {
		t.names = append(t.names, entry.name())
		t.ids = append(t.ids, IDOf(entry.name()))
		if entry.name() != "" {
			t.byName[entry.name()] = Index(i + 1)
		}
	}
	return t
}

// Len returns the number of definitions, which is also the highest index.
func (t *Table[T]) Len() int { return len(t.entries) }

// Index returns the index of a name, or zero.
func (t *Table[T]) Index(name string) Index { return t.byName[name] }

// At returns the definition at an index, or nil.
func (t *Table[T]) At(i Index) *T {
	if i == 0 || int(i) > len(t.entries) {
		return nil
	}
	return &t.entries[i-1]
}

// Named returns the definition with a name, or nil.
func (t *Table[T]) Named(name string) *T { return t.At(t.Index(name)) }

// Name returns the name of the definition at an index, or nothing.
func (t *Table[T]) Name(i Index) string {
	if t.At(i) == nil {
		return ""
	}
	return t.names[i-1]
}

// Names returns every name, in the order of their indices.
func (t *Table[T]) Names() []string { return slices.Clone(t.names) }

// ID returns the id of the definition at an index, or zero.
func (t *Table[T]) ID(i Index) ID {
	if t.At(i) == nil {
		return 0
	}
	return t.ids[i-1]
}

// Find returns the index of an id, or zero.
func (t *Table[T]) Find(id ID) Index {
	if i, ok := slices.BinarySearch(t.ids, id); ok {
		return Index(i + 1)
	}
	return 0
}

// All returns the definitions by ascending index.
func (t *Table[T]) All() iter.Seq2[Index, *T] {
	return func(yield func(Index, *T) bool) {
		for i := range t.entries {
			if !yield(Index(i+1), &t.entries[i]) {
				return
			}
		}
	}
}
