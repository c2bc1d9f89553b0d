package kit

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// lootKind is the name of the kind.
const lootKind = "loot"

// lootReach is how far from its feet a character can pick up loot.
const lootReach = 3

// ErrNoLoot is returned for loot that is gone, too far away or behind a wall.
var ErrNoLoot = errors.New("there is no such loot within reach")

// Loot is goods that lie on the ground. Use it as it is, or embed it in a struct of your
// own, which may leave Goods empty and hold something else, such as gold.
//
//foretick:gen
type Loot struct {
	Goods    Goods      `lasting:""`
	Position dmath.Vec3 `lasting:"" foretick:"step=0.01"`
	// Expires is the tick on which it vanishes, or zero for never.
	Expires foretick.Tick `lasting:""`
}

func (l *Loot) kitLoot() *Loot { return l }

type lootHolder interface{ kitLoot() *Loot }

type lootPointer[S any] interface {
	*S
	lootHolder
}

// LootKind declares loot, whose state S is or embeds [Loot]. It is seen from 15 m.
func LootKind[S wire.Coded[S], PS lootPointer[S]](k *Kit) foretick.Kind[S, foretick.NoInput] {
	k.spawnLoot = func(w *foretick.World, l Loot) foretick.EntityID {
		var state S
		*PS(&state).kitLoot() = l
		return foretick.Spawn(w, state, foretick.SpawnOptions{Unpredicted: true})
	}
	expire := func(s foretick.Step, state *S, _ *foretick.NoInput) {
		if at := PS(state).kitLoot().Expires; at != 0 && !s.Tick().Before(at) {
			s.Remove(s.Entity())
		}
	}
	return foretick.Kind[S, foretick.NoInput]{
		Name: lootKind, Range: 15, Hysteresis: 0.2,
		Controllers: []foretick.Controller[S, foretick.NoInput]{{Name: "expiry", Step: expire}},
		Pose: func(state *S, _ foretick.Time) foretick.Pose {
			return foretick.Pose{Position: PS(state).kitLoot().Position, Rotation: dmath.Yaw(0)}
		},
	}
}

// SpawnLoot puts loot on the ground, on the server. The game must declare a [LootKind].
func SpawnLoot(w *foretick.World, l Loot) (foretick.EntityID, error) {
	r := rulesOf(w)
	switch {
	case !w.IsServer():
		return 0, ErrNotServer
	case r.spawnLoot == nil:
		return 0, errors.New("the game has no loot: add kit.LootKind to Game.Declares")
	}
	if err := l.Codec().Quantize(&l, nil); err != nil {
		return 0, fmt.Errorf("spawn loot: %w", err)
	}
	id := r.spawnLoot(w, l)
	if r.config.LootSpawned != nil {
		r.config.LootSpawned(w, id)
	}
	return id, nil
}

// Drop is [Character.Remove] that leaves the goods at the character's feet, as loot.
func (c Character) Drop(id uint32, count int) (loot foretick.EntityID, err error) {
	before := c.Items
	goods, err := c.Remove(id, count)
	if err == nil {
		feet, _ := c.Motion.Feet(c.w)
		loot, err = SpawnLoot(c.w, Loot{Goods: goods, Position: feet})
	}
	if err != nil {
		c.Items = before
	}
	return loot, err
}

// PickUp moves loot within 3 m into the inventory, on the server. The loot is gone at
// once, so of two characters who reach for it in one tick the second gets [ErrNoLoot].
func (c Character) PickUp(id foretick.EntityID) error {
	switch {
	case !c.w.IsServer():
		return ErrNotServer
	case !c.Alive():
		return ErrDead
	case c.rules.spawnLoot == nil:
		return ErrNoLoot
	}
	state, ok := foretick.Get[lootHolder](c.w, id)
	if !ok || c.hides(id) || !c.canReach(state.kitLoot().Position) {
		return ErrNoLoot
	}
	if goods := state.kitLoot().Goods; goods.Count > 0 {
		if _, err := c.Receive(goods); err != nil {
			return err
		}
	}
	if c.rules.config.LootTaken != nil {
		c.rules.config.LootTaken(c, id)
	}
	c.w.Remove(id)
	return nil
}

func (c Character) canReach(ground dmath.Vec3) bool {
	const lift = 0.25 // keeps the line of sight off the floor
	if feet, ok := c.Motion.Feet(c.w); !ok || feet.Dist(ground) > lootReach {
		return false
	}
	return !c.screened(c.middle(), ground.Add(dmath.Vec3{Y: lift}))
}
