package main

import (
	"github.com/foretick/foretick/examples/arena/guide"
	"github.com/foretick/foretick/examples/arena/rules"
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
	)
}
