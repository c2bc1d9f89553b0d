//go:build !js

package kit

import (
	"errors"
	"time"

	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/lasting"
)

// Lasting makes a character a [lasting.Value], whose context needs the world and the
// entity. It stores only what differs from the character's creature, so a change to the
// content reaches saved characters, and sets aside whatever today's content lacks. It
// leaves out the place, a cast under way, the pet and the bonuses of regions.
func (s *State) Lasting(c *lasting.Coder) {
	if c.World == nil || c.Entity == 0 || !c.World.IsServer() {
		c.Fail(errors.New("a character needs Context.World, on the server, and Context.Entity"))
		return
	}
	if c.Field("Kit") {
		lasting.CodeStruct(c, &archive{importer: importer{Character: Of(c.World, c.Entity, s)}}, (*archive).code)
	}
}

// archive writes a character's lasting data, or rebuilds the character from it. Each
// section lists what it would save, and has a function that restores one entry.
type archive struct {
	importer
	*lasting.Coder
	creature *content.Creature
}

func (a *archive) code(c *lasting.Coder) {
	a.Coder = c
	a.codeCreature()
	if a.Reading() {
		a.reset()
	}
	a.codeTeam()
	differing(c, "Party", &a.Party, 0)
	differing(c, "Guild", &a.Guild, 0)
	a.codeItems()
	a.codeBuffs()
	a.codeAbilities()
	a.codeAttributes()
	a.codePools() // last, when gear and buffs have raised the maxima
	codeCooldowns(a, "Cooldowns", &a.Cooldowns, &a.rules.Abilities, "ability")
	codeCooldowns(a, "ItemCooldowns", &a.ItemCooldowns, &a.rules.Items, "item")
	a.codeCombat()
	if a.Reading() {
		c.Finish(a.Codec().Quantize(a.State, nil))
	}
}

// codeCreature keeps the creature in a list, so that it can be set aside. The character is
// then what it was spawned as, and the list has both until the content is whole again.
func (a *archive) codeCreature() {
	var names []string
	if a.Creature != 0 {
		names = append(names, a.rules.Creatures.Name(a.Creature))
	}
	namesOf(a, "Creature", names, &a.rules.Creatures, "creature", func(i content.Index) error {
		a.Creature = i
		return nil
	})
	if a.creature = a.rules.Creatures.At(a.Creature); a.creature == nil {
		a.creature = new(content.Creature)
	}
}

func (a *archive) codeTeam() {
	team := a.lastingTeam()
	differing(a.Coder, "Team", &team, uint8(a.creature.Team))
	if a.Reading() {
		a.Team = team
		a.enlist()
	}
}

func (a *archive) codeCombat() {
	var remaining time.Duration
	if a.InCombat {
		remaining = a.until(a.CombatEnds)
	}
	field(a.Coder, "Combat", &remaining, lasting.CodeDuration)
	if !a.Reading() {
		return
	}
	a.Dead = !a.Alive()
	if a.InCombat = remaining > 0 && !a.Dead; a.InCombat {
		a.CombatEnds = a.after(remaining, combatTime)
	}
}

func field[T any](c *lasting.Coder, name string, v *T, code func(*lasting.Coder, *T)) {
	if c.Field(name) {
		code(c, v)
	}
}

// differing codes a number that is stored only if it is not the usual one.
func differing[T uint8 | uint16 | uint32 | uint64](c *lasting.Coder, name string, v *T, usual T) {
	if c.Reading() {
		*v = usual
	}
	if c.Reading() || *v != usual {
		field(c, name, v, lasting.CodeInt)
	}
}

// entry is a pointer to an entry of one of an archive's lists.
type entry[E any] interface {
	*E
	code(*lasting.Coder)
}

// entriesOf writes a list, or restores each entry that it reads. An entry that cannot be
// restored is set aside.
func entriesOf[E interface{ key() K }, K comparable, P entry[E]](a *archive, name string, list []E, restore func(E) error) {
	if !a.Reading() && len(list) == 0 && !a.Carries(name) || !a.Field(name) {
		return
	}
	lasting.CodeList(a.Coder, &list, E.key, func(c *lasting.Coder, e *E) {
		lasting.CodeStruct(c, e, func(e *E, c *lasting.Coder) { P(e).code(c) })
		if c.Reading() {
			c.SetAside(restore(*e))
		}
	})
}

// namesOf is entriesOf for a list of names in the content.
func namesOf[T any](a *archive, name string, list []string, table *content.Table[T], what string, restore func(content.Index) error) {
	if !a.Reading() && len(list) == 0 && !a.Carries(name) || !a.Field(name) {
		return
	}
	lasting.CodeList(a.Coder, &list, func(name string) string { return name }, func(c *lasting.Coder, name *string) {
		lasting.CodeText(c, name)
		if !c.Reading() {
			return
		}
		i, err := lookUp(table, what, *name)
		if err == nil {
			err = restore(i)
		}
		c.SetAside(err)
	})
}
