package kit_test

import (
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
)

const sleepers = `
[[creature]]
name = "rat"
team = 2
sight = 8

[[buff]]
name = "itch"
duration = "6s"
`

// plain is a wide floor, with a player in the middle.
type plain struct {
	labtest.Rig
	hero foretick.EntityID
}

func newPlain(t *testing.T, sleepDistance float64) *plain {
	c, err := contentfile.LoadFS(fstest.MapFS{"plain.toml": {Data: []byte(sleepers)}})
	labtest.Must(t, err)
	k, err := kit.New(kit.Config{Level: kittest.Floor(), Content: c, SleepDistance: sleepDistance})
	labtest.Must(t, err)
	p := new(plain)
	p.Rig = labtest.Start(t, &foretick.Game{
		Name: "plain", Scenery: movement.Scenery,
		Declares: []foretick.Declaration{k.Declarations(), kit.Kinds[kit.State, kit.Input](k)},
		Join: func(w *foretick.World, player foretick.Player) {
			hero, err := kit.Spawn(w, kit.State{}, kit.SpawnOptions{Owner: player.ID, At: &kit.Place{}})
			labtest.Must(t, err)
			p.hero = hero.ID
		},
	}, lab.Config{})
	p.Add(nil)
	p.Settle()
	return p
}

func (p *plain) rat(x float64) foretick.EntityID {
	c, err := kit.Spawn(p.World(), kit.State{}, kit.SpawnOptions{Creature: "rat", At: &kit.Place{Feet: labtest.Along(x)}})
	labtest.Must(p.T, err)
	return c.ID
}

func (p *plain) find(id foretick.EntityID) kit.Character {
	c, _ := kit.Find(p.World(), id)
	return c
}

func TestMonstersSleepFarFromPlayers(t *testing.T) {
	p := newPlain(t, 60)
	w, near, far := p.World(), p.rat(40), p.rat(150)
	p.Play(3 * time.Second)
	if w.Asleep(near) || !w.Asleep(far) {
		t.Fatalf("asleep: the near one %v, the far one %v", w.Asleep(near), w.Asleep(far))
	}
	labtest.Must(t, p.find(p.hero).Teleport(kit.Place{Feet: p.find(far).Motion.Position.Add(dmath.Vec3{Z: 4})}))
	p.Play(1500 * time.Millisecond)
	if !w.Asleep(near) || p.find(far).Foe() != p.hero {
		t.Errorf("the one left behind is asleep: %v; the one come upon fights %d", w.Asleep(near), p.find(far).Foe())
	}
}

func TestAMonsterFinishesWhatWokeIt(t *testing.T) {
	p := newPlain(t, 60)
	w, itching, dead := p.World(), p.rat(150), p.rat(-150)
	p.Play(3 * time.Second)
	labtest.Must(t, p.find(itching).ApplyBuff("itch", 0))
	_, err := p.find(dead).Damage(0, 1e6, "")
	labtest.Must(t, err)
	p.Play(5 * time.Second)
	if w.Asleep(itching) {
		t.Error("it sleeps with a buff that is to wear off")
	}
	p.Play(3 * time.Second)
	if stacks, _ := p.find(itching).Buff("itch"); stacks != 0 || !w.Asleep(itching) || w.Asleep(dead) {
		t.Errorf("%d stacks are left; asleep: it %v, the dead one %v", stacks, w.Asleep(itching), w.Asleep(dead))
	}
}

func TestMonstersSleepOnlyIfAsked(t *testing.T) {
	p := newPlain(t, 0)
	far := p.rat(150)
	if p.Play(2 * time.Second); p.World().Asleep(far) {
		t.Error("a monster sleeps")
	}
	for _, distance := range []float64{-1, math.NaN(), math.Inf(1)} {
		if _, err := kit.New(kit.Config{SleepDistance: distance}); err == nil {
			t.Errorf("a SleepDistance of %v is accepted", distance)
		}
	}
}
