package sight_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/levelfile"
	"github.com/foretick/foretick/dmath"
	arenacontent "github.com/foretick/foretick/examples/arena/content"
	arenalevel "github.com/foretick/foretick/examples/arena/level"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/examples/arena/scripts"
	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/stagetest"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// BenchmarkCulling times all of a tick's culling, and the sorting of its scene, for two teams
// at 150 ms who run about as in the arena's script peek.
func BenchmarkCulling(b *testing.B) {
	for _, name := range []string{"arena", "nav_test"} {
		for _, players := range []int{10, 100} {
			b.Run(fmt.Sprint(name, "/", players), func(b *testing.B) {
				w, index := startRunners(b, loadLevel(b, name), players)
				for range 300 { // they spread out
					w.Run(index.Update)
				}
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					w.Run(func() {
						b.StartTimer()
						index.Update()
					})
				}
			})
		}
	}
}

func loadLevel(b *testing.B, name string) *level.Level {
	l, _, err := arenalevel.Load()
	if name != "arena" {
		data := os.Getenv("FORETICK_TEST_DATA")
		if data == "" {
			b.Skip("FORETICK_TEST_DATA is not set")
		}
		l, _, err = levelfile.Load(filepath.Join(data, "levels", name+".obj"))
	}
	labtest.Must(b, err)
	return l
}

func startRunners(b *testing.B, l *level.Level, players int) (*stagetest.World, *interest.Index) {
	content, err := arenacontent.Load()
	labtest.Must(b, err)
	config := rules.Config{Level: l, Content: content}
	peek, _ := scripts.Named("peek")
	labtest.Must(b, peek.Stage(&config, players))
	game, err := rules.New(config)
	labtest.Must(b, err)

	w := stagetest.New(b, game)
	w.Source = &runners{w.Source, dmath.NewRand(1), make([]movement.Input, players+1)}
	index := interest.New(&w.Scene, new(scene.Clock))
	w.Visits = func(v authority.Visitor) {
		for id := range sim.PlayerID(players) {
			v.Join(sim.Player{ID: id + 1})
			index.Add(id+1).SetLink(150*time.Millisecond, 0)
		}
	}
	return w, index
}

// runners gives each player an input that turns about every two seconds, and jumps about every three.
type runners struct {
	authority.Source
	random dmath.Rand
	gaits  []movement.Input
}

func (s *runners) Input(t *scene.Track) {
	r, gait := &s.random, &s.gaits[t.Driver]
	if gait.Forward == 0 || r.IntN(65) == 0 {
		*gait = movement.Input{Forward: 127, Aim: wire.AimFromAngles(r.Range(-math.Pi, math.Pi), 0), Sprint: r.Float64() < 0.4, Crouch: r.Float64() < 0.15}
	}
	gait.Jump = r.IntN(80) == 0
	*sim.As[kit.Input](t.Entity.Input) = kit.Input{Input: *gait}
}
