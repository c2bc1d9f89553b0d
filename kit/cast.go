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
	return ok && c.hindrance(&spell) == allowed
}

func (c Character) spell(i content.Index) (ability.Spell, bool) {
	known, _ := keyed.Get(c.Abilities, i)
	return ability.Resolve(known, c.rules.Content)
}

func (c Character) free() bool { return !c.Busy() && c.CanAct() && !c.Has(content.Teleporting) }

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
	if t.GlobalCooldown.Length > 0 && t.GlobalCooldown.Remaining(t.w.Tick()) == 0 {
		t.GlobalCooldown = Cooldown{}
	}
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
	if t.in.Interrupt {
		t.queued = press{}
	}
	if t.in.Ability != 0 {
		t.queued = press{t.in.Ability, t.in.Target, t.in.Point}
	}
	casting := t
	casting.aside = t.allowance()
	if t.queued.Ability != 0 {
		casting.startAbility()
	}
	if t.in.Door != 0 {
		t.useDoor()
	}
	if t.in.Consume != 0 {
		t.startUse()
	}
	switch {
	case t.Casting.Ability != 0:
		casting.runAbility()
	case t.Casting.Item != 0:
		t.runUse()
	}
}

// startAbility starts the queued press or refuses it, unless it can soon start.
func (t turn) startAbility() {
	p := t.queued
	spell, known := t.spell(p.Ability)
	l, why := lock{}, NotKnown
	if known {
		l, why = t.judge(&spell, p)
	}
	if (why == Busy || why == OnCooldown) && t.soonFree(&spell) {
		return
	}
	t.queued = press{}
	if why != allowed {
		t.refuse(p.Ability, why)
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
	casting := Casting{Ability: spell.Ability, Length: length}
	switch spell.Definition.Target {
	case "":
	case content.GroundTarget:
		casting.Point = l.feet
	default:
		casting.Target = l.target
	}
	if wait := t.w.Ticks(ability.Hasten(spell.Definition.GlobalCooldown, t.value(speed))); wait > 0 {
		t.GlobalCooldown = Cooldown{Of: spell.Ability, Start: t.w.Tick(), Length: wait}
	}
	t.begin(casting)
}

// soonFree reports whether the present cast and a spell's cooldowns will be over within
// [Config.CastQueue]. Nobody knows when a charge will be released.
func (t turn) soonFree(spell *ability.Spell) bool {
	wait := t.cooling(spell)
	if t.Busy() {
		if d := t.rules.Abilities.At(t.Casting.Ability); d != nil && d.Variant == content.Charged {
			return false
		}
		wait = max(wait, t.Casting.Length-t.w.Tick().Sub(t.Casting.Start)+1)
	}
	return t.step.Driver() != 0 && wait <= t.w.Ticks(t.rules.config.CastQueue)
}

func (t turn) runAbility() {
	spell, ok := t.spell(t.Casting.Ability)
	if !ok || !spell.Suits(t.Motion.Grounded) {
		t.finish(Cancelled)
		return
	}
	switch {
	case spell.Magic() && t.Has(content.Silenced):
		t.abandon(&spell, Silenced)
		return
	case spell.Definition.CancelOnMove && t.stirring():
		t.abandon(&spell, Moving)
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

// abandon cancels the cast, and tells its player why. A channel has fired already, so
// its cooldown starts.
func (t turn) abandon(spell *ability.Spell, why Refusal) {
	t.finish(Cancelled)
	t.refuse(spell.Ability, why)
	if spell.Definition.Variant == content.Channelled {
		t.startCooldown(spell)
	}
}

// holdLock checks the cast's target before it fires, and abandons the cast if that fails.
func (t turn) holdLock(spell *ability.Spell) (lock, bool) {
	d := spell.Definition
	switch {
	case d.NeedsTarget:
		l, seen := t.sighting(t.in.Target)
		l.aimed = seen
		return l, true
	case d.Target == "":
		return lock{target: t.in.Target}, true
	}
	l, why := t.verify(d, t.Casting.Target, t.Casting.Point)
	if why != allowed {
		t.abandon(spell, why)
	}
	return l, why == allowed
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
	l, held := t.holdLock(spell)
	if !held {
		return
	}
	paid := (elapsed == 0 || t.in.Held) && t.pay(spell)
	if !paid || elapsed >= t.Casting.Length {
		t.finish(Completed)
		t.startCooldown(spell)
	}
	if paid {
		t.fire(spell, l, elapsed%t.w.Ticks(shotInterval) != 0)
	}
}

func (t turn) complete(spell *ability.Spell) {
	l, held := t.holdLock(spell)
	if !held {
		return
	}
	if !t.pay(spell) {
		t.finish(Cancelled)
		t.refuse(spell.Ability, CannotAfford)
		return
	}
	t.finish(Completed)
	t.startCooldown(spell)
	t.fire(spell, l, false)
}

func (t turn) startCooldown(spell *ability.Spell) {
	length := t.w.Ticks(ability.Hasten(spell.Cooldown, t.value(t.rules.cooldownReduction)))
	t.Cooldowns = cooldown.Start(t.Cooldowns, spell.Ability, t.w.Tick(), length)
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
