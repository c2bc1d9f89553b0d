package main

import (
	"syscall"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/physics"
	"github.com/foretick/foretick/server"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

//foretick:gen
type thing struct {
	physics.Body
	model *physics.Model `foretick:"-"`
}

func (t *thing) Model() *physics.Model { return t.model }

// models returns the scene's models by the names of their shapes.
func (s *scene) models() map[string]*physics.Model {
	models := map[string]*physics.Model{}
	for name, shape := range map[string]physics.Shape{
		"box":     physics.Box(vec{X: 0.5, Y: 0.5, Z: 0.5}),
		"sphere":  physics.Sphere(0.5),
		"capsule": physics.Capsule(0.35, 1.5),
		"hull":    physics.Hull(s.Rock),
	} {
		models[name] = physics.MustModel(physics.Spec{Shape: shape, Mass: s.Mass, Friction: s.Friction})
	}
	return models
}

// runOurs steps a scene in a server with no clients, so that its states are rounded as in a
// game. It times the physics alone.
func runOurs(s *scene, mesh *collide.Mesh) (result, error) {
	var spent time.Duration
	space, models := &physics.Space{Level: func(*foretick.World) *collide.Mesh { return mesh }, Friction: s.Friction}, s.models()
	game := &foretick.Game{
		Name: "bench", TickRate: s.Rate,
		Declares: []foretick.Declaration{physics.Kind(foretick.Kind[thing, foretick.NoInput]{
			Name:        "thing",
			Controllers: []foretick.Controller[thing, foretick.NoInput]{{Step: func(_ foretick.Step, t *thing, _ *foretick.NoInput) { t.Wake() }}},
		})},
		Start: func(w *foretick.World) {
			for _, b := range s.Bodies {
				foretick.Spawn(w, thing{physics.Body{Position: b.Position, Rotation: b.Rotation}, models[b.Shape]}, foretick.SpawnOptions{})
			}
		},
		Physics: func(w *foretick.World) {
			start := cpuTime()
			space.Step(w)
			spent += cpuTime() - start
		},
	}
	world, err := server.New(game, server.Config{}, 0)
	for i := 0; i < s.Steps && err == nil; i++ {
		err = world.Update(world.Next())
	}
	if err != nil {
		return result{}, err
	}
	r := result{Micros: float64(spent.Microseconds()) / float64(s.Steps)}
	for _, t := range foretick.All[*thing](world.World()) {
		r.Bodies = append(r.Bodies, placed{Position: t.Position, Velocity: t.Velocity, Rotation: t.Rotation})
	}
	return r, nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
