package kit

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

const (
	defaultLeash = 40
	// A monster gives up on a foe that it can neither reach nor attack for stalemate.
	stalemate = 8 * time.Second
	// One that is not back from a fight after lateReturn is put there.
	lateReturn = 30 * time.Second
	// nearEnough is the distance within which a monster has got to a place.
	nearEnough = 0.5
)

// stage is what a brain is doing:
//
//	calm ──threat──▶ fighting ──no foe left──▶ returning ──back──▶ calm
//
// Death makes it calm. A pet skips returning.
type stage uint8

const (
	calm stage = iota
	fighting
	returning
)

// brain is the part of a mind that a creature asks for with its key brain.
type brain struct {
	stage stage
	// waited counts the ticks of a stalemate, of the way back, or of being dead.
	waited foretick.Ticks
	// anchor is where the fight began.
	anchor  dmath.Vec3
	threats []threat
	// ordered is the foe that the rules have set. The taunter holds for taunted more ticks.
	ordered, taunter foretick.EntityID
	taunted          foretick.Ticks

	// post is where it goes while it is calm, if duty says that it has one.
	duty duty
	post dmath.Vec3
	// camp is its camp's place among the level's markers, plus 1. Stop is the post's place
	// in that camp's patrol.
	camp uint32
	stop uint16
}

// duty is why a calm monster is away from home.
type duty uint8

const (
	atHome duty = iota
	onPatrol
	sent
)

// ErrNoBrain is returned for what only a monster or pet with a brain can do.
var ErrNoBrain = errors.New("the character is not a monster whose creature has a brain")

// Home returns the place that a monster keeps to. It starts as the one where it spawned.
// Only the server knows it.
func (c Character) Home() Place {
	return Place{Feet: c.backstage.mind.steering.Home, Yaw: c.backstage.mind.homeYaw}
}

// SetHome changes the place that a monster keeps to, and ends a patrol or a [Character.GoTo].
func (c Character) SetHome(home Place) error {
	switch m := &c.backstage.mind; {
	case !c.w.IsServer():
		return ErrNotServer
	case !home.Feet.IsFinite() || !finite(home.Yaw):
		return fmt.Errorf("set home: the place %v is not finite", home)
	default:
		m.steering.Home, m.homeYaw, m.brain.duty = home.Feet, home.Yaw, atHome
		return nil
	}
}

// GoTo has a monster run to a point whenever it is not fighting, and stand there. That
// lasts until it respawns, or is given a home.
func (c Character) GoTo(point dmath.Vec3) error {
	switch b := &c.backstage.mind.brain; {
	case !c.w.IsServer():
		return ErrNotServer
	case c.breed().brain == nil || c.w.DriverOf(c.ID) != 0:
		return ErrNoBrain
	case !point.IsFinite():
		return fmt.Errorf("go to: the point %v is not finite", point)
	default:
		b.duty, b.post = sent, point
		return nil
	}
}

// think writes the input of a monster or pet that has a brain.
func (t turn) think(d *content.Brain) {
	b := &t.backstage.mind.brain
	pose, _ := t.w.PoseOf(t.ID)
	t.in.Aim = wire.AimFromAngles(pose.Rotation.Yaw(), 0)
	if !t.Alive() {
		t.lieDead(d)
		return
	}
	if b.stage == returning {
		t.goBack()
		return
	}
	switch foe, ok := t.weighFoes(cmp.Or(d.Leash, defaultLeash)); {
	case ok:
		t.fight(foe)
	case b.stage == fighting:
		t.giveUp()
	default:
		t.passTime(d)
	}
}

func (t turn) lieDead(d *content.Brain) {
	b := &t.backstage.mind.brain
	if b.stage != calm {
		t.calmDown()
	}
	if d.Respawn == 0 || t.Master != 0 {
		return
	}
	b.waited++
	if b.waited >= t.w.Ticks(d.Respawn) {
		if b.duty == sent {
			b.duty = atHome
		}
		t.Respawn()
	}
}

// calmDown makes a brain forget its fight.
func (c Character) calmDown() {
	if m := &c.backstage.mind; c.breed().brain != nil {
		m.foe, m.brain = 0, brain{duty: m.brain.duty, post: m.brain.post, camp: m.brain.camp, stop: m.brain.stop}
	}
}

func (t turn) weighFoes(leash float64) (Character, bool) {
	b := &t.backstage.mind.brain
	if master, ok := Find(t.w, t.Master); ok {
		b.anchor = master.feet()
	} else if b.stage == calm {
		b.anchor = t.feet()
	}
	t.forgive(leash)
	if len(b.threats) == 0 && (t.looksRound() || b.stage == fighting && t.sight() > 0) {
		if seen, ok := Find(t.w, t.nearestEnemy(t.sight())); ok && seen.feet().Dist(b.anchor) <= leash {
			t.AddThreat(seen.ID, 0)
		}
	}
	foe, ok := t.confirmFoe(t.greatestThreat())
	if ok {
		b.stage = fighting
	}
	return foe, ok
}

func (t turn) fight(foe Character) {
	b := &t.backstage.mind.brain
	if t.attack(foe) {
		b.waited = 0
		return
	}
	if t.closeIn(foe) || b.ordered != 0 {
		b.waited = 0
		return
	}
	b.waited++
	if b.waited >= t.w.Ticks(stalemate) {
		t.giveUp()
	}
}

// giveUp ends a fight. A monster is whole again, and goes back to where the fight began.
func (t turn) giveUp() {
	b := &t.backstage.mind.brain
	anchor := b.anchor
	t.calmDown()
	if t.Master == 0 {
		b.stage, b.anchor = returning, anchor
		t.Interrupt()
		t.recuperate()
	}
}

func (t turn) recuperate() {
	for _, borne := range t.Buffs {
		if d := t.rules.Buffs.At(borne.Buff); d.Debuff && !d.Permanent {
			t.strip(borne)
		}
	}
	t.settle()
	t.leaveCombat()
	t.fill()
}

func (t turn) goBack() {
	b := &t.backstage.mind.brain
	b.waited++
	way := t.walkTo(b.anchor, 2*nearEnough, t.Mover().Config().RunSpeed)
	if way == underWay && b.waited < t.w.Ticks(lateReturn) {
		return
	}
	if way != arrived {
		t.put(Place{Feet: b.anchor, Yaw: t.Home().Yaw})
	}
	t.calmDown()
	t.recuperate()
}

// passTime is what a calm monster or pet does.
func (t turn) passTime(d *content.Brain) {
	m, gaits := &t.backstage.mind, t.Mover().Config()
	master, isPet := Find(t.w, t.Master)
	switch home := t.Home(); {
	case m.brain.duty == sent:
		t.walkTo(m.brain.post, nearEnough, gaits.RunSpeed)
	case m.brain.duty == onPatrol:
		t.patrol()
	case isPet:
		t.walkTo(master.feet(), heelRange, gaits.RunSpeed)
		t.in.Sprint = t.feet().Dist(master.feet()) > 4*heelRange
	case d.Wander > 0 && t.feet().Dist(home.Feet) <= d.Wander+2*nearEnough:
		m.steering.Goal, m.steering.Range = movement.Wander, d.Wander
		t.in.Input = t.Mover().Steer(t.step, &t.Motion, &m.steering)
	case t.walkTo(home.Feet, nearEnough, gaits.WalkSpeed) == arrived:
		t.in.Aim = wire.AimFromAngles(home.Yaw, 0)
	}
}
