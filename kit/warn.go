package kit

import (
	"fmt"
	"log"
	"slices"

	"github.com/foretick/foretick"
)

// lint lists what the content allows but probably does not mean.
func (k *Kit) lint(kinds []string) (warnings []string) {
	c := k.config.Content
	if c == nil {
		return nil
	}
	for _, w := range c.Warnings() {
		warnings = append(warnings, w.Error())
	}
	for _, a := range c.Abilities.All() {
		if a.Pet != nil && !slices.Contains(kinds, PetKind) {
			warnings = append(warnings, fmt.Sprintf(
				"ability %q summons a pet, and the game has no kind named %q: declare kit.Kinds, or kit.Kind with kit.PetKind", a.Name, PetKind))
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
