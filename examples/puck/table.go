//go:build js || foreign

package main

import "github.com/foretick/foretick/client"

// tableSizes lets a page or an engine draw the table that the rules play on.
func tableSizes(*client.Client, string) ([]float64, error) {
	return []float64{halfLength, halfWidth, halfGoal, paddleRadius, puckRadius}, nil
}
