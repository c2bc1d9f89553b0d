package kit

import (
	"time"

	"github.com/foretick/foretick/internal/format/stored"
	"github.com/foretick/foretick/kit/content"
)

func recordFormat() stored.Format {
	return stored.Format{Name: "an exported character", Magic: "FTCH", Version: 2}
}

// record is the lasting part of a character. It names content by id, and holds
// timers as time remaining, so it suits other content and other tick rates.
type record struct {
	creature, mount content.ID
	team            uint8
	capacity        uint16
	lastItem        uint32
	combat          time.Duration

	bases                    []bonusRecord
	bonuses                  []bonusRecord
	pools                    []poolRecord
	buffs                    []buffRecord
	cooldowns, itemCooldowns []cooldownRecord
	abilities                []abilityRecord
	equipment, inventory     []itemRecord
}

type bonusRecord struct {
	attribute content.ID
	amount    int32
	kind      uint8
	source    uint32
	line      uint16
}

type poolRecord struct {
	resource content.ID
	lacking  bool
	current  float64
	due      time.Duration
}

type buffRecord struct {
	buff         content.ID
	stacks       uint8
	ramp         int32
	shield       float64
	expires, due time.Duration
}

type cooldownRecord struct {
	of                content.ID
	remaining, length time.Duration
}

type abilityRecord struct {
	ability content.ID
	modules []content.ID
}

type itemRecord struct {
	item         content.ID
	id, seed     uint32
	place, count uint16
	rolls        string
}

func (r *record) code(c *stored.Coder) {
	stored.Int(c, &r.creature)
	stored.Int(c, &r.mount)
	stored.Int(c, &r.team)
	stored.Int(c, &r.capacity)
	stored.Int(c, &r.lastItem)
	stored.Int(c, &r.combat)
	stored.List(c, &r.bases, func(c *stored.Coder, b *bonusRecord) {
		stored.Int(c, &b.attribute)
		stored.Int(c, &b.amount)
	})
	stored.List(c, &r.bonuses, func(c *stored.Coder, b *bonusRecord) {
		stored.Int(c, &b.attribute)
		stored.Int(c, &b.amount)
		stored.Int(c, &b.kind)
		stored.Int(c, &b.source)
		stored.Int(c, &b.line)
	})
	stored.List(c, &r.pools, func(c *stored.Coder, p *poolRecord) {
		stored.Int(c, &p.resource)
		c.Bool(&p.lacking)
		c.Float(&p.current)
		stored.Int(c, &p.due)
	})
	stored.List(c, &r.buffs, func(c *stored.Coder, b *buffRecord) {
		stored.Int(c, &b.buff)
		stored.Int(c, &b.stacks)
		stored.Int(c, &b.ramp)
		c.Float(&b.shield)
		stored.Int(c, &b.expires)
		stored.Int(c, &b.due)
	})
	stored.List(c, &r.cooldowns, codeCooldown)
	stored.List(c, &r.itemCooldowns, codeCooldown)
	stored.List(c, &r.abilities, func(c *stored.Coder, a *abilityRecord) {
		stored.Int(c, &a.ability)
		stored.List(c, &a.modules, stored.Int)
	})
	stored.List(c, &r.equipment, codeItem)
	stored.List(c, &r.inventory, codeItem)
}

func codeCooldown(c *stored.Coder, wait *cooldownRecord) {
	stored.Int(c, &wait.of)
	stored.Int(c, &wait.remaining)
	stored.Int(c, &wait.length)
}

func codeItem(c *stored.Coder, i *itemRecord) {
	stored.Int(c, &i.item)
	stored.Int(c, &i.id)
	stored.Int(c, &i.seed)
	stored.Int(c, &i.place)
	stored.Int(c, &i.count)
	if c.Version() >= 2 {
		stored.Text(c, &i.rolls)
	}
}
