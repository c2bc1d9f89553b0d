package kit_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/wire"
)

// giving gives the hero one of each item. Their ids count from 1.
func giving(items ...string) func(*kittest.Scene) {
	return func(s *kittest.Scene) {
		for _, name := range items {
			_, err := s.Hero().Give(name, 1)
			s.Must(err)
		}
	}
}

func wardrobe() content.Definitions {
	line := func(attribute string, least, most int) []content.Line {
		return []content.Line{{Attribute: attribute, Min: least, Max: most}}
	}
	return content.Definitions{
		Attributes: attributesNamed("might"),
		Items: []content.Item{
			{Name: "cap", Slot: content.Head, Lines: line("might", 1, 1)},
			{Name: "helm", Slot: content.Head, Lines: line("might", 10, 10)},
			{Name: "dice", Slot: content.Accessory, Lines: line("might", -1, 1)},
			{Name: "mail", Slot: content.Chest, Lines: line(content.Health, 50, 50)},
			{Name: "stone"},
			{Name: "tea", Use: &content.Use{Time: time.Second}},
		},
	}
}

// heroHolds checks the hero's items, each as its id and its place.
func heroHolds(worn, carried string) func(*kittest.Scene) {
	list := func(items []kit.Item) (text string) {
		for _, item := range items {
			text += fmt.Sprintf("[%d@%d]", item.ID, item.Place)
		}
		return text
	}
	return func(s *kittest.Scene) {
		items := s.Hero().Items
		expect(s, fmt.Sprint("items on tick ", s.Tick()), []string{list(items.Equipment), list(items.Inventory)}, []string{worn, carried})
	}
}

func TestEachOfTenSlotsTakesItsOwnItem(t *testing.T) {
	names := []string{"head", "chest", "shoulders", "hands", "legs", "feet", "back", "primary", "secondary", "accessory"}
	var definitions content.Definitions
	for _, name := range names {
		definitions.Items = append(definitions.Items, content.Item{Name: name, Slot: content.Slot(name)})
	}
	plot{
		content: definitions,
		setup:   giving(names...),
		input:   func(_ *kittest.Scene, tick int, in *kit.Input) { in.Equip = uint32(tick + 1) },
		beats: beats{9: func(s *kittest.Scene) {
			for _, name := range names {
				worn, _ := s.Hero().Worn(content.Slot(name))
				expect(s, "the item worn", s.Content.Items.Name(worn.Item), name)
			}
			expect(s, "the inventory", s.Hero().Items.Inventory, nil)
		}},
	}.run(t)
}

func TestASeedFixesAnItemsRolls(t *testing.T) {
	const dice = 20
	plot{
		content: wardrobe(),
		setup: func(s *kittest.Scene) {
			_, err := s.Hero().Give("dice", dice)
			s.Must(err)
		},
		input: func(_ *kittest.Scene, tick int, in *kit.Input) { in.Equip = uint32(tick%dice + 1) },
		always: func(s *kittest.Scene, _ int) {
			worn, _ := s.Hero().Worn(content.Accessory)
			expect(s, "might", s.Hero().Attribute("might"), kit.Item{Seed: worn.Seed}.Roll(s.Content.Items.Named("dice"), 0))
			expect(s, "the id of the bonus", s.Hero().Ledger[0].Source.ID, worn.ID)
		},
		beats: beats{2 * dice: func(s *kittest.Scene) {
			rolled := map[int]bool{}
			for _, item := range s.Hero().Items.Inventory {
				rolled[item.Roll(s.Content.Items.Named("dice"), 0)] = true
			}
			expect(s, "the rolls", rolled, map[int]bool{-1: true, 0: true, 1: true})
		}},
	}.run(t)
}

func TestADisplacedItemTakesTheNewcomersPlace(t *testing.T) {
	plot{
		content: wardrobe(),
		setup:   giving("cap", "stone", "helm"),
		input:   inputs(map[int]kit.Input{0: {Equip: 1}, 1: {Equip: 3}, 2: {Equip: 3}, 3: {Unequip: 3}, 4: {Unequip: 3}}),
		beats: beats{
			0: together(heroHolds("[1@0]", "[2@1][3@2]"), heroAttribute("might", 1)),
			1: together(heroHolds("[3@0]", "[2@1][1@2]"), heroAttribute("might", 10)),
			2: heroHolds("[3@0]", "[2@1][1@2]"),
			4: together(heroHolds("", "[3@0][2@1][1@2]"), heroAttribute("might", 0)),
		},
	}.run(t)
}

func TestSwappingLikeForLikeTrimsNothing(t *testing.T) {
	plot{
		content: wardrobe(),
		setup: together(giving("mail", "mail"), func(s *kittest.Scene) {
			s.Must(s.Hero().Equip(1))
			s.Hero().Heal(0, 50)
		}),
		input: inputs(map[int]kit.Input{0: {Equip: 2}}),
		beats: beats{0: together(heroHolds("[2@1]", "[1@1]"), heroHas(content.Health, 150))},
	}.run(t)
}

func TestARefusedChangeOfEquipmentChangesNothing(t *testing.T) {
	const worn, helm, stone, tea, missing = 1, 2, 3, 4, 99
	refused := func(want error, try func(hero kit.Character) error) func(*kittest.Scene) {
		return func(s *kittest.Scene) {
			before := *s.Hero().State
			expectError(s, try(s.Hero()), want)
			expect(s, fmt.Sprint("the changes after: ", want), before.Codec().Diff(nil, &before, s.Hero().State, wire.Server), nil)
		}
	}
	unchanged := heroHolds("[1@0]", "[5@0][2@1][3@2][4@3]")
	plot{
		content: wardrobe(),
		setup: together(giving("cap", "helm", "stone", "tea"), func(s *kittest.Scene) {
			s.Must(s.Hero().Equip(worn))
			s.Hero().Items.Capacity = 4
		}, giving("stone")),
		input: func(s *kittest.Scene, tick int, in *kit.Input) {
			*in = map[int]kit.Input{
				0: {Equip: stone}, 1: {Equip: missing}, 2: {Unequip: worn}, 3: {Unequip: helm},
				4: {Consume: s.Content.Items.Index("tea")}, 20: {Equip: helm},
			}[tick]
		},
		beats: beats{
			4: together(unchanged,
				refused(kit.ErrUnwearable, func(c kit.Character) error { return c.Equip(stone) }),
				refused(kit.ErrNoItem, func(c kit.Character) error { return c.Equip(missing) }),
				refused(kit.ErrNoItem, func(c kit.Character) error { return c.Unequip(helm) }),
				refused(kit.ErrNoRoom, func(c kit.Character) error { return c.Unequip(worn) }),
				refused(kit.ErrNoRoom, func(c kit.Character) error { _, err := c.Give("dice", 1); return err }),
				refused(kit.ErrLocked, func(c kit.Character) error { return c.Equip(tea) }),
				refused(kit.ErrLocked, func(c kit.Character) error { return c.Take(tea, 1) }),
			),
			19: killHero, // too late for the client to know when it equips the helm
			20: together(unchanged,
				refused(kit.ErrDead, func(c kit.Character) error { return c.Equip(helm) }),
				refused(kit.ErrDead, func(c kit.Character) error { return c.Unequip(worn) }),
			),
			35: func(s *kittest.Scene) { expect(s, "the client's items", asSent(s, s.Hero().ID).Items, s.Hero().Items) },
		},
		surprises: true,
	}.run(t)
}

func TestAPredictedEquipFollowsItsItemThroughACorrection(t *testing.T) {
	plot{
		content: wardrobe(),
		setup:   giving("cap", "helm"),
		input:   inputs(map[int]kit.Input{10: {Equip: 1}}),
		beats: beats{
			8: func(s *kittest.Scene) {
				if _, early := asSent(s, s.Hero().ID).Worn(content.Head); early != s.Predicting {
					s.Errorf("the client wears the cap before the server: %v", early)
				}
				// The helm ends up where the client thinks that the cap is.
				s.Must(s.Hero().Equip(1))
				s.Must(s.Hero().Equip(2))
				s.Must(s.Hero().Unequip(2))
			},
			25: together(heroHolds("[1@0]", "[2@0]"), func(s *kittest.Scene) {
				expect(s, "the client's items", asSent(s, s.Hero().ID).Items, s.Hero().Items)
			}),
		},
		surprises: true,
	}.run(t)
}

func TestObserversAreSentOnlySlotTemplateAndSeed(t *testing.T) {
	definitions := wardrobe()
	definitions.Creatures = []content.Creature{{Name: "knight", Equipment: []string{"mail"}, Inventory: []content.Stack{{Item: "tea"}}}}
	plot{
		content: definitions,
		others:  []kit.SpawnOptions{creatureAt("knight", 0, 5)},
		beats: beats{0: func(s *kittest.Scene) {
			mail := kit.Item{Place: 1, Item: s.Content.Items.Index("mail"), Seed: s.Other(0).Items.Equipment[0].Seed}
			expect(s, "the belongings", asSent(s, s.OtherID(0)).Items, kit.Belongings{Equipment: []kit.Item{mail}})
			s.Resource(s.Other(0), content.Health, 150)
		}},
	}.run(t)
}
