package kit

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/resource"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/kit/region"
)

// ErrInCombat is returned for a teleport during combat.
var ErrInCombat = errors.New("the character is in combat")

// gait is what a character's attributes and buffs say about its movement.
type gait struct {
	Run, Sprint, Jump, Gravity float64
	Helpless, Rooted           bool
}

func (c Character) gait() gait {
	r := c.rules
	return gait{
		Run: c.percent(r.runSpeed), Sprint: c.percent(r.sprintSpeed), Jump: c.percent(r.jumpSpeed), Gravity: c.percent(r.gravity),
		Helpless: !c.CanAct(), Rooted: c.Has(content.Rooted),
	}
}

// conditions returns those of this tick's move at a gait.
func (t turn) conditions(g gait) movement.Conditions {
	conditions := movement.Conditions{
		RunScale: g.Run, SprintScale: g.Sprint, JumpScale: g.Jump, GravityScale: g.Gravity,
		Stamina: t.Resources[resource.Stamina].Current, IgnoreInput: g.Helpless, RefuseJump: t.Busy(), Rooted: g.Rooted,
	}
	if t.Casting.Ability != 0 {
		spell, ok := t.spell(t.Casting.Ability)
		conditions.Hover = ok && spell.Aerial()
	}
	// A rush takes the place of the input.
	if t.rush.active() && !g.Helpless && !g.Rooted {
		conditions.Rooted = true
		if t.rush.Left > 0 {
			conditions.Forced = t.rush.Velocity
		}
	}
	return conditions
}

func (t turn) move() {
	t.takeShape() // an import may have changed the creature
	t.followCourses()
	g := t.gait()
	if g.Helpless || g.Rooted {
		t.breakRush()
	}
	conditions := t.conditions(g)
	outcome := t.Mover().StepAmong(t.step, &t.Motion, &t.in.Input, conditions, t.obstacles(conditions.Forced))
	if outcome.StaminaSpent > 0 {
		resource.Add(&t.Resources[resource.Stamina], t.w, -outcome.StaminaSpent)
	}
	if outcome.Respawned {
		t.forgetMomentum()
		t.goHome()
	}
	t.countRush()
	t.crossRegions()
	t.wakeMonsters()
}

func (c Character) percent(i content.Index) float64 { return float64(c.value(i)) / 100 }

// Push adds an impulse, as [movement.State.Push] does. Unlike that, it is allowed for by
// [Config.FavourShooter].
func (c Character) Push(impulse dmath.Vec3) { c.push(impulse, 0) }

// push adds an impulse from a source. One from the character itself is no disturbance, since
// its client foresees that.
func (c Character) push(impulse dmath.Vec3, source foretick.EntityID) {
	switch {
	case !c.simulated():
	case source == c.ID:
		c.Motion.Push(c.w, impulse)
	default:
		c.disturb(func() { c.Motion.Push(c.w, impulse) })
	}
}

// Teleport moves a character at once, unless it is in combat.
func (c Character) Teleport(to Place) error {
	switch {
	case c.InCombat:
		return ErrInCombat
	case !to.Feet.IsFinite() || !finite(to.Yaw):
		return fmt.Errorf("teleport: the place %v is not finite", to)
	}
	c.put(to)
	return nil
}

// forgetMomentum ends what a character's past movement has set going, when it is put elsewhere.
func (c Character) forgetMomentum() { c.rush, c.backstage.courses = rush{}, nil }

func (c Character) put(at Place) {
	c.forgetMomentum()
	c.Mover().Teleport(c.w, c.ID, &c.Motion, at.Feet, at.Yaw)
}

// goHome puts a monster that keeps to a home there, and reports whether it did.
func (c Character) goHome() bool {
	homely := c.w.IsServer() && c.w.OwnerOf(c.ID) == 0 && (c.rules.config.RespawnAtHome || c.breed().brain != nil)
	if homely {
		c.put(c.Home())
	}
	return homely
}

// Arrive moves a character at once to one of the level's spawn points that have a
// name, even in combat.
func (c Character) Arrive(point string) error {
	points := foretick.Loaded[*level.Level](c.w).SpawnsNamed(point)
	if len(points) == 0 {
		return fmt.Errorf("the level has no spawn point named %q", point)
	}
	at := points[uint64(c.ID)%uint64(len(points))]
	c.put(Place{at.Position, at.Yaw})
	return nil
}

// Respawn moves a character to one of the level's spawn points, out of combat,
// alive and with full resources. A monster with a brain goes to its home instead, and
// so does any other under [Config.RespawnAtHome].
func (c Character) Respawn() {
	if !c.simulated() {
		return
	}
	c.forgetMomentum()
	if !c.goHome() {
		c.Mover().Respawn(c.w, c.ID, &c.Motion)
	}
	c.calmDown()
	c.leaveCombat()
	c.Revive(0, content.MaxNumber)
	c.fill()
}

func (t turn) crossRegions() {
	l := foretick.Loaded[*level.Level](t.w)
	if len(l.Regions) == 0 {
		return
	}
	feet, ok := t.Motion.Feet(t.w)
	if !ok {
		return
	}
	due := region.Track(t.step, &t.Region, feet, t.Has(content.Teleporting))
	if left := due.Exited.In(l); left != nil {
		t.runRegion(left, left.Exit, false)
		t.Ledger = attribute.Erase(t.Ledger, regionSource(due.Exited))
	}
	entered := due.Entered.In(l)
	if entered != nil {
		t.holdBonuses(due.Entered, entered.Enter, 0)
		t.holdBonuses(due.Entered, entered.Stay, len(entered.Enter))
	}
	if due.Exited != 0 || due.Entered != 0 {
		t.settle() // once, so that no maximum dips between two regions
	}
	if entered != nil {
		t.runRegion(entered, entered.Enter, false)
	}
	if inside := due.Stayed.In(l); inside != nil {
		t.runRegion(inside, inside.Stay, true)
	}
}

func regionSource(id region.ID) attribute.Source {
	return attribute.Source{Kind: attribute.Region, ID: uint32(id)}
}

// holdBonuses writes the bonuses among a region's actions to the ledger's lines
// from firstLine on, where they stay until the exit.
func (t turn) holdBonuses(id region.ID, actions []level.Action, firstLine int) {
	for i, a := range actions {
		if a.Kind == level.HoldBonus {
			amount := int64(dmath.Clamp(a.Amount, -content.MaxNumber, content.MaxNumber))
			t.Ledger = attribute.Write(t.Ledger, regionSource(id), firstLine+i, t.rules.Attributes.Index(a.Name), amount)
		}
	}
}

// runRegion carries out a region's other actions. While staying, an amount is
// that of a second.
func (t turn) runRegion(r *level.Region, actions []level.Action, staying bool) {
	for _, a := range actions {
		switch a.Kind {
		case level.ApplyBuff:
			t.apply(t.rules.Buffs.Index(a.Name), 0)
		case level.ChangeResource:
			b := blow{amount: a.Amount, periodic: staying, trickle: staying}
			if staying {
				b.amount *= t.w.Dt()
			}
			t.change(t.rules.pool(a.Name), b)
		case level.RunCustom:
			if run := t.rules.config.RegionActions[a.Name]; run != nil {
				run(t.Character, r)
			}
		}
	}
}

// checkRegions reports the actions of a level that name what the content or the game lacks.
func (k *Kit) checkRegions(l *level.Level, c *content.Content) error {
	var faults []error
	for _, r := range l.Regions {
		for _, actions := range [][]level.Action{r.Enter, r.Stay, r.Exit} {
			for _, a := range actions {
				if err := k.checkRegionAction(a, c); err != nil {
					faults = append(faults, fmt.Errorf("region %q: %w", r.Name, err))
				}
			}
		}
	}
	return errors.Join(faults...)
}

func (k *Kit) checkRegionAction(a level.Action, c *content.Content) error {
	if a.Kind == level.RunCustom {
		if k.config.RegionActions[a.Name] == nil {
			return fmt.Errorf("action %q has no code: add it to Config.RegionActions", a.Name)
		}
		return nil
	}
	if a.Kind == level.ApplyBuff {
		_, err := lookUp(&c.Buffs, "buff", a.Name)
		return err
	}
	i, err := lookUp(&c.Attributes, "attribute", a.Name)
	if err == nil && a.Kind == level.ChangeResource && !c.Attributes.At(i).Resource {
		return fmt.Errorf("attribute %q is not a resource", a.Name)
	}
	return err
}
