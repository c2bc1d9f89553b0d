package scripts

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
)

const (
	// longHidden is how long before and after a tick an enemy must be out of sight, for it to
	// count as hidden on that tick.
	longHidden = time.Second
	// judgedRange is well within the range at which a player is sent at all.
	judgedRange = 90
	// peekInterval is the ticks between two tries of what a peek would show, which take many rays.
	peekInterval = 10
)

// stagePeek turns sight culling on, and puts the walkers in two teams.
func stagePeek(config *rules.Config, players int) error {
	config.Culling, config.Teams = true, true
	return stageWalk(config, players)
}

// stance is where a character stands.
type stance struct {
	feet   dmath.Vec3
	height float64
	team   foretick.Team
}

func stanceOf(w *foretick.World, id foretick.EntityID, f *rules.Fighter, feet dmath.Vec3) stance {
	return stance{feet, kit.Of(w, id, f).Mover().Height(&f.Motion), w.TeamOf(id)}
}

// sees casts exact rays from the eye to the top, middle and bottom of a body, and to four
// points round its shoulders and its knees.
func (s stance) sees(scenery *collide.Mesh, body stance) bool {
	const eyeDrop, sole = 0.15, 0.05
	eye := s.feet.Add(dmath.Vec3{Y: s.height - eyeDrop})
	open := func(x, y, z float64) bool {
		_, blocked := scenery.Ray(eye, body.feet.Add(dmath.Vec3{X: x, Y: y, Z: z}).Sub(eye))
		return !blocked
	}
	round := func(y float64) bool {
		return open(bodyRadius, y, 0) || open(-bodyRadius, y, 0) || open(0, y, bodyRadius) || open(0, y, -bodyRadius)
	}
	return open(0, body.height, 0) || open(0, body.height/2, 0) || open(0, sole, 0) || round(body.height-bodyRadius) || round(bodyRadius)
}

// lookout judges each player's screen on each tick. The eye is where the client draws its
// own character, and an enemy is where the server had it at the time that the client draws
// others. It shares nothing with the culling but the level.
type lookout struct {
	lab *lab.Lab
	// past holds the stances of the last ticks.
	past    map[foretick.Tick]map[foretick.EntityID]stance
	watches map[watchKey]*watch
}

type watchKey struct {
	player int
	enemy  foretick.EntityID
}

// watch is what one player has seen of one enemy.
type watch struct {
	// inSight means that it was on the last tick, and popped that it has been missing from the
	// screen since it came into sight.
	inSight, popped bool
	// unseen counts the ticks since it was in sight. Pending holds the last of them, which
	// count only if it stays out of sight.
	unseen  int
	pending []unseenTick
}

// unseenTick says whether an enemy was drawn all the same, and what a peek found, if one was tried.
type unseenTick struct{ drawn, tried, peekable bool }

func judgeSight(l *lab.Lab) error {
	declare(l, "sightings", "pop_ins", "pop_in_ticks", "hidden_ticks", "hidden_sent", "peeks", "peeks_seeing")
	l.Share("hidden_peekable_share", "peeks_seeing", "peeks")
	l.Share("hidden_sent_share", "hidden_sent", "hidden_ticks")
	o := &lookout{l, map[foretick.Tick]map[foretick.EntityID]stance{}, map[watchKey]*watch{}}
	l.OnTick(func() {
		o.remember()
		for _, p := range l.Players() {
			o.judge(p)
		}
	})
	return inspectMovement(l)
}

func (o *lookout) remember() {
	const kept = 4 * time.Second
	w, stances := o.lab.Server.World(), map[foretick.EntityID]stance{}
	for id, f := range foretick.All[*rules.Fighter](w) {
		pose, _ := w.PoseOf(id)
		stances[id] = stanceOf(w, id, f, pose.Position)
	}
	o.past[w.Tick()] = stances
	delete(o.past, w.Tick().Add(-w.Ticks(kept)))
}

func (o *lookout) judge(p *lab.Player) {
	view := p.Client.View()
	own := rules.Own(p.Client, view)
	if own == nil || p.Client.Status() != client.Synchronised {
		return
	}
	w, at := o.lab.Server.World(), view.Time
	self := stanceOf(w, own.ID, own.State.(*rules.Fighter), own.Pose.Position)
	for id, enemy := range o.past[at.Tick] {
		if next, ok := o.past[at.Tick.Add(1)][id]; ok && next.feet.Dist(enemy.feet) < 2 { // it has not respawned
			enemy.feet = enemy.feet.Lerp(next.feet, at.Since(at.Tick))
		}
		key := watchKey{p.Index, id}
		if enemy.team == self.team || enemy.feet.Dist(self.feet) > judgedRange {
			delete(o.watches, key)
			continue
		}
		if o.watches[key] == nil {
			o.watches[key] = new(watch)
		}
		watch, drawn := o.watches[key], view.Find(id) != nil
		if self.sees(movement.Scenery(w), enemy) {
			watch.sight(o.lab, drawn)
			continue
		}
		tick := unseenTick{drawn: drawn, tried: watch.unseen%peekInterval == 0 && watch.unseen >= int(w.Ticks(longHidden))}
		tick.peekable = tick.tried && o.peekable(own, self, enemy, p.Client.Stats().RTT.Seconds())
		watch.miss(o.lab, tick)
	}
}

// peekable reports whether some seconds of standing up, sprinting and jumping would bring an
// enemy into sight.
// The server learns of one a round trip too late, so no culling can both keep such an enemy
// back and be sure that it will not pop in.
func (o *lookout) peekable(own *client.Entity, self, enemy stance, seconds float64) bool {
	const ways = 8
	w, motion := o.lab.Server.World(), own.State.(*rules.Fighter).Motion
	scenery, can := movement.Scenery(w), movement.DefaultConfig()
	moves, speed := []dmath.Vec3{{}}, can.SprintSpeed
	if motion.Crouched {
		speed = can.CrouchSpeed
	}
	rising := min(seconds, can.JumpSpeed/can.Gravity)
	jump := dmath.Vec3{Y: rising * (can.JumpSpeed - can.Gravity*(rising+w.Dt())/2)}
	for i := 0; motion.Grounded && i < ways; i++ {
		run := dmath.Yaw(2 * math.Pi * float64(i) / ways).Rotate(dmath.Vec3{Z: speed * seconds})
		moves = append(moves, run, run.Add(jump))
	}
	body := collide.Capsule(self.feet.Add(dmath.Vec3{Y: can.StepHeight + bodyRadius}), self.feet.Add(dmath.Vec3{Y: can.Height - bodyRadius}), bodyRadius)
	return slices.ContainsFunc(moves, func(move dmath.Vec3) bool {
		_, stopped := scenery.Sweep(body, move)
		return !stopped && stance{feet: self.feet.Add(move), height: can.Height}.sees(scenery, enemy)
	})
}

// sight counts a tick on which the enemy is in sight.
func (w *watch) sight(l *lab.Lab, drawn bool) {
	l.Add("sightings", count(!w.inSight))
	l.Add("pop_ins", count(!drawn && !w.popped))
	l.Add("pop_in_ticks", count(!drawn))
	*w = watch{inSight: true, popped: w.popped || !drawn}
}

// miss notes a tick on which the enemy is out of sight, and counts the one a while before.
func (w *watch) miss(l *lab.Lab, tick unseenTick) {
	long := int(l.Server.World().Ticks(longHidden))
	w.inSight, w.popped = false, false
	if w.unseen++; w.unseen > long {
		w.pending = append(w.pending, tick)
	}
	if len(w.pending) > long {
		tick, w.pending = w.pending[0], w.pending[1:]
		l.Add("hidden_ticks", 1)
		l.Add("hidden_sent", count(tick.drawn))
		l.Add("peeks", count(tick.tried))
		l.Add("peeks_seeing", count(tick.peekable))
	}
}
