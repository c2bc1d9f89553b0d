package kit

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
)

// sleepMargin is how much further than [Config.SleepDistance] a monster must be to fall asleep,
// so that one at the edge does not do so again and again.
const sleepMargin = 10

// dozeOff puts a monster to sleep if no player is near and it has nothing to finish. It
// reports whether it did.
func (t turn) dozeOff() bool {
	distance := t.rules.config.SleepDistance
	if distance == 0 || !t.onBeat() || !t.atLeisure() {
		return false
	}
	feet := t.feet()
	near := func(player dmath.Vec3) bool { return player.Dist(feet) <= distance+sleepMargin }
	return !slices.ContainsFunc(t.muster().players, near) && t.w.Sleep(t.ID)
}

// atLeisure reports whether nothing but a monster's strolling would be put off by its sleep. A
// dead one stays awake, since rules count the time to its respawn or removal.
func (t turn) atLeisure() bool {
	m := &t.backstage.mind
	engaged := m.foe != 0 || m.brain.stage != calm || m.brain.duty == sent || t.InCombat || t.Busy() || t.rush != rush{}
	standing := t.Motion.Grounded && t.Motion.Platform == 0
	timed := func(b Buff) bool {
		d := t.rules.Buffs.At(b.Buff)
		return d != nil && (!d.Permanent || d.Interval > 0)
	}
	if engaged || !standing || !t.Alive() || t.Master != 0 || slices.ContainsFunc(t.Buffs, timed) {
		return false
	}
	for pool := range t.rules.resources {
		if current, most := t.level(pool); current < most && t.rules.regeneration[pool] > 0 {
			return false
		}
	}
	return true
}

// wakeMonsters wakes those that a player's character has come near.
func (t turn) wakeMonsters() {
	distance := t.rules.config.SleepDistance
	if distance == 0 || t.step.Driver() == 0 || !t.onBeat() || !t.w.IsServer() {
		return
	}
	for id, state := range foretick.Sleepers[StateHolder](t.w, t.feet(), distance) {
		if !state.KitState().backstage.mind.off {
			t.w.Wake(id)
		}
	}
}
