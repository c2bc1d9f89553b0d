package kit

import (
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// objectRange is the distance from which an object is seen.
const objectRange = 100

// Object is the state of something that an ability has put in the world, such as
// a fireball. Its place follows from the time, so observers are sent nothing
// between its start and a hit that ends or turns it.
//
//foretick:gen
type Object struct {
	Ability content.Index
	Caster  foretick.EntityID
	// It left Origin on tick Start, and covers Stride in each tick.
	Origin  dmath.Vec3 `foretick:"step=0.001,coarse=0.01,blend=none"`
	Heading wire.Aim   `foretick:"blend=none"`
	Stride  float64    `foretick:"step=0.0001,blend=none"`
	Start   foretick.Tick
	// Serial is that of its [Verdict], and seeds its random draws.
	Serial uint32 `foretick:"owner"`

	modules [content.MaxModules]content.Index `foretick:"owner"`
	// It lives for life ticks after it is born, or without limit if that is zero.
	born foretick.Tick  `foretick:"owner"`
	life foretick.Ticks `foretick:"owner"`
	hits uint16         `foretick:"owner"`
	// budget is how many descendants it may still have.
	budget uint16   `foretick:"owner"`
	struck []member `foretick:"owner"`
	// scored means that it has struck a body itself.
	scored bool   `foretick:"owner"`
	frozen caster `foretick:"server"`
}

// Position returns where the object is at a time.
func (o *Object) Position(at foretick.Time) dmath.Vec3 {
	return o.Origin.Add(o.Heading.Direction().Scale(o.Stride * max(at.Since(o.Start), 0)))
}

// prime gives an object the full life and hits of a spell, from this tick.
func (o *Object) prime(w *foretick.World, spell *ability.Spell, by caster) {
	o.Ability, o.modules, o.Caster, o.frozen = spell.Ability, spell.Modules, by.id, by
	o.Stride, o.Start = spell.Speed*w.Dt(), w.Tick()
	o.born, o.life, o.hits = w.Tick(), w.Ticks(spell.Lifetime), uint16(max(spell.Definition.Hits, 1))
}

func objectKind() foretick.Kind[Object, foretick.NoInput] {
	return foretick.Kind[Object, foretick.NoInput]{
		Name:        ObjectKind,
		Controllers: []foretick.Controller[Object, foretick.NoInput]{{Name: "flight", Step: stepObject}},
		Priority:    -1,
		Persistent:  true,
		Range:       objectRange,
		Hysteresis:  0.1,
		Tie:         (*Object).tie,
		Pose: func(o *Object, at foretick.Time) foretick.Pose {
			return foretick.Pose{Position: o.Position(at), Rotation: ability.Rotation(o.Heading)}
		},
		OnRemove: func(s foretick.Step, _ *Object) {
			if s.IsServer() {
				foretick.Local[census](s.World).objects--
			}
		},
	}
}

func stepObject(step foretick.Step, o *Object, _ *foretick.NoInput) {
	w, r := step.World, rulesOf(step.World)
	spell, ok := ability.Resolve(Known{Ability: o.Ability, Modules: o.modules}, r.Content)
	if !ok || o.life == 0 && o.astray(w) {
		w.Remove(step.Entity())
		return
	}
	if w.Exists(o.Caster) {
		o.frozen = casterOf(w, o.Caster)
	}
	age := w.Tick().Sub(o.born)
	f := borrowFlight(w, &spell)
	defer f.release(w)
	f.Object, f.rand = o, dmath.NewRand(uint64(o.Serial)<<32|uint64(uint32(age)))
	s := scene{step: step, rules: r, rand: &f.rand, caster: o.frozen, viewer: o.Caster, strength: 1, flight: f}

	s.fly()
	if o.hits > 0 {
		s.point, s.heading = o.Position(foretick.Time{Tick: w.Tick()}), o.Heading.Direction()
	}
	if o.hits > 0 && age%max(w.Ticks(spell.Definition.TickInterval), 1) == 0 {
		s.trigger(&spell, func(on *content.Triggers) []content.Action { return on.Tick })
	}
	if o.hits == 0 || age == o.life {
		s.end()
	}
	if o.hits == 0 {
		w.Remove(step.Entity()) // one whose life is up is removed by the core, with nothing sent
	}
}

// astray reports an object that is out of sight of the level, and moving away.
func (o *Object) astray(w *foretick.World) bool {
	level, at := movement.Bounds(w).Expand(objectRange), o.Position(foretick.Time{Tick: w.Tick()})
	way := o.Heading.Direction().Scale(o.Stride)
	leaving := func(at, way, low, high float64) bool { return at > high && way > 0 || at < low && way < 0 }
	return leaving(at.X, way.X, level.Min.X, level.Max.X) ||
		leaving(at.Y, way.Y, level.Min.Y, level.Max.Y) ||
		leaving(at.Z, way.Z, level.Min.Z, level.Max.Z)
}

// census is what a server counts in order to cap objects.
type census struct {
	objects int
	// warned says that an Overflow was raised, on tick warnedAt.
	warned   bool
	warnedAt foretick.Tick
}

// launch sends a shot on its way at once, or puts an object in the world.
func (s scene) launch(o Object) {
	w := s.step.World
	if s.flight.spell.Instant() {
		shot := borrowFlight(w, &s.flight.spell)
		defer shot.release(w)
		shot.draft, shot.quiet, s.flight = o, s.flight.quiet, shot
		s.shoot()
		return
	}
	if w.IsServer() {
		count := foretick.Local[census](w)
		if count.objects >= s.rules.config.MaxObjects {
			s.overflow()
			return
		}
		count.objects++
	}
	foretick.Spawn(w, o, foretick.SpawnOptions{Owner: s.step.Driver(), Lifetime: o.life})
}

func (s scene) overflow() {
	w := s.step.World
	count := foretick.Local[census](w)
	if since := w.Tick().Sub(count.warnedAt); !w.IsServer() || count.warned && since >= 0 && since < w.Ticks(time.Second) {
		return
	}
	count.warned, count.warnedAt = true, w.Tick()
	foretick.Emit(w, 0, Overflow{Ability: s.flight.Ability})
}

// steer carries out the actions that change a shot or object itself.
func (s scene) steer(a *content.Action) {
	f, count := s.flight, max(a.Count, 1)
	switch {
	case a.Do == content.Pierce:
		if !f.ending {
			f.hits = uint16(min(int(f.hits)+count, math.MaxUint16))
		}
	case a.Do == content.Multiply:
		s.multiply(count, a.Cone)
	case !f.spell.Instant():
		s.fork(count, a.Cone)
	}
}

// breed returns a child that starts where its parent is, and how many such there
// may be. Parent and children share what is left of the budget, so the cap needs
// no count that a client could not predict.
func (s scene) breed(wanted int) (child Object, count int) {
	f := s.flight
	if count = min(wanted, int(f.budget)); count < wanted {
		s.overflow()
	}
	heirs := count + 1
	if f.ending {
		heirs = max(count, 1)
	}
	left := int(f.budget) - count
	child = *f.Object
	child.budget, child.scored = uint16(left/heirs), false
	child.Origin, child.Start = s.point, s.step.Tick()
	f.budget = uint16(left - count*int(child.budget))
	return child, count
}

// multiply fans children out on both sides of their parent in turn, the last of
// them at the edge of the cone.
func (s scene) multiply(wanted int, cone float64) {
	child, count := s.breed(wanted)
	child.prime(s.step.World, &s.flight.spell, s.caster)
	yaw, pitch := child.Heading.Angles()
	gap := radians(cone) / float64(2*((wanted+1)/2))
	if cone == 360 {
		gap = radians(cone) / float64(wanted+1)
	}
	for i := range count {
		turn := float64(gap * float64((i/2+1)*(1-2*(i%2))))
		child.Heading, child.Serial = wire.AimFromAngles(yaw+turn, pitch), s.rand.Uint32()
		s.launch(child)
	}
}

func (s scene) fork(wanted int, cone float64) {
	f, now := s.flight, s.step.Tick()
	left := f.life - now.Sub(f.born)
	if f.life > 0 && left <= 0 {
		return
	}
	child, count := s.breed(wanted)
	if child.born, child.hits = now, max(f.hits, 1); f.life > 0 {
		child.life = left
	}
	for range count {
		child.Heading, child.Serial = scatter(f.Heading, cone, s.rand), s.rand.Uint32()
		s.launch(child)
	}
	f.Origin, f.Start, f.Heading, f.turned = s.point, now, scatter(f.Heading, cone, s.rand), true
}

// scatter picks a heading evenly from a cone about another.
func scatter(heading wire.Aim, cone float64, rand *dmath.Rand) wire.Aim {
	along := rand.Range(dmath.Cos(radians(cone)/2), 1)
	across, around := math.Sqrt(max(1-float64(along*along), 0)), rand.Range(-math.Pi, math.Pi)
	local := dmath.Vec3{X: float64(across * dmath.Cos(around)), Y: float64(across * dmath.Sin(around)), Z: along}
	return wire.NewAim(ability.Rotation(heading).Rotate(local))
}

func radians(degrees float64) float64 { return float64(degrees * (math.Pi / 180)) }
