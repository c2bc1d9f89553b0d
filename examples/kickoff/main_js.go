package main

import (
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/examples/kickoff/rules"
	"github.com/foretick/foretick/web"
)

func main() {
	game, err := rules.New(rules.Config{})
	if err != nil {
		panic(err)
	}
	web.Run(game, web.Func("sizes", sizes))
}

// sizes lets the page draw the pitch that the rules play on.
func sizes(*client.Client, string) ([]float64, error) {
	return []float64{
		rules.HalfWidth, rules.HalfLength, rules.Corner,
		rules.HalfGoal, rules.GoalHeight, rules.GoalDepth,
		rules.BallRadius, rules.CrateHalf,
	}, nil
}
