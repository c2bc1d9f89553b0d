package kit

import (
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/internal/resource"
)

// price is what a cast takes from each pool.
type price [content.MaxResources]float64

func (c Character) price(spell *ability.Spell) (p price) {
	add := func(costs []content.Cost) {
		for _, cost := range costs {
			p[c.rules.pool(cost.Resource)] += cost.Amount
		}
	}
	add(spell.Definition.Costs)
	for _, i := range spell.Modules {
		if module := c.rules.Modules.At(i); module != nil {
			add(module.Costs)
		}
	}
	var sum float64
	for i := range p {
		p[i] = max(p[i], 0)
		sum += p[i]
	}
	if spell.Blood {
		return price{resource.Health: sum}
	}
	return p
}

// affords refuses a price in health that would leave none.
func (c Character) affords(p price) bool {
	for i, amount := range p {
		if !resource.Covers(&c.Resources[i], amount) {
			return false
		}
	}
	return p[resource.Health] == 0 || resource.Survives(&c.Resources[resource.Health], p[resource.Health])
}

// pay takes the whole price, or nothing.
func (c Character) pay(spell *ability.Spell) bool {
	p := c.price(spell)
	if !c.affords(p) {
		return false
	}
	for i, amount := range p {
		resource.Add(&c.Resources[i], c.w, -amount)
	}
	return true
}
