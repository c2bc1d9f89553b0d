package numbers_test

import (
	"fmt"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/numbers"
)

// A game calls Attach, which feeds the board as this example does by hand.
func Example() {
	const me, orc, stranger = 1, 2, 3
	var board numbers.Board
	for range 3 {
		board.Predict(me, kit.Dealt{Target: orc, Amount: 10})
	}
	board.Report(orc, kit.Report{Source: stranger, Amount: 10, Hits: 1})
	board.Report(orc, kit.Report{Source: me, Amount: 17, Hits: 2})
	for _, n := range board.Advance(numbers.Patience) {
		fmt.Println(n.Amount, "from", n.Source, "grey:", n.Status == numbers.Unconfirmed)
	}
	fmt.Println(len(board.Advance(numbers.Life)), "left")
	// Output:
	// 8 from 1 grey: false
	// 9 from 1 grey: false
	// 10 from 1 grey: true
	// 10 from 3 grey: false
	// 0 left
}
