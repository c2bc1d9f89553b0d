// Package numbers keeps the damage and healing numbers that float over characters.
//
// A player's own hit shows its number at once, as predicted. The server's report
// then settles it, or after a second without one it turns grey. Everybody else's
// hits show when they are reported.
package numbers

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
)

const (
	// Patience is how long a prediction waits for its report.
	Patience = time.Second
	// Life is how long a number stays on the board.
	Life = 2 * time.Second
)

// Status says how far a number can be believed.
type Status uint8

const (
	// Settled numbers have the server's word.
	Settled Status = iota
	// Predicted numbers are waiting for it.
	Predicted
	// Unconfirmed numbers never got it, and are best drawn grey.
	Unconfirmed
)

// Number is one number to draw.
type Number struct {
	// Serial tells it from the board's others, for as long as it lasts.
	Serial         uint32
	Source, Target foretick.EntityID
	Kind           kit.ReportKind
	DamageType     content.Index
	Amount         uint32
	Status         Status
	Age            time.Duration
}

// Board holds the numbers of one client. The zero Board is empty.
type Board struct {
	numbers []Number
	serial  uint32
}

// Attach returns a board that listens to a client.
func Attach(c *client.Client) (*Board, error) {
	b := new(Board)
	return b, errors.Join(
		client.On(c, func(e client.Event[kit.Dealt]) {
			if e.Predicted {
				b.Predict(e.Entity, e.Value)
			}
		}),
		client.On(c, func(e client.Event[kit.Report]) { b.Report(e.Entity, e.Value) }),
	)
}

// Predict shows a hit of the player's own.
func (b *Board) Predict(source foretick.EntityID, hit kit.Dealt) {
	b.add(Number{Source: source, Target: hit.Target, Kind: hit.Kind, DamageType: hit.DamageType, Amount: hit.Amount, Status: Predicted})
}

// Report settles as many predictions as the report has hits, oldest first, and
// gives each an even share of its amount. What is left shows as a new number.
func (b *Board) Report(target foretick.EntityID, r kit.Report) {
	for i := 0; i < len(b.numbers) && r.Hits > 0; i++ {
		n := &b.numbers[i]
		if n.Status == Predicted && n.Source == r.Source && n.Target == target && n.Kind == r.Kind {
			n.Status, n.Amount = Settled, r.Amount/uint32(r.Hits)
			r.Amount, r.Hits = r.Amount-n.Amount, r.Hits-1
		}
	}
	if r.Hits > 0 {
		b.add(Number{Source: r.Source, Target: target, Kind: r.Kind, DamageType: r.DamageType, Amount: r.Amount})
	}
}

func (b *Board) add(n Number) {
	b.serial++
	n.Serial = b.serial
	b.numbers = append(b.numbers, n)
}

// Advance lets a frame's time pass, and returns the numbers to draw, oldest first.
// They are good until the board is next used.
func (b *Board) Advance(elapsed time.Duration) []Number {
	for i := range b.numbers {
		n := &b.numbers[i]
		if n.Age += elapsed; n.Status == Predicted && n.Age >= Patience {
			n.Status = Unconfirmed
		}
	}
	b.numbers = slices.DeleteFunc(b.numbers, func(n Number) bool { return n.Age >= Life })
	return b.numbers
}

// Clear forgets every number, as when the scene changes.
func (b *Board) Clear() { b.numbers = b.numbers[:0] }
