// Physics steps the same scenes with package physics and with Rapier, and compares their
// CPU time and how the scenes end:
//
//	go run ./bench/physics
//
// Rapier is its deterministic WebAssembly build, in Node. It needs Node 20, npm and Unix.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"github.com/foretick/foretick/collide"
)

type options struct {
	Steps   int    `default:"600" help:"Steps of 1/60 s in each scene."`
	Rapier  bool   `default:"true" negatable:"" help:"Run Rapier too."`
	Profile string `placeholder:"FILE" help:"Write a CPU profile."`
}

// result is how an engine left a scene, and the mean CPU time of its steps.
type result struct {
	Micros float64
	Bodies []placed
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("physics")).FatalIfErrorf(o.compare())
}

func (o *options) compare() (err error) {
	if o.Steps < 1 {
		return errors.New("--steps must be positive")
	}
	var peer rapier
	if o.Rapier {
		if peer, err = installRapier(); err != nil {
			return err
		}
	}
	if o.Profile != "" {
		file, err := os.Create(o.Profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Scene\tEngine\tCPU µs a step\tMean overlap, mm\tDeepest, mm\tMean speed, m/s\tLost")
	for _, s := range []*scene{pile(o.Steps), level(o.Steps)} {
		mesh, err := collide.NewMesh(s.Vertices, s.Triangles)
		if err != nil {
			return err
		}
		ours, err := runOurs(s, mesh)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\tForetick\t%.0f\t%s\n", s.Name, ours.Micros, s.judge(mesh, ours.Bodies))
		if peer == "" {
			continue
		}
		theirs, err := peer.run(s)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "\tRapier\t%.0f\t%s\n", theirs.Micros, s.judge(mesh, theirs.Bodies))
	}
	return table.Flush()
}

// judge measures how a scene ended with package collide, which neither engine's contacts
// come from. Hulls have no inside there, so their overlaps are left out.
func (s *scene) judge(mesh *collide.Mesh, end []placed) string {
	models, speed, lost := s.models(), 0.0, 0
	var solids []collide.Shape
	for i, b := range end {
		if _, over := mesh.Ray(b.Position, vec{Y: -100}); !over {
			lost++
			continue
		}
		speed += b.Velocity.Len()
		if shape := s.Bodies[i].Shape; shape != "hull" {
			solids = models[shape].AppendShapes(solids, b.Position, b.Rotation)
		}
	}
	var contacts []collide.Contact
	for i, a := range solids {
		contacts = mesh.AppendContacts(contacts, a)
		for _, b := range solids[:i] {
			if c, ok := collide.Penetration(a, b); ok {
				contacts = append(contacts, c)
			}
		}
	}
	var sum, deepest float64
	for _, c := range contacts {
		sum, deepest = sum+c.Depth, max(deepest, c.Depth)
	}
	return fmt.Sprintf("%.1f\t%.1f\t%.3f\t%d", 1000*sum/float64(max(len(contacts), 1)), 1000*deepest, speed/float64(max(len(end)-lost, 1)), lost)
}
