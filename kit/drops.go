package kit

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
)

// dropLoot rolls the drop tables of a monster that has died.
func (c Character) dropLoot() {
	d := c.rules.Creatures.At(c.Creature)
	if d == nil || c.w.OwnerOf(c.ID) != 0 {
		return
	}
	for _, table := range d.Drops {
		if err := c.DropFrom(table); err != nil {
			c.warn(fmt.Errorf("creature %q drops nothing: %w", d.Name, err))
		}
	}
}

// DropFrom rolls a drop table with the character's generator, and scatters what falls on
// the ground round it, as [Loot]. It works on the server alone.
func (c Character) DropFrom(table string) error {
	i, err := lookUp(&c.rules.DropTables, "drop table", table)
	switch {
	case err != nil:
		return err
	case !c.w.IsServer():
		return ErrNotServer
	}
	for _, stack := range c.rules.DropTables.At(i).Roll(c.w.RandOf(c.ID)) {
		if err := c.scatter(stack); err != nil {
			return err
		}
	}
	return nil
}

func (c Character) scatter(stack content.Stack) error {
	const spread, deepest = 0.7, 100
	goods, err := c.Make(stack.Item, stack.Count)
	if err != nil {
		return err
	}
	from, at := c.middle(), c.feet()
	offset := dmath.Yaw(c.w.RandOf(c.ID).Range(-math.Pi, math.Pi)).Rotate(dmath.Vec3{Z: spread})
	if ground, ok := movement.AllSolids.Ray(c.w, from, dmath.Vec3{Y: -deepest}); ok {
		at = ground.Point
	}
	// It goes neither through a wall nor over a ledge.
	_, walled := movement.AllSolids.Ray(c.w, from, offset)
	if ground, ok := movement.AllSolids.Ray(c.w, from.Add(offset), dmath.Vec3{Y: at.Y - from.Y - knee}); ok && !walled {
		at = ground.Point
	}
	_, err = SpawnLoot(c.w, Loot{Goods: goods, Position: at, Expires: c.w.Tick().Add(c.w.Ticks(c.rules.config.DropLifetime))})
	return err
}
