package region_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/kit/region"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

const wood, glade, pond, mist = 1, 2, 3, 4

// forest has regions along the X axis, each resting on the ground.
func forest() *level.Level {
	span := func(from, to float64) level.Volume {
		return level.Volume{Center: dmath.Vec3{X: (from + to) / 2, Y: 1}, HalfSize: dmath.Vec3{X: (to - from) / 2, Y: 1, Z: 1}}
	}
	return &level.Level{Regions: []level.Region{
		{Name: "wood", Volume: span(10, 50), Fog: level.Fog{Near: 5, Far: 30}},
		{Name: "glade", Parent: "wood", Volume: span(20, 60), Fog: level.Fog{Near: 20, Far: 90}},
		{Name: "pond", Parent: "glade", Volume: span(30, 35)},
		{Name: "mist", Volume: span(32, 70)},
	}}
}

// rig has one player, who stands at the X that its Forward axis gives and is
// teleporting while it crouches.
type rig struct {
	*lab.Lab
	t      *testing.T
	player *lab.Player
	id     foretick.EntityID

	acted, heard []region.Crossing
	stays        int
}

func newRig(t *testing.T, config lab.Config) *rig {
	r := &rig{t: t}
	var err error
	r.Lab, err = lab.New(&foretick.Game{
		Name: "forest",
		Declares: []foretick.Declaration{
			foretick.Asset[*level.Level]{Name: "level", Data: []byte{0}, Decode: func([]byte) (*level.Level, error) { return forest(), nil }},
			region.Declarations(),
			foretick.Kind[region.State, movement.Input]{
				Name:        "visitor",
				Controllers: []foretick.Controller[region.State, movement.Input]{{Step: r.step}},
			},
		},
		Join: func(w *foretick.World, p foretick.Player) {
			r.id = foretick.Spawn(w, region.State{}, foretick.SpawnOptions{Owner: p.ID})
		},
	}, config)
	r.must(err)
	r.player, err = r.Join(lab.PlayerConfig{})
	r.must(err)
	r.must(client.On(r.player.Client, func(e client.Event[region.Crossing]) { r.heard = append(r.heard, e.Value) }))
	r.must(r.Run(10 * time.Second))
	r.Measure()
	return r
}

func (r *rig) step(s foretick.Step, st *region.State, in *movement.Input) {
	t := region.Track(s, st, dmath.Vec3{X: float64(in.Forward), Y: -0.001}, in.Crouch)
	if t.Exited != t.Entered {
		r.acted = append(r.acted, region.Crossing{Exited: t.Exited, Entered: t.Entered})
	}
	if t.Stayed != 0 {
		r.stays++
	}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) stand(x wire.Axis, teleporting bool, d time.Duration) {
	r.must(client.SetInput(r.player.Client, movement.Input{Forward: x, Crouch: teleporting}))
	r.must(r.Run(d))
}

// expect checks that the server acted on, and the owner heard of, a path through
// the regions that starts outside them all.
func (r *rig) expect(path ...region.ID) {
	r.t.Helper()
	var want []region.Crossing
	var last region.ID
	for _, id := range path {
		want, last = append(want, region.Crossing{Exited: last, Entered: id}), id
	}
	if !slices.Equal(r.acted, want) || !slices.Equal(r.heard, want) {
		r.t.Errorf("acted on %v and heard %v, want %v", r.acted, r.heard, want)
	}
}

func TestTheInnermostRegionOwnsTheCharacter(t *testing.T) {
	r := newRig(t, lab.Config{})
	for _, x := range []wire.Axis{15, 25, 33, 25, 15, 55, 65, 80} {
		r.stand(x, false, time.Second)
	}
	r.expect(wood, glade, pond, glade, wood, glade, mist, 0)
}

func TestOneEnterAndOneExitUnderForcedReplays(t *testing.T) {
	for _, rtt := range []time.Duration{50, 300, 800} {
		for seed := range uint64(3) {
			r := newRig(t, lab.Config{Seed: seed, Link: lab.Link{RTT: rtt * time.Millisecond}, Client: client.Config{ForceReplay: true}})
			r.stand(15, false, 5*time.Second)
			r.stand(0, false, 3*time.Second)
			r.expect(wood, 0)
			if report := r.Report(); r.stays < 148 || r.stays > 152 || report.Corrections > 0 || report.Rollbacks == 0 {
				t.Errorf("at %d ms: %d stays in 5 s, %+v", rtt, r.stays, report)
			}
		}
	}
}

func TestOnlyTheNetChangeOfATeleportFires(t *testing.T) {
	r := newRig(t, lab.Config{})
	r.stand(15, false, time.Second)
	r.stand(33, true, time.Second)
	r.stand(15, false, time.Second)
	r.stand(80, true, time.Second)
	r.stand(25, false, time.Second)
	r.expect(wood, glade)
}

func TestDisablingARegionExitsItsOccupants(t *testing.T) {
	r := newRig(t, lab.Config{Link: lab.Link{RTT: 100 * time.Millisecond}})
	w := r.Server.World()
	r.stand(25, false, time.Second)
	r.must(region.SetEnabled(w, "glade", false))
	r.stand(25, false, time.Second)
	r.Measure()
	r.stand(0, false, time.Second)
	r.stand(25, false, time.Second)
	if n := r.Report().Corrections; n > 0 {
		t.Errorf("%d corrections in a disabled region", n)
	}
	r.must(region.SetEnabled(w, "glade", true))
	r.stand(25, false, time.Second)
	r.expect(glade, wood, 0, wood, glade)
	if region.SetEnabled(w, "moon", false) == nil {
		t.Error("disabled a region that does not exist")
	}
}

func TestRegionsAffectOnlyPlayers(t *testing.T) {
	r := newRig(t, lab.Config{})
	r.stand(15, false, time.Second)
	r.Server.World().SetOwner(r.id, r.player.Client.Player(), 0)
	r.must(r.Run(time.Second))
	r.expect(wood, 0)
}

func TestARemovedCharacterIsDroppedSilently(t *testing.T) {
	r := newRig(t, lab.Config{})
	r.stand(15, false, time.Second)
	r.Server.World().Remove(r.id)
	r.must(r.Run(time.Second))
	r.expect(wood)
}

func ExampleFog() {
	l := forest()
	for _, x := range []float64{15, 25} {
		feet := dmath.Vec3{X: x}
		fmt.Println(region.At(l, nil, feet).In(l).Name, region.Fog(l, nil, feet).Far)
	}
	// Output:
	// wood 30
	// glade 90
}
