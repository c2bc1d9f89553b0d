package main

import (
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/web"
)

func main() {
	web.Run(newGame(), web.Func("table", tableSizes))
}

// tableSizes lets the page draw the table that the rules play on.
func tableSizes(*client.Client, string) ([]float64, error) {
	return []float64{halfLength, halfWidth, halfGoal, paddleRadius, puckRadius}, nil
}
