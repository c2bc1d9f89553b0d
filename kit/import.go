package kit

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/item"
	"github.com/foretick/foretick/kit/internal/resource"
)

// Import replaces the lasting part of a character with what [Character.Export]
// wrote. It drops whatever today's content lacks or forbids, and says what that
// was. Data that is damaged is refused, and changes nothing.
func (c Character) Import(data []byte) (dropped []string, err error) {
	if !c.w.IsServer() {
		return nil, ErrNotServer
	}
	var r record
	if err := recordFormat().Decode(data, r.code); err != nil {
		return nil, fmt.Errorf("import character: %w", err)
	}
	next := importer{Character: c}
	next.State = &State{
		Motion: c.Motion, Master: c.Master, Pet: c.Pet, Region: c.Region, Party: c.Party, Guild: c.Guild,
		favoured: c.favoured, backstage: backstage{mind: c.backstage.mind},
	}
	next.Ledger = slices.DeleteFunc(slices.Clone(c.Ledger), func(e LedgerEntry) bool { return e.Source.Kind != attribute.Region })
	if err := next.restore(&r); err != nil {
		return nil, fmt.Errorf("import character: %w", err)
	}
	c.Interrupt()
	*c.State = *next.State
	return next.dropped, nil
}

// importer builds a character's next state, apart from its present one.
type importer struct {
	Character
	dropped []string
}

func (m *importer) restore(r *record) error {
	m.Team = r.team
	m.enlist()
	if r.creature != 0 {
		m.Creature = resolve(m, &m.rules.Creatures, "creature", r.creature)
	}
	if err := m.restoreItems(r); err != nil {
		return err
	}
	m.restoreBuffs(r)
	m.restoreAbilities(r)
	m.restoreAttributes(r)
	m.restorePools(r) // last, when gear and buffs have raised the maxima
	m.Cooldowns = restoreCooldowns(m, r.cooldowns, &m.rules.Abilities)
	m.ItemCooldowns = restoreCooldowns(m, r.itemCooldowns, &m.rules.Items)
	if m.Dead = !m.Alive(); r.combat > 0 && !m.Dead {
		m.InCombat, m.CombatEnds = true, m.after(r.combat, combatTime)
	}
	return m.Codec().Quantize(m.State, nil) // refuses a list that is past its cap
}

func resolve[T any](m *importer, table *content.Table[T], what string, id content.ID) content.Index {
	i := table.Find(id)
	if i == 0 {
		m.dropped = append(m.dropped, fmt.Sprintf("the %s with id %d is not in the content", what, id))
	}
	return i
}

// after returns the tick at which a timer ends, which is never past its limit.
func (m *importer) after(remaining, limit time.Duration) foretick.Tick {
	return m.w.Tick().Add(m.w.Ticks(min(remaining, limit)))
}

func (m *importer) restoreItems(r *record) error {
	if r.capacity > content.MaxCapacity || len(r.inventory) > int(r.capacity) || len(r.equipment) > content.MaxCapacity {
		return errors.New("it has more items than places")
	}
	m.Items = Belongings{Capacity: r.capacity, LastID: r.lastItem}
	seen := map[uint32]bool{}
	for n, saved := range slices.Concat(r.inventory, r.equipment) {
		if saved.id == 0 || saved.id > r.lastItem || seen[saved.id] || saved.count == 0 {
			return fmt.Errorf("item %d is empty, or its id is not its own", saved.id)
		}
		seen[saved.id] = true
		if template := resolve(m, &m.rules.Items, "item", saved.item); template != 0 {
			i := Item{Place: saved.place, Item: template, Seed: saved.seed, Rolls: saved.rolls, ID: saved.id, Count: saved.count}
			if err := m.place(i, n >= len(r.inventory)); err != nil {
				return err
			}
		}
	}
	return nil
}

// place puts an item back. One that can no longer be worn goes to the inventory.
func (m *importer) place(i Item, worn bool) error {
	slot, wearable := item.SlotOf(m.rules.Content, m.rules.Items.At(i.Item))
	if _, taken := keyed.Get(m.Items.Equipment, slot); worn && wearable && !taken {
		i.Place = slot
		m.Items.Equipment, m.Ledger = keyed.Put(m.Items.Equipment, i), item.Write(i, m.Ledger, m.rules.Content)
		return nil
	}
	if _, taken := keyed.Get(m.Items.Inventory, i.Place); worn || taken || i.Place >= m.Items.Capacity {
		var room bool
		if i.Place, room = item.FreePlace(&m.Items); !room {
			return fmt.Errorf("item %q: %w", m.rules.Items.Name(i.Item), ErrNoRoom)
		}
	}
	m.Items.Inventory = keyed.Put(m.Items.Inventory, i)
	return nil
}

func (m *importer) restoreBuffs(r *record) {
	for _, saved := range r.buffs {
		if i := resolve(m, &m.rules.Buffs, "buff", saved.buff); i != 0 {
			m.restoreBuff(i, saved)
		}
	}
	m.restoreMount(m.rules.Abilities.Find(r.mount))
}

func (m *importer) restoreBuff(i content.Index, saved buffRecord) {
	d := m.rules.Buffs.At(i)
	b := Buff{Buff: i, Stacks: max(min(saved.stacks, uint8(d.Stacks)), 1), Ramp: max(saved.ramp, 0), Secret: d.Hidden}
	b.Shield = min(max(saved.shield, 0), float64(d.Shield*float64(b.Stacks)))
	if !d.Permanent {
		b.Expires = m.after(saved.expires, d.Duration)
	}
	if d.Interval > 0 {
		b.Due = m.after(saved.due, d.Interval)
	}
	m.store(b)
}

// restoreMount seats the character, if it still has the buff of the ability.
func (m *importer) restoreMount(ability content.Index) {
	m.Mount = ability
	if _, riding := keyed.Get(m.Buffs, m.mountBuff()); !riding {
		m.Mount = 0
	}
}

func (m *importer) restoreAbilities(r *record) {
	for _, saved := range r.abilities {
		i := resolve(m, &m.rules.Abilities, "ability", saved.ability)
		if i == 0 {
			continue
		}
		known := Known{Ability: i}
		var modules []content.Index
		for _, id := range saved.modules {
			module := resolve(m, &m.rules.Modules, "module", id)
			if module == 0 {
				continue
			}
			if more, err := ability.Learn(m.rules.Content, i, append(modules, module)); err != nil {
				m.dropped = append(m.dropped, fmt.Sprintf("module %q: %v", m.rules.Modules.Name(module), err))
			} else {
				known, modules = more, append(modules, module)
			}
		}
		m.Abilities = keyed.Put(m.Abilities, known)
	}
}

func (m *importer) restoreAttributes(r *record) {
	m.Attributes = m.rules.graph.Initial()
	for _, saved := range r.bases {
		if i := resolve(m, &m.rules.Attributes, "attribute", saved.attribute); i != 0 {
			m.Attributes[i-1].Base = attribute.Limit(int64(saved.amount))
		}
	}
	for _, saved := range r.bonuses {
		source, line := attribute.Source{Kind: attribute.Kind(saved.kind), ID: saved.source}, int(saved.line)
		i := m.rules.Attributes.Find(saved.attribute)
		if source.Kind == attribute.Difficulty {
			line = int(i) // as SetBonus numbers them
		}
		if i != 0 && exportable(source.Kind) {
			m.Ledger = attribute.Write(m.Ledger, source, line, i, int64(saved.amount))
		}
	}
	m.Attributes = m.rules.graph.Settle(m.Attributes, m.Ledger)
}

// restorePools leaves full any resource that the record does not know.
func (m *importer) restorePools(r *record) {
	m.resize()
	m.fill()
	for _, saved := range r.pools {
		switch i := slices.Index(m.rules.resources, m.rules.Attributes.Find(saved.resource)); {
		case i < 0:
		case saved.lacking:
			m.Lacks, m.Resources[i] = m.Lacks|1<<i, Pool{}
		default:
			resource.Set(&m.Resources[i], saved.current)
			m.Resources[i].Due = m.after(saved.due, resource.Pulse)
		}
	}
	m.Gauges = resource.Measure(&m.Resources)
}

func restoreCooldowns[T any](m *importer, list []cooldownRecord, table *content.Table[T]) (waits []Cooldown) {
	for _, saved := range list {
		if i := table.Find(saved.of); i != 0 {
			waits = m.withCooldown(waits, i, saved.remaining, saved.length)
		}
	}
	return waits
}

func (m *importer) withCooldown(waits []Cooldown, of content.Index, remaining, length time.Duration) []Cooldown {
	if remaining <= 0 || length <= 0 {
		return waits
	}
	ticks := m.w.Ticks(length)
	return keyed.Put(waits, Cooldown{Of: of, Start: m.after(remaining, length).Add(-ticks), Length: ticks})
}
