package kit_test

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/lab"
)

//foretick:gen
type Dasher struct {
	kit.State
	DashWait foretick.Ticks `foretick:"owner"`
}

//foretick:gen
type DasherInput struct {
	kit.Input
	Dash bool `foretick:"once"`
}

func dash(s foretick.Step, d *Dasher, in *DasherInput) {
	d.DashWait = max(d.DashWait-1, 0)
	if in.Dash && d.DashWait == 0 && kit.Of(s.World, s.Entity(), d).CanAct() {
		d.Motion.Push(s.World, in.Aim.Direction().Scale(12).Add(dmath.Vec3{Y: 2}))
		d.DashWait = s.Ticks(2 * time.Second)
	}
}

// A seventh controller, with its own input and state, is predicted like the rest.
func Example() {
	plain, _ := content.Compile(content.Definitions{})
	k, _ := kit.New(kit.Config{Content: plain, Level: kittest.Floor()})
	var hero kit.Character
	game := &foretick.Game{
		Name: "dash",
		Declares: []foretick.Declaration{
			k.Declarations(),
			kit.Kinds(k, foretick.Controller[Dasher, DasherInput]{Name: "dash", Order: 50, Step: dash}),
		},
		Join: func(w *foretick.World, p foretick.Player) {
			hero, _ = kit.Spawn(w, Dasher{}, kit.SpawnOptions{Owner: p.ID})
		},
	}
	l, _ := lab.New(game, lab.Config{Link: lab.Link{RTT: 200 * time.Millisecond}})
	p, _ := l.Join(lab.PlayerConfig{})
	_ = l.WarmUp()
	_ = client.SetInput(p.Client, DasherInput{Dash: true})
	_ = l.Run(time.Second)
	hero, _ = kit.Find(l.Server.World(), hero.ID)
	fmt.Printf("dashed %.0f m with %d corrections\n", hero.Motion.Position.Z, l.Report().Corrections)
	// Output: dashed 3 m with 0 corrections
}
