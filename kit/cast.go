package kit

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/internal/cooldown"
	"github.com/foretick/foretick/kit/internal/item"
	"github.com/foretick/foretick/kit/internal/resource"
)

// The reasons for which [Character.Grant] refuses modules.
var (
	ErrNoModuleSlot = ability.ErrNoSlot
	ErrTwoTypes     = ability.ErrTwoTypes
)

// leastHold is the least time for which a full charge can be held.
const leastHold = time.Second

// Grant teaches an ability, with modules in place of any that it had.
func (c Character) Grant(name string, modules ...string) error {
	i, err := lookUp(&c.rules.Abilities, "ability", name)
	if err != nil {
		return err
	}
	attached := make([]content.Index, len(modules))
	for n, module := range modules {
		if attached[n], err = lookUp(&c.rules.Modules, "module", module); err != nil {
			return err
		}
	}
	known, err := ability.Learn(c.rules.Content, i, attached)
	if err != nil {
		return fmt.Errorf("grant %q: %w", name, err)
	}
	c.Abilities = keyed.Put(c.Abilities, known)
	return nil
}

// Forget takes an ability away, and cancels a cast of it. Its cooldown runs on.
func (c Character) Forget(name string) error {
	i, err := lookUp(&c.rules.Abilities, "ability", name)
	if err != nil {
		return err
	}
	if c.Casting.Ability == i {
		c.Interrupt()
	}
	c.Abilities = keyed.Delete(c.Abilities, i)
	return nil
}

// Interrupt cancels a cast or a use, with no cost and no cooldown.
func (c Character) Interrupt() {
	if c.Busy() && c.simulated() {
		c.finish(Cancelled)
	}
}

// Ready reports whether the character could start an ability now, leaving aside
// its conditions and its target.
func (c Character) Ready(name string) bool {
	spell, ok := c.spell(c.rules.Abilities.Index(name))
	return ok && c.ready(&spell)
}

func (c Character) spell(i content.Index) (ability.Spell, bool) {
	known, _ := keyed.Get(c.Abilities, i)
	return ability.Resolve(known, c.rules.Content)
}

func (c Character) free() bool { return !c.Busy() && c.CanAct() && !c.Has(content.Teleporting) }

func (c Character) ready(spell *ability.Spell) bool {
	return c.free() && cooldown.Ready(c.Cooldowns, spell.Ability, c.w.Tick()) &&
		spell.Suits(c.Motion.Grounded) && c.affords(c.price(spell))
}

func (c Character) begin(casting Casting) {
	casting.Start = c.w.Tick()
	if c.Casting = casting; casting.Length > 0 {
		foretick.Emit(c.w, c.ID, Cast{Ability: casting.Ability, Item: casting.Item, Stage: Started})
	}
}

// finish leaves the timing as it is, which saves sending it.
func (c Character) finish(stage CastStage) {
	foretick.Emit(c.w, c.ID, Cast{Ability: c.Casting.Ability, Item: c.Casting.Item, Stage: stage})
	c.Casting.Ability, c.Casting.Item = 0, 0
}

func (t turn) pruneCooldowns() {
	t.Cooldowns = cooldown.Prune(t.Cooldowns, t.w.Tick())
	t.ItemCooldowns = cooldown.Prune(t.ItemCooldowns, t.w.Tick())
}

// cast starts what was pressed, and then runs the cast, so that one that takes no
// time ends on the tick of its press.
func (t turn) cast() {
	t.backstage.target = t.in.Target
	if t.in.Dismount && t.CanAct() {
		t.Dismount()
	}
	if t.Busy() && (t.in.Interrupt || !t.CanAct()) {
		t.Interrupt()
	}
	if t.in.Ability != 0 {
		t.startAbility()
	}
	if t.in.Consume != 0 {
		t.startUse()
	}
	switch {
	case t.Casting.Ability != 0:
		t.runAbility()
	case t.Casting.Item != 0:
		t.runUse()
	}
}

func (t turn) startAbility() {
	spell, ok := t.spell(t.in.Ability)
	if !ok || !t.ready(&spell) || !t.permits(&spell) {
		return
	}
	speed := t.rules.castSpeed
	if spell.Physical() {
		speed = t.rules.attackSpeed
	}
	length := t.w.Ticks(ability.Hasten(spell.CastTime, t.value(speed)))
	if spell.Definition.Variant == content.Channelled {
		length = max(length, 1)
	}
	t.begin(Casting{Ability: spell.Ability, Length: length})
}

// permits checks what depends on who casts, and at whom.
func (t turn) permits(spell *ability.Spell) bool {
	d := spell.Definition
	if d.Pet != nil && t.step.Driver() == 0 {
		return false
	}
	if d.NeedsTarget {
		target, ok := t.targetFeet()
		feet, _ := t.Motion.Feet(t.w)
		if !ok || spell.Range() > 0 && feet.Dist(target) > spell.Range() {
			return false
		}
	}
	if len(d.Conditions) == 0 {
		return true
	}
	rand := *t.step.Rand() // a refused cast draws nothing
	return t.scene(&rand).holds(d.Conditions)
}

// targetFeet returns where the caster saw its selected target.
func (t turn) targetFeet() (dmath.Vec3, bool) {
	if t.in.Target == t.ID {
		return t.Motion.Feet(t.w)
	}
	pose, ok := t.step.Rewind(t.ID).PoseOf(t.in.Target)
	return pose.Position, ok && !t.hides(t.in.Target)
}

// hides reports an entity that the game keeps secret from the character's player.
func (c Character) hides(id foretick.EntityID) bool {
	return c.w.Exists(id) && !c.w.CanSee(c.w.OwnerOf(c.ID), id)
}

func (t turn) runAbility() {
	spell, ok := t.spell(t.Casting.Ability)
	if !ok || !spell.Suits(t.Motion.Grounded) {
		t.finish(Cancelled)
		return
	}
	elapsed := t.w.Tick().Sub(t.Casting.Start)
	switch over := elapsed - t.Casting.Length; spell.Definition.Variant {
	case content.Charged:
		t.charge(&spell, over)
	case content.Channelled:
		t.channel(&spell, elapsed)
	default:
		if over >= 0 {
			t.complete(&spell)
		}
	}
}

// charge runs a charge that has been full for over ticks, which are negative while
// it fills.
func (t turn) charge(spell *ability.Spell, over foretick.Ticks) {
	switch {
	case !t.in.Held && over >= 0:
		t.complete(spell)
	case !t.in.Held:
		t.finish(Cancelled)
		t.startCooldown(spell)
	case over >= max(2*t.Casting.Length, t.w.Ticks(leastHold)):
		t.finish(Cancelled)
	}
}

func (t turn) channel(spell *ability.Spell, elapsed foretick.Ticks) {
	const shotInterval = 200 * time.Millisecond
	paid := (elapsed == 0 || t.in.Held) && t.pay(spell)
	if !paid || elapsed >= t.Casting.Length {
		t.finish(Completed)
		t.startCooldown(spell)
	}
	if paid {
		t.fire(spell, elapsed%t.w.Ticks(shotInterval) != 0)
	}
}

func (t turn) complete(spell *ability.Spell) {
	if !t.pay(spell) {
		t.finish(Cancelled)
		return
	}
	t.finish(Completed)
	t.startCooldown(spell)
	t.fire(spell, false)
}

func (t turn) startCooldown(spell *ability.Spell) {
	length := t.w.Ticks(ability.Hasten(spell.Cooldown, t.value(t.rules.cooldownReduction)))
	t.Cooldowns = cooldown.Start(t.Cooldowns, spell.Ability, t.w.Tick(), length)
}

// price is what a cast takes from each pool.
type price [content.MaxResources]float64

func (c Character) price(spell *ability.Spell) (p price) {
	add := func(costs []content.Cost) {
		for _, cost := range costs {
			p[c.rules.pool(cost.Resource)] += cost.Amount
		}
	}
	add(spell.Definition.Costs)
	for _, i := range spell.Modules {
		if module := c.rules.Modules.At(i); module != nil {
			add(module.Costs)
		}
	}
	var sum float64
	for i := range p {
		p[i] = max(p[i], 0)
		sum += p[i]
	}
	if spell.Blood {
		return price{resource.Health: sum}
	}
	return p
}

// affords refuses a price in health that would leave none.
func (c Character) affords(p price) bool {
	for i, amount := range p {
		if !resource.Covers(&c.Resources[i], amount) {
			return false
		}
	}
	return p[resource.Health] == 0 || resource.Survives(&c.Resources[resource.Health], p[resource.Health])
}

// pay takes the whole price, or nothing.
func (c Character) pay(spell *ability.Spell) bool {
	p := c.price(spell)
	if !c.affords(p) {
		return false
	}
	for i, amount := range p {
		resource.Add(&c.Resources[i], c.w, -amount)
	}
	return true
}

func (t turn) startUse() {
	d := t.rules.Items.At(t.in.Consume)
	if d == nil || d.Use == nil || t.step.Driver() == 0 || !t.free() || !cooldown.Ready(t.ItemCooldowns, t.in.Consume, t.w.Tick()) {
		return
	}
	for _, stack := range t.Items.Inventory {
		if stack.Item == t.in.Consume && int(stack.Count) >= d.Use.Charges {
			t.begin(Casting{Item: stack.Item, Stack: stack.ID, Length: t.w.Ticks(d.Use.Time)})
			return
		}
	}
}

func (t turn) runUse() {
	now, using := t.w.Tick(), t.Casting
	if now.Sub(using.Start) < using.Length {
		return
	}
	use := t.rules.Items.At(using.Item).Use
	stack, _ := item.Find(t.Items.Inventory, using.Stack)
	if stack.Item != using.Item || !cooldown.Ready(t.ItemCooldowns, using.Item, now) || item.Take(&t.Items, stack.ID, max(use.Charges, 1)) != nil {
		t.finish(Cancelled)
		return
	}
	t.finish(Completed)
	t.ItemCooldowns = cooldown.Start(t.ItemCooldowns, using.Item, now, t.w.Ticks(use.Cooldown))
	rand := dmath.NewRand(t.step.Rand().Uint64())
	t.scene(&rand).run(use.Actions)
}
