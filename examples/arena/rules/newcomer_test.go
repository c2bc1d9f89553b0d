package rules_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
)

// alone returns a lab with one idle player, and how to get its character on the server.
func alone(t *testing.T, monsters int, settings client.Config) (*lab.Lab, func() kit.Character) {
	config := arena(t)
	config.Monsters = monsters
	l := start(t, config, lab.Config{Client: settings, FrameRate: 30}, 1, nil)
	check(t, l.WarmUp())
	c := l.Players()[0].Client
	id := rules.Own(c, c.View()).ID
	return l, func() kit.Character {
		character, _ := kit.Find(l.Server.World(), id)
		return character
	}
}

func TestMonstersSpareANewcomerUntilItLeavesItsGate(t *testing.T) {
	l, other := alone(t, 6, client.Config{})
	check(t, l.RunUntil(time.Minute, func() bool { return other().Dead }))
	deadly := l.Now()

	l, newcomer := alone(t, 6, client.Config{Payload: rules.Newcomer})
	if l.RunUntil(2*deadly, func() bool { return newcomer().InCombat }) == nil {
		t.Fatalf("the newcomer was attacked after %v", l.Now())
	}
	for _, monster := range foretick.All[*rules.Fighter](l.Server.World()) {
		if monster.Team != 0 {
			check(t, newcomer().Teleport(kit.Place{Feet: monster.Motion.Position.Add(dmath.Vec3{Y: 0.1})}))
		}
	}
	check(t, l.RunUntil(10*time.Second, func() bool { return newcomer().InCombat }))
}

func TestExplanationsUseTheContentsNames(t *testing.T) {
	var labels []string
	var text strings.Builder
	l, player := alone(t, 0, client.Config{Explain: func(x client.Explanation) {
		text.WriteString(x.String())
		for _, f := range x.Fields {
			labels = append(labels, x.Label(f.Field))
		}
	}})
	check(t, player().ApplyBuff("chilled", 0))
	player().Resources[1].Current = 40
	player().Motion.Position.X++
	fighter, _ := foretick.Get[*rules.Fighter](l.Server.World(), player().ID)
	fighter.Kills++
	check(t, l.Run(time.Second))
	for _, want := range []string{"run_speed", "chilled buff", "mana", "position", "Kills"} {
		if !slices.Contains(labels, want) || !strings.Contains(text.String(), "; "+want+" predicted") {
			t.Errorf("%q is not among %q, or not in %s", want, labels, &text)
		}
	}
}
