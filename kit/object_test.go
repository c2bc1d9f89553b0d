package kit_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/wire"
)

// bolt covers a metre in each of its 15 ticks, and deals 10 before doing more.
func bolt(more ...content.Action) content.Ability {
	return content.Ability{Spawn: content.Eye, Speed: 30, Lifetime: time.Second / 2, On: content.Triggers{Hit: append(dealing(10), more...)}}
}

func objectsIn(w *foretick.World) (objects []kit.Object) {
	for _, o := range foretick.All[*kit.Object](w) {
		objects = append(objects, *o)
	}
	return objects
}

func TestWhoIsHit(t *testing.T) {
	with := func(a content.Ability, change func(*content.Ability)) content.Ability {
		change(&a)
		return a
	}
	ray := content.Ability{Spawn: content.Eye, Reach: 20, On: content.Triggers{Hit: dealing(10)}}
	line := [][2]float64{{0, 5}, {0, 3}, {0, 9}}
	blast := content.Action{Do: content.Area, Radius: 3, Count: 2, Actions: dealing(1)}
	for name, c := range map[string]struct {
		ability content.Ability
		dummies [][2]float64
		walls   []float64
		damage  []float64
	}{
		"a ray strikes the nearest": {ray, line, nil, []float64{0, 10, 0}},
		"a wall stops a ray":        {with(ray, func(a *content.Ability) { a.Hits = 9 }), line, []float64{7}, []float64{10, 10, 0}},
		"a swing is as wide as its box": {with(ray, func(a *content.Ability) {
			a.Spawn, a.Reach, a.Hits, a.Shape = content.Ahead, 2, 9, content.Shape{Kind: content.Box, Size: dmath.Vec3{X: 3, Y: 2, Z: 0.5}}
		}), [][2]float64{{1.5, 2}, {-1.5, 1}, {2, 2}}, nil, []float64{10, 10, 0}},
		"a ray multiplies into a fan":     {with(ray, func(a *content.Ability) { a.On.Spawn = []content.Action{{Do: content.Multiply, Count: 2, Cone: 90}} }), [][2]float64{{4, 4}, {-4, 4}, {0, 4}, {2, 5}}, nil, []float64{10, 10, 10, 0}},
		"an object ends at its first hit": {bolt(), line, nil, []float64{0, 10, 0}},
		"a fast one does not tunnel":      {with(bolt(), func(a *content.Ability) { a.Speed, a.Hits = 900, 2 }), line, nil, []float64{10, 10, 0}},
		"a slow one strikes each body once": {with(bolt(), func(a *content.Ability) {
			a.Speed, a.Hits, a.Shape = 8, 9, content.Shape{Kind: content.Capsule, Radius: 0.4, Length: 2}
		}), line, nil, []float64{10, 10, 0}},
		"the final tick is swept":           {bolt(content.Action{Do: content.Pierce}), [][2]float64{{0, 15.1}, {0, 15.9}}, nil, []float64{10, 0}},
		"piercing extends the count":        {bolt(content.Action{Do: content.Pierce}), line, nil, []float64{10, 10, 10}},
		"scenery spends a hit":              {with(bolt(), func(a *content.Ability) { a.Hits = 3 }), line, []float64{4.5}, []float64{10, 10, 0}},
		"an area takes the nearest":         {with(bolt(), func(a *content.Ability) { a.On.Destroy = []content.Action{blast} }), [][2]float64{{0, 8}, {2.5, 8}, {-1.5, 8}}, nil, []float64{11, 0, 1}},
		"destroy runs once on expiry":       {with(bolt(), func(a *content.Ability) { a.On.Destroy = []content.Action{blast} }), [][2]float64{{2, 15}}, nil, []float64{1}},
		"tick actions run on each tick":     {content.Ability{Spawn: content.AtFeet, Shape: content.Shape{Kind: content.Sphere, Radius: 0.2}, Lifetime: time.Second / 2, On: content.Triggers{Tick: []content.Action{blast}}}, [][2]float64{{2, 0}}, nil, []float64{15}},
		"an ability for allies passes foes": {with(bolt(), func(a *content.Ability) { a.Affects = content.Allies }), line, nil, []float64{0, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			var others []kit.SpawnOptions
			for _, at := range c.dummies {
				others = append(others, kittest.Dummy(at[0], at[1]))
			}
			kittest.Run(t, kittest.Case{
				Content: onlyAbility(c.ability), Config: kit.Config{Level: kittest.Floor(c.walls...)}, Others: others, Ticks: 25, Input: pressing(0, 0),
				Check: func(s *kittest.Scene) {
					for i, damage := range c.damage {
						s.Resource(s.Other(i), content.Health, 100-damage)
					}
					if s.Resource(s.Hero(), content.Health, 100); len(objectsIn(s.World)) > 0 {
						s.Error("an object is left")
					}
				},
			})
		})
	}
}

func TestSpawnModes(t *testing.T) {
	for mode, want := range map[content.SpawnMode]struct {
		origin dmath.Vec3
		aimed  bool
	}{
		content.AtFeet:      {dmath.Vec3{Y: 0.02}, false},
		content.AimedPoint:  {dmath.Vec3{Z: 1.45}, false},
		content.Ahead:       {dmath.Vec3{Y: 0.8, Z: 0.5}, false},
		content.Eye:         {dmath.Vec3{Y: 1.45}, true},
		content.Muzzle:      {dmath.Vec3{X: -0.15, Y: 1.3, Z: 0.3}, false},
		content.MuzzleAimed: {dmath.Vec3{X: -0.15, Y: 1.13, Z: 0.11}, true},
	} {
		t.Run(string(mode), func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				Content: onlyAbility(content.Ability{Spawn: mode}), Ticks: 10,
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					pressing(0, 0)(s, tick, in)
					in.Aim = wire.AimFromAngles(0, -math.Pi/4)
				},
				Check: func(s *kittest.Scene) {
					if o := objectsIn(s.World); len(o) != 1 || o[0].Origin.Dist(want.origin) > 0.03 || (o[0].Heading.Pitch != 0) != want.aimed {
						s.Errorf("got %+v, want one like %+v", o, want)
					}
				},
			})
		})
	}
}

func TestAForkKeepsItsConeAndItsLifetime(t *testing.T) {
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(bolt(content.Action{Do: content.Pierce}, content.Action{Do: content.Fork, Count: 3, Cone: 20})),
		Others:  []kit.SpawnOptions{kittest.Dummy(0, 10)}, Ticks: 20, Input: pressing(0, 0),
		After: func(s *kittest.Scene, tick int) {
			objects := objectsIn(s.World)
			if want, ok := map[int]int{9: 1, 10: 4, 14: 4, 15: 0}[tick]; ok && len(objects) != want {
				s.Errorf("tick %d: %d objects, want %d", tick, len(objects), want)
			}
			for _, o := range objects {
				if z := o.Heading.Direction().Z; tick >= 10 && (z == 1 || z < dmath.Cos(10.1*math.Pi/180)) {
					s.Errorf("heading %v is unturned or outside the cone", o.Heading)
				}
			}
		},
		Check: func(s *kittest.Scene) { s.Resource(s.Other(0), content.Health, 90) },
	})
}

func TestEndlessMultiplyingMeetsACap(t *testing.T) {
	endless := bolt()
	endless.On.Tick = []content.Action{{Do: content.Multiply, Count: 2, Cone: 30}}
	for name, config := range map[string]kit.Config{"per cast": {MaxPerCast: 20}, "per world": {MaxObjects: 20, MaxPerCast: 40}} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				Content: onlyAbility(endless), Config: config, Ticks: 10, Input: pressing(0, 0), Surprises: config.MaxObjects != 0,
				Check: func(s *kittest.Scene) {
					if n, warnings := len(objectsIn(s.World)), kittest.Raised[kit.Overflow](s); n != 20 || len(warnings) != 1 {
						s.Errorf("%d objects and %d warnings, want 20 and 1", n, len(warnings))
					}
				},
			})
		})
	}
}

func TestAnObjectOutlivesItsCasterWithFrozenAttributes(t *testing.T) {
	shot := bolt(content.Action{Do: content.Damage, Scaling: []content.Scaling{{Attribute: content.CastSpeed, Factor: 0.2}}})
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(shot), Others: []kit.SpawnOptions{kittest.Dummy(0, 14)}, Ticks: 20, Input: pressing(0, 0), Surprises: true,
		After: func(s *kittest.Scene, tick int) {
			if tick == 3 {
				s.World.Remove(s.Hero().ID)
			}
		},
		Check: func(s *kittest.Scene) { s.Resource(s.Other(0), content.Health, 70) },
	})
}

func TestRandomDrawsAreReplayedAlike(t *testing.T) {
	gamble := content.Ability{On: content.Triggers{Hit: []content.Action{{Do: content.Damage, Amount: 1, Spread: 3, Chance: 0.5}}}}
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(gamble), Ticks: 20,
		Input: func(s *kittest.Scene, _ int, in *kit.Input) { in.Ability = s.Ability("it") },
		Check: func(s *kittest.Scene) {
			if n := len(kittest.Raised[kit.Report](s)); n < 3 || n > 17 {
				s.Errorf("%d of 20 even chances came up", n)
			}
		},
	})
}

func TestReportsMergeAndFold(t *testing.T) {
	kittest.Run(t, kittest.Case{
		Others: []kit.SpawnOptions{kittest.Dummy(0, 5)}, Ticks: 3,
		After: func(s *kittest.Scene, tick int) {
			if tick > 0 {
				return
			}
			for _, source := range []foretick.EntityID{100, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 100} {
				_, err := s.Other(0).Damage(source, 2, "")
				s.Must(err)
			}
			_, err := s.Other(0).Damage(100, 0, "")
			s.Must(err)
			s.Other(0).Heal(100, 50)
		},
		Check: func(s *kittest.Scene) {
			var got []kit.Report
			for _, e := range kittest.Raised[kit.Report](s) {
				got = append(got, e.Value)
			}
			want := []kit.Report{{Source: 100, Amount: 6, Hits: 3}}
			for source := range foretick.EntityID(7) {
				want = append(want, kit.Report{Source: 101 + source, Amount: 2, Hits: 1})
			}
			want = append(want, kit.Report{Amount: 4, Hits: 2}, kit.Report{Kind: kit.DirectHealing, Amount: 50, Hits: 1})
			if !slices.Equal(got, want) {
				s.Errorf("got %+v\nwant %+v", got, want)
			}
		},
	})
}
