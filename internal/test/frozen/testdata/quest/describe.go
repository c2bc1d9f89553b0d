package quest

import (
	"fmt"
	"strings"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
)

// Describe imports a character into a new world, and lists what it then has.
func Describe(config kit.Config, exported []byte) (string, error) {
	game, err := New(config)
	if err != nil {
		return "", err
	}
	l, err := lab.New(game, lab.Config{})
	if err != nil {
		return "", err
	}
	c, err := kit.Spawn(l.Server.World(), Hero{}, kit.SpawnOptions{Creature: "wolf"})
	if err != nil {
		return "", err
	}
	dropped, err := c.Import(exported)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	line := func(values ...any) { fmt.Fprintln(&out, values...) }
	all := config.Content
	line(all.Creatures.Name(c.Creature), "team", c.Team, "mount", all.Abilities.Name(c.Mount), "in combat", c.InCombat, "dropped", dropped)
	for _, a := range c.Attributes {
		line("attribute", all.Attributes.Name(a.Attribute), a.Value, a.Base)
	}
	for _, name := range []string{"health", "mana", "stamina"} {
		current, most := c.Resource(name)
		line("resource", name, current, most)
	}
	for _, b := range c.Buffs {
		stacks, remaining := c.Buff(all.Buffs.Name(b.Buff))
		line("buff", all.Buffs.Name(b.Buff), stacks, remaining, b.Shield)
	}
	for _, known := range c.Abilities {
		remaining, length := c.Cooldown(all.Abilities.Name(known.Ability))
		line("ability", all.Abilities.Name(known.Ability), remaining, length)
	}
	for _, i := range c.Items.Equipment {
		line("wears", all.Items.Name(i.Item), i.ID, i.Place, i.Seed)
	}
	for _, i := range c.Items.Inventory {
		remaining, _ := c.ItemCooldown(all.Items.Name(i.Item))
		line("carries", all.Items.Name(i.Item), i.ID, i.Place, i.Seed, i.Count, remaining)
	}
	return out.String(), nil
}
