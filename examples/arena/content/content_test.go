package content_test

import (
	"testing"

	"github.com/foretick/foretick/examples/arena/content"
)

func TestPlayerCanReachEveryAbilityAndItem(t *testing.T) {
	c, err := content.Load()
	if err != nil {
		t.Fatal(err)
	}
	player := c.Creatures.Named("player")
	has := map[string]bool{}
	for _, known := range player.Abilities {
		has[known.Ability] = true
	}
	for _, item := range player.Equipment {
		has[item] = true
	}
	for _, stack := range player.Inventory {
		has[stack.Item] = true
	}
	hotbar := []string{"ray", "fireball", "charged-shot", "beam", "sweep", "heal", "stun", "poison", "haste", "shield", "mount", "wolf"}
	for _, name := range append(hotbar, c.Items.Names()...) {
		if !has[name] {
			t.Errorf("the player lacks %s", name)
		}
	}
}
