package content

import (
	"cmp"

	"github.com/foretick/foretick/dmath"
)

// DropTable says what a monster leaves on the ground.
type DropTable struct {
	Name string
	// Each is rolled drop by drop. One with no Chance always falls.
	Each []Drop
	// OneOf gives at most one of its drops. Those with no Chance share evenly what
	// the others leave of 1.
	OneOf []Drop
}

// Drop is some of an item that may fall.
type Drop struct {
	Item   string
	Chance float64
	// Min and Max bound the count. A Min of zero is 1, and a Max of zero is Min.
	Min, Max int
}

// Roll returns what falls from a table, drawing from a generator.
func (t *DropTable) Roll(rand *dmath.Rand) (fallen []Stack) {
	for _, d := range t.Each {
		if d.Chance == 0 || rand.Float64() < d.Chance {
			fallen = append(fallen, d.roll(rand))
		}
	}
	stated, unstated := chances(t.OneOf)
	draw := rand.Float64()
	for _, d := range t.OneOf {
		draw -= cmp.Or(d.Chance, (1-stated)/float64(max(unstated, 1)))
		if draw < 0 {
			return append(fallen, d.roll(rand))
		}
	}
	return fallen
}

func (d Drop) roll(rand *dmath.Rand) Stack {
	least := max(d.Min, 1)
	return Stack{Item: d.Item, Count: least + rand.IntN(max(d.Max-least, 0)+1)}
}

// chances returns the sum of the chances in a list, and how many drops state none.
func chances(drops []Drop) (stated float64, unstated int) {
	for _, d := range drops {
		stated += d.Chance
		if d.Chance == 0 {
			unstated++
		}
	}
	return stated, unstated
}

func (s site) dropTable(t *DropTable) {
	const slack = 1e-9 // for the error of a sum such as 0.1 + 0.2 + 0.7
	each(s.at("each"), t.Each, site.drop)
	each(s.at("one_of"), t.OneOf, site.drop)
	switch stated, unstated := chances(t.OneOf); {
	case len(t.Each)+len(t.OneOf) == 0:
		s.at("each").fail("is missing: give it, or one_of")
	case stated > 1+slack:
		s.at("one_of").fail("has chances that add up to %.10g, and the most is 1", stated)
	case stated > 1-slack && unstated > 0:
		s.at("one_of").fail("has chances that add up to 1, which leaves none for the drops that state none")
	}
}

func (s site) drop(d *Drop) {
	s.at("chance").between(d.Chance, 0, 1)
	item := refer(s.at("item"), ItemSection, &s.Items, d.Item)
	if item == nil {
		return
	}
	if most := max(item.Stack, 1); max(d.Min, d.Max) > most {
		s.fail("drops up to %d, and a stack of %q holds %d", max(d.Min, d.Max), d.Item, most)
	}
	s.at("min").count(d.Min, maxCharges)
	if d.Max != 0 {
		s.at("max").between(float64(d.Max), float64(max(d.Min, 1)), maxCharges)
	}
}
