package kit_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/server"
)

// horde stands monsters of one team in a square of 20 m, with an enemy that cannot die
// at a distance from its middle. It returns their tick, which reports how many
// hitboxes it looked at.
func horde(tb testing.TB, monsters int, enemyAt float64) (tick func() (hitboxes int)) {
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	compiled, err := content.Compile(content.Definitions{
		Abilities: []content.Ability{{
			Name: "bite", Cooldown: 1500 * time.Millisecond, Spawn: content.Ahead, Reach: 1.5,
			Shape: content.Shape{Kind: content.Sphere, Radius: 0.4}, On: content.Triggers{Hit: dealing(1)},
		}},
		Creatures: []content.Creature{
			{Name: "rat", Team: 1, Sight: 15, Abilities: []content.Known{{Ability: "bite"}}},
			{Name: "statue", Without: []string{content.Health}},
		},
	})
	must(err)
	k, err := kit.New(kit.Config{Content: compiled, Level: kittest.Floor()})
	must(err)
	kind, looked := kit.Kind[kit.State, kit.Input](k, kit.MonsterKind), 0
	hitboxes := kind.Hitboxes
	kind.Hitboxes = func(dst []collide.Shape, state *kit.State) []collide.Shape {
		looked++
		return hitboxes(dst, state)
	}
	s, err := server.New(&foretick.Game{Name: "horde", Declares: []foretick.Declaration{k.Declarations(), kind}, Scenery: movement.Scenery}, server.Config{}, 0)
	must(err)
	side := int(math.Sqrt(float64(monsters))) + 1
	for i := range monsters {
		at := dmath.Vec3{X: float64(i%side*20)/float64(side) - 10, Z: float64(i/side*20)/float64(side) - 10}
		_, err := kit.Spawn(s.World(), kit.State{}, kit.SpawnOptions{Creature: "rat", At: &kit.Place{Feet: at}})
		must(err)
	}
	spawnStill(tb, s.World(), "statue", enemyAt, 0)
	return func() int {
		looked = 0
		must(s.Update(s.Next()))
		return looked
	}
}

func TestAHordeLooksAtEachBodyAFewTimesATick(t *testing.T) {
	const monsters, ticks = 200, 90
	for _, enemyAt := range []float64{0, 150} {
		tick, looked := horde(t, monsters, enemyAt), 0
		for range ticks {
			looked += tick()
		}
		if each := float64(looked) / (monsters * ticks); each > 3 {
			t.Errorf("with an enemy at %v m, each monster cost %.1f hitboxes a tick", enemyAt, each)
		}
	}
}

// BenchmarkHorde measures a server's whole tick, with no clients.
func BenchmarkHorde(b *testing.B) {
	for _, c := range []struct {
		name    string
		enemyAt float64
	}{{"idle", 150}, {"fighting", 0}} {
		for _, monsters := range []int{1000, 2000} {
			b.Run(fmt.Sprint(c.name, "/", monsters), func(b *testing.B) {
				tick := horde(b, monsters, c.enemyAt)
				for range 150 {
					tick()
				}
				for b.Loop() {
					tick()
				}
			})
		}
	}
}
