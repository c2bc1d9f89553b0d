package protocol

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// AccountTicks is how far back an Account looks.
const AccountTicks = 254

// Account is the server's side of the story of an entity's last ticks, for a client
// that explains its corrections. Its counts stop at AccountTicks.
type Account struct {
	// Watched counts the ticks up to this one that it covers. With none, the account
	// is absent, which takes one bit.
	Watched sim.Ticks
	// Unmoved and Unaware count those since [sim.Watch] last said Moved and Looked.
	Unmoved, Unaware sim.Ticks
	// Inputs sums the checksums of the inputs that it has run with. The difference
	// between two accounts covers the ticks between them, however many frames were lost.
	Inputs uint32
}

// Add extends the account by the tick that a watch has just observed.
func (a *Account) Add(w *sim.Watch) {
	streak := func(n sim.Ticks, broken bool) sim.Ticks {
		if broken {
			return 0
		}
		return min(n+1, AccountTicks)
	}
	a.Watched, a.Unmoved, a.Unaware = streak(a.Watched, false), streak(a.Unmoved, w.Moved), streak(a.Unaware, w.Looked)
	a.Inputs += w.Input
}

func (a *Account) Write(w *wire.Writer) {
	if changed(w, a.Watched > 0) {
		w.Uint(uint64(AccountTicks - a.Watched))
		w.Uint(uint64(a.Watched - a.Unmoved))
		w.Uint(uint64(a.Unaware))
		w.Bits(uint64(a.Inputs), 32)
	}
}

func (a *Account) Read(r *wire.Reader) {
	if *a = (Account{}); r.Bool() {
		a.Watched = AccountTicks - sim.Ticks(ReadUpTo(r, AccountTicks-1))
		a.Unmoved = a.Watched - sim.Ticks(ReadUpTo(r, int(a.Watched)))
		a.Unaware = sim.Ticks(ReadUpTo(r, int(a.Watched)))
		a.Inputs = uint32(r.Bits(32))
	}
}
