package kit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/item"
	"github.com/foretick/foretick/kit/internal/resource"
	"github.com/foretick/foretick/kit/movement"
)

// ErrNotServer is returned on a client for what only the server may do.
var ErrNotServer = errors.New("only the server can do that")

// SpawnOptions describe a new character.
type SpawnOptions struct {
	// Creature names what it starts as. With none it has the initial attributes.
	Creature string
	// Owner is the player who drives it. With none it is a monster.
	Owner foretick.PlayerID
	// Kind overrides the choice of [PlayerKind] or [MonsterKind].
	Kind string
	// At is where it stands. The default is one of the level's spawn points.
	At *Place
	// Mindless keeps the kit from writing a monster's input, so that it stands
	// still unless a Gather of the game's own does.
	Mindless bool

	master foretick.EntityID
}

// Place is where a character's feet are, and the way that it faces.
type Place struct {
	Feet dmath.Vec3
	Yaw  float64
}

// Spawn makes a character on the server, with full resources. It fills in the
// kit's part of state, and keeps the game's.
func Spawn[S any, PS statePointer[S]](w *foretick.World, state S, options SpawnOptions) (Character, error) {
	if !w.IsServer() {
		return Character{}, ErrNotServer
	}
	if at := options.At; at != nil && !(at.Feet.IsFinite() && finite(at.Yaw)) {
		return Character{}, fmt.Errorf("spawn: the place %v is not finite", *at)
	}
	r, creature := rulesOf(w), content.Index(0)
	if options.Creature != "" {
		var err error
		if creature, err = lookUp(&r.Creatures, "creature", options.Creature); err != nil {
			return Character{}, err
		}
	}
	entity := foretick.SpawnOptions{Kind: options.kind(), Owner: options.Owner, ServerDriven: options.master != 0, Unpredicted: true}
	if err := foretick.CheckSpawn[S](w, entity); err != nil {
		return Character{}, fmt.Errorf("spawn: %w", err)
	}
	*PS(&state).KitState() = State{Creature: creature, Master: options.master}
	c, _ := Find(w, foretick.Spawn(w, state, entity))
	c.enter(options)
	return c, c.become(cmp.Or(r.Creatures.At(creature), new(content.Creature)))
}

// enter gives a new character its body and its home.
func (c Character) enter(options SpawnOptions) {
	c.takeShape()
	c.favoured = c.rules.config.FavourShooter && options.Owner != 0 && options.master == 0
	if at := options.At; at != nil {
		c.Motion = c.Mover().Place(c.w, at.Feet, at.Yaw)
	} else {
		c.Motion = c.Mover().Spawn(c.w, uint32(c.ID))
	}
	c.backstage.mind = mind{off: options.Mindless, steering: movement.Steering{Home: c.feet()}}
	if c.breed().brain != nil || c.rules.config.RespawnAtHome {
		c.backstage.mind.homeYaw = c.Motion.Yaw
	}
}

func spawnZero[S any, PS statePointer[S]](w *foretick.World, options SpawnOptions) (Character, error) {
	return Spawn[S, PS](w, *new(S), options)
}

func (o SpawnOptions) kind() string {
	switch {
	case o.Kind != "":
		return o.Kind
	case o.master != 0:
		return PetKind
	case o.Owner != 0:
		return PlayerKind
	}
	return MonsterKind
}

// become gives a new character all that its creature has.
func (c Character) become(d *content.Creature) error {
	r := c.rules
	c.takeNature(d)
	for _, name := range d.Equipment {
		c.Items.LastID++
		slot, _ := item.SlotOf(r.Content, r.Items.Named(name))
		worn := Item{Place: slot, Item: r.Items.Index(name), Seed: c.w.RandOf(c.ID).Uint32(), ID: c.Items.LastID, Count: 1}
		c.Items.Equipment, c.Ledger = keyed.Put(c.Items.Equipment, worn), item.Write(worn, c.Ledger, r.Content)
	}
	for _, name := range d.Buffs {
		c.stack(r.Buffs.Index(name), 0)
	}
	c.Attributes = r.graph.Settle(c.Attributes, c.Ledger)
	c.resize()
	c.fill()
	c.Gauges = resource.Measure(&c.Resources)

	var faults []error
	for _, known := range d.Abilities {
		faults = append(faults, c.Grant(known.Ability, known.Modules...))
	}
	for _, stack := range d.Inventory {
		_, err := c.Give(stack.Item, max(stack.Count, 1))
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// takeNature gives a character its creature's team, capacity, bases, bonuses and lacks.
func (c Character) takeNature(d *content.Creature) {
	r := c.rules
	c.Team, c.Attributes = uint8(d.Team), r.basesOf(d)
	c.enlist()
	c.Items.Capacity = uint16(cmp.Or(d.Capacity, content.DefaultCapacity))
	for i, bonus := range d.Bonuses {
		c.Ledger = attribute.Write(c.Ledger, attribute.Source{Kind: attribute.Creature}, i, r.Attributes.Index(bonus.Attribute), int64(bonus.Amount))
	}
	for _, name := range d.Without {
		c.Lacks |= 1 << r.pool(name)
	}
}

// basesOf returns a new list of a creature's attributes, not yet settled.
func (r *rules) basesOf(d *content.Creature) []Attribute {
	attributes := r.graph.Initial()
	for _, base := range d.Bases {
		attributes[r.Attributes.Index(base.Attribute)-1].Base = int32(base.Value)
	}
	return attributes
}

// tearDown ends what must not outlast a character.
func (c Character) tearDown() {
	if !c.w.IsServer() {
		return
	}
	c.sendReports()
	c.forgetRoute()
	c.w.Remove(c.Pet)
	if master, ok := Find(c.w, c.Master); ok && master.Pet == c.ID {
		master.Pet = 0
	}
}

// Summon gives a player's character a pet, on the ground near it, in place of any
// that it has. The pet appears within a box of a size.
func (c Character) Summon(creature string, box dmath.Vec3) (Character, error) {
	if !c.w.IsServer() {
		return Character{}, ErrNotServer
	}
	if c.w.DriverOf(c.ID) == 0 {
		return Character{}, errors.New("only a player can have a pet")
	}
	pet, err := c.rules.spawnPet(c.w, SpawnOptions{
		Creature: creature, Owner: c.w.OwnerOf(c.ID), At: &Place{Feet: c.groundWithin(box)}, master: c.ID,
	})
	if err != nil {
		return Character{}, err
	}
	c.w.Remove(c.Pet)
	c.Pet, pet.Team = pet.ID, c.Team
	return pet, nil
}

// groundWithin picks a spot that can be seen from the character and stood on, or
// else the character's own. It draws from a copy of the character's generator,
// since clients do not run it.
func (c Character) groundWithin(box dmath.Vec3) dmath.Vec3 {
	const tries, walkable = 8, 0.5
	feet, _ := c.Motion.Feet(c.w)
	mesh, rand := movement.Scenery(c.w), *c.w.RandOf(c.ID)
	rise := dmath.Vec3{Y: max(box.Y/2, c.Mover().Height(&c.Motion)/2)}
	for range tries {
		offset := dmath.Vec3{X: rand.Range(-box.X/2, box.X/2), Z: rand.Range(-box.Z/2, box.Z/2)}
		if _, walled := (movement.Triangles | movement.Doors).Ray(c.w, feet.Add(rise), offset); walled {
			continue
		}
		if ground, ok := mesh.Ray(feet.Add(rise).Add(offset), rise.Scale(-2)); ok && ground.Normal.Y > walkable {
			return ground.Point
		}
	}
	return feet
}
