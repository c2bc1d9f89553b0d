package kit

import (
	"fmt"
	"log"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/movement"
)

// lint lists what the content and the level allow but probably do not mean.
func (k *Kit) lint(kinds []string) (warnings []string) {
	c := k.config.Content
	if c == nil {
		return nil
	}
	warnings = k.atlas.lint(k.config.Level)
	for _, w := range c.Warnings() {
		warnings = append(warnings, w.Error())
	}
	for _, a := range c.Abilities.All() {
		if a.Pet != nil && !slices.Contains(kinds, PetKind) {
			warnings = append(warnings, fmt.Sprintf(
				"ability %q summons a pet, and the game has no kind named %q: declare kit.Kinds, or kit.Kind with kit.PetKind", a.Name, PetKind))
		}
	}
	for _, creature := range c.Creatures.All() {
		if len(creature.Drops) > 0 && !slices.Contains(kinds, lootKind) {
			warnings = append(warnings, fmt.Sprintf("creature %q has drops, and the game has no loot: declare kit.LootKind", creature.Name))
		}
	}
	if l := k.config.Level; l != nil && !slices.Contains(kinds, movement.DoorMarker) {
		for m := range l.MarkersOf(movement.DoorMarker) {
			warnings = append(warnings, fmt.Sprintf("marker %q is a door, and the game has none: declare movement.DoorKind()", m.Name))
		}
	}
	return warnings
}

// warned is what a world has warned of already.
type warned map[string]bool

func (c Character) warn(err error) {
	said := foretick.Local[warned](c.w)
	if !c.w.IsServer() || (*said)[err.Error()] {
		return
	}
	if *said == nil {
		*said = warned{}
	}
	(*said)[err.Error()] = true
	if c.rules.config.Warn == nil {
		log.Print("kit: ", err)
		return
	}
	c.rules.config.Warn(err)
}
