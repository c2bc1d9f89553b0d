package scripts

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/examples/vale/audit"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
)

// JudgeTrade has the lab count gold and items after each commit, and expect every bot to trade
// and travel again after the last fault.
func JudgeTrade(l *realmlab.Lab) error {
	l.OnCommit(func(contents realm.Contents) {
		book, err := audit.Of(contents)
		if err = errors.Join(err, book.Balance()); err != nil {
			l.Violate("%v", err)
		}
	})
	for _, p := range l.Players() {
		var traded bool
		var travels uint64
		if err := client.On(p.Client, func(client.Event[rules.Traded]) { traded = true }); err != nil {
			return err
		}
		l.OnCalm(func() { traded, travels = false, p.Client.Stats().Travels })
		l.Expect(fmt.Sprint(p.Account(), " has traded and travelled again"), func() bool {
			return (traded || len(l.Players()) == 1) && p.Client.Stats().Travels > travels
		})
	}
	return nil
}
