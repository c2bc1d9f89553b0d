package guide

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/numbers"
)

// Tally is a damage or healing number.
//
//foretick:gen
type Tally struct {
	Serial          uint32
	Source, Target  foretick.EntityID
	Amount          uint32
	Healing         bool
	Predicted, Grey bool
	// Progress is how much of its life has passed, from 0 to 1.
	Progress float64
}

// Numbers keeps the numbers that float over characters.
type Numbers struct{ board *numbers.Board }

// Attach starts to listen to a client.
func (n *Numbers) Attach(c *client.Client) (err error) {
	n.board, err = numbers.Attach(c)
	return err
}

// Advance takes the seconds since the last frame, and returns a list of [Tally].
func (n *Numbers) Advance(_ *client.Client, in []float64) ([]float64, error) {
	if len(in) != 1 {
		return nil, fmt.Errorf("a time is 1 number, not %d", len(in))
	}
	return appendList(nil, n.board.Advance(time.Duration(in[0]*float64(time.Second))), tally), nil
}

func tally(n numbers.Number) Tally {
	return Tally{
		Serial: n.Serial, Source: n.Source, Target: n.Target, Amount: n.Amount,
		Healing:   n.Kind == kit.DirectHealing || n.Kind == kit.PeriodicHealing,
		Predicted: n.Status == numbers.Predicted, Grey: n.Status == numbers.Unconfirmed,
		Progress: float64(n.Age) / float64(numbers.Life),
	}
}
