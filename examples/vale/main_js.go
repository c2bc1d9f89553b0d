package main

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/examples/arena/guide"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/web"
)

func main() {
	game, err := rules.New(rules.Config{})
	if err != nil {
		panic(err)
	}
	var numbers guide.Numbers
	web.Run(game,
		web.Setup(numbers.Attach),
		web.Func("numbers", numbers.Advance),
		web.Func("level", guide.Level),
		web.Func("content", guide.Content),
		web.Func("bonuses", guide.Bonuses),
		web.Func("clearance", guide.Clearance),
		web.Func("aim", guide.Aim),
		web.Func("signs", signs),
		web.Func("door", doorAtHand),
		web.Func("refusal", refusal),
	)
}

// signs returns a line for each of the level's signs: x, y, z and its text.
func signs(c *client.Client, _ string) (lines string, _ error) {
	for m := range foretick.Loaded[*level.Level](c.World()).MarkersOf("sign") {
		text, _ := m.Properties.Text("text")
		lines += fmt.Sprintln(m.Position.X, m.Position.Y, m.Position.Z, text)
	}
	return lines, nil
}

// doorAtHand takes the id of a hero, and returns that of the door within its reach, or zero.
func doorAtHand(c *client.Client, id []float64) ([]float64, error) {
	if hero, ok := kit.Find(c.World(), foretick.EntityID(id[0])); ok {
		return []float64{float64(hero.NearestDoor())}, nil
	}
	return []float64{0}, nil
}

// refusal takes the reason for which a cast was refused, and returns it in words.
func refusal(_ *client.Client, reason []float64) (string, error) {
	return kit.Refusal(reason[0]).String(), nil
}
