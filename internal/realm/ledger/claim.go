package ledger

import (
	"context"
	"time"

	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

// ClaimPatience is how long a claim waits for the last holder. It outlasts a lease.
const ClaimPatience = 20 * time.Second

// quietTries is how often a traveller's claim looks before it asks its source to let go.
// The source is normally doing so already.
const quietTries = 6

// Held is a character that a run has claimed. Only a commit changes it.
type Held struct {
	row *row[character]
	// Letters were waiting when it was claimed.
	Letters []Letter
}

// Epoch numbers the claim.
func (h *Held) Epoch() int64 { return h.row.meta.Epoch }

// Data is what was last committed, and is empty for a new character.
func (h *Held) Data() []byte { return h.row.Data }

// SavedIn is the world that committed the data.
func (h *Held) SavedIn() realm.Place { return h.row.meta.SavedIn }

// Point is where it is to arrive.
func (h *Held) Point() string { return h.row.meta.Place.Point }

// Claim takes a session's character for a run. It waits until no character of the account
// is held by a run that can commit, and reads the data in the same transaction.
//
// Once it has tried to write it goes on until it knows the outcome, so that no character is
// held by a run that is unaware. The run must release what it no longer wants.
func (l *Ledger) Claim(ctx context.Context, run Run, s Session) (held *Held, err error) {
	tries := 0
	err = l.retry(ctx, ClaimPatience, func() error {
		tries++
		var c *row[character]
		var letters rows[letter]
		m, err := l.readMember(ctx, s.Account,
			one(&c, store.Characters, s.Account, s.Character).withData(), all(&letters, in(store.Letters, s.Account)).withData())
		if err != nil {
			return err
		}
		t := m.account.meta.Ticket
		if t.Hash != s.Ticket {
			return ErrTicket
		}
		var d draft
		if err := l.free(ctx, &d, m, Request{Act: Release}, t.From == 0 || tries > quietTries); err != nil {
			return err
		}
		c.meta.Name, c.meta.Holder = s.Name, run
		c.meta.Epoch++
		if t.Point != "" || c.meta.Place.String() != run.World().String() {
			c.meta.Place = realm.Place{Type: run.Type, Key: run.Key, Point: t.Point}
		}
		if l.Config.Type(run.Type).Mode != realm.OnDemand {
			c.meta.Home = run.World()
		}
		if c.Stamp, err = l.write(ctx, forever, append([]store.Change{c.put(), m.account.put()}, d.changes...), nil); err != nil {
			return err
		}
		held = &Held{row: c, Letters: lettersTo(s.Character, letters)}
		return nil
	})
	return held, err
}

// free adds to a draft what ends the hold of dead nodes on an account. If a living node holds
// it, free says Busy, and with ask it leaves that node a request. Nothing is ever taken
// from a living node by force.
//
// The caller's write must be conditional on the account's row.
func (l *Ledger) free(ctx context.Context, d *draft, m *member, request Request, ask bool) error {
	ended := map[ID]bool{}
	for _, c := range m.characters {
		holder := c.meta.Holder
		if holder.ID == 0 || ended[holder.ID] {
			continue
		}
		var nodes roll
		var w *row[world]
		if _, err := l.read(ctx, nodes.selection(), one(&w, store.Worlds, holder.Type, holder.Key)); err != nil {
			return err
		}
		switch {
		case w.meta.Run != holder.ID:
		case nodes.living(w.meta.Owner) == nil:
			w.meta.vacate()
			d.add(w.put())
			ended[holder.ID] = true
		default:
			var asking draft
			request.Run, request.Account, request.Epoch = holder, c.Group, c.meta.Epoch
			if ask {
				asking.ask(w.meta.Owner.Node, request)
			}
			if err := l.apply(ctx, &asking); err != nil {
				return err
			}
			return refuse(Busy, "the character is still in world %s", holder.World())
		}
	}
	return nil
}

// vacate ends the world's run, which can then commit no more.
func (w *world) vacate() {
	w.Epoch++
	w.Run, w.Owner = 0, Life{}
}

// Letter is one that waits in the store, or is about to be posted.
type Letter struct {
	realm.StoredLetter
	// ID is unique among an account's letters, and sorts them by age.
	ID    string
	stamp store.Stamp
}

func lettersTo(character string, from rows[letter]) (letters []Letter) {
	for _, r := range from {
		if character == "" || r.meta.Character == character {
			to := realm.Address{Account: r.Group, Character: r.meta.Character}
			letters = append(letters, Letter{realm.StoredLetter{To: to, Name: r.meta.Name, Data: r.Data}, r.Key, r.Stamp})
		}
	}
	return letters
}

// Letters returns those that wait for some accounts.
func (l *Ledger) Letters(ctx context.Context, accounts []string) ([]Letter, error) {
	var letters rows[letter]
	_, err := l.read(ctx, all(&letters, in(store.Letters, accounts...)).withData())
	return lettersTo("", letters), err
}
