package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

// Version is data that a character has or once had.
type Version struct {
	// Number is zero for the present data.
	Number  int       `json:"number"`
	Written time.Time `json:"written"`
	Data    []byte    `json:"-"`
}

// Versions returns a character's present data, and then its earlier versions, newest first.
func (l *Ledger) Versions(ctx context.Context, who realm.Address) ([]Version, error) {
	if err := local.CheckAddress(who.Account, who.Character); err != nil {
		return nil, refuse(Denied, "%v", err)
	}
	var c *row[character]
	var earlier rows[version]
	_, err := l.read(ctx, one(&c, store.Characters, who.Account, who.Character).withData(), all(&earlier, in(store.Versions, who.Account)).withData())
	if err != nil {
		return nil, err
	}
	var versions []Version
	for _, v := range earlier {
		if v.meta.Character == who.Character {
			versions = append(versions, Version{v.meta.Number, v.Written.UTC(), v.Data})
		}
	}
	if !c.exists() && len(versions) == 0 {
		return nil, noCharacter(who)
	}
	slices.SortFunc(versions, func(a, b Version) int { return cmp.Compare(b.Number, a.Number) })
	return append([]Version{{0, c.Written.UTC(), c.Data}}, versions...), nil
}

func noCharacter(who realm.Address) error {
	return refuse(Missing, "account %q has no character %q", who.Account, who.Character)
}

// operate takes an account out of its world and ends its session. It then calls change,
// to add to the write that makes sure of that.
func (l *Ledger) operate(ctx context.Context, account, message string, change func(*draft, *member) error) error {
	if err := local.CheckAddress(account, defaultCharacter); err != nil {
		return refuse(Denied, "%v", err)
	}
	return l.retry(ctx, ClaimPatience, func() error {
		m, err := l.readMember(ctx, account)
		if err != nil {
			return err
		}
		m.account.meta.Pass, m.account.meta.Ticket.Hash = "", ""
		d := draft{changes: []store.Change{m.account.put()}}
		if err := l.free(ctx, &d, m, Request{Act: Kick, Message: message}, true); err != nil {
			return err
		}
		if err := change(&d, m); err != nil {
			return err
		}
		return l.apply(ctx, &d)
	})
}

// Kick takes an account out of its world, and returns when its character has been saved.
func (l *Ledger) Kick(ctx context.Context, account, message string) error {
	return l.operate(ctx, account, message, func(_ *draft, m *member) error {
		if !m.account.exists() {
			return refuse(Missing, "there is no account %q", account)
		}
		return nil
	})
}

// Replace sets a character's data, and keeps what it had as an earlier version. It sets aside
// the things whose ids are held elsewhere in the realm, and returns those ids.
func (l *Ledger) Replace(ctx context.Context, who realm.Address, data []byte) (withheld []foretick.UniqueID, err error) {
	if err := local.CheckAddress(who.Account, who.Character); err != nil {
		return nil, refuse(Denied, "%v", err)
	}
	if _, err := lasting.Parse(data); err != nil {
		return nil, refuse(Denied, "%v", err)
	}
	err = l.operate(ctx, who.Account, "an operator is changing this character", func(d *draft, _ *member) error {
		// Two operators must not both find an id free, so each writes this row.
		var turn *row[identity]
		if _, err := l.read(ctx, one(&turn, store.Realm, "operator", "")); err != nil {
			return err
		}
		held, err := l.heldElsewhere(ctx, who)
		if err != nil {
			return err
		}
		c, err := l.retire(ctx, d, who)
		if err != nil {
			return err
		}
		document, _ := lasting.Parse(data) // it did above, and Withhold changes it
		withheld = document.Withhold(func(id foretick.UniqueID) bool { return held[id] })
		c.meta.Epoch++
		c.meta.Holder, c.meta.SavedIn = Run{}, realm.Place{}
		d.add(c.putData(document.Encode()), turn.put(), forceRemove(store.Visitors, who.Account, ""))
		return nil
	})
	return withheld, err
}

// Delete removes a character. Its last data stays as an earlier version.
func (l *Ledger) Delete(ctx context.Context, who realm.Address) error {
	if _, err := l.Versions(ctx, who); err != nil {
		return err
	}
	return l.operate(ctx, who.Account, "an operator has deleted a character of this account", func(d *draft, m *member) error {
		c, err := l.retire(ctx, d, who)
		if err != nil || !c.exists() {
			return cmp.Or(err, noCharacter(who))
		}
		if m.account.meta.Ticket.Character == who.Character {
			m.account.meta.Ticket = ticket{}
			d.changes[0] = m.account.put()
		}
		d.add(c.remove())
		return nil
	})
}

// retire keeps a character's present data as a version, and returns its row.
func (l *Ledger) retire(ctx context.Context, d *draft, who realm.Address) (c *row[character], err error) {
	var earlier rows[version]
	now, err := l.read(ctx, one(&c, store.Characters, who.Account, who.Character).withData(), all(&earlier, in(store.Versions, who.Account)))
	if err != nil {
		return nil, err
	}
	for _, v := range earlier {
		if v.meta.Character == who.Character { // they outlive a character that was deleted
			c.meta.Versions = max(c.meta.Versions, v.meta.Number)
		}
	}
	if len(c.Data) > 0 {
		d.add(keepVersion(c, &c.meta, now))
	}
	return c, nil
}

// heldElsewhere returns the ids in everything but one character. Data that cannot be read holds none.
func (l *Ledger) heldElsewhere(ctx context.Context, except realm.Address) (map[foretick.UniqueID]bool, error) {
	contents, err := l.Contents(ctx)
	held := map[foretick.UniqueID]bool{}
	note := func(data []byte) {
		if document, err := lasting.Parse(data); err == nil {
			for _, id := range document.IDs() {
				held[id] = true
			}
		}
	}
	for _, c := range contents.Characters {
		if c.Address != except {
			note(c.Data)
		}
	}
	for _, w := range contents.Worlds {
		for _, e := range w.Entities {
			note(e.Data)
		}
	}
	for _, letter := range contents.Letters {
		note(letter.Data)
	}
	return held, err
}

// End has a world's node end it, and returns when that run is over.
func (l *Ledger) End(ctx context.Context, world realm.Place) error {
	if _, err := l.CheckPlace(world); err != nil {
		return err
	}
	var ending ID
	return l.retry(ctx, ClaimPatience, func() error {
		var r *row[listing]
		var nodes roll
		if _, err := l.read(ctx, one(&r, store.Directory, world.Type, world.Key), nodes.selection()); err != nil {
			return err
		}
		switch {
		case ending != 0 && r.meta.Run != ending:
			return nil
		case nodes.living(r.meta.Owner) == nil:
			return refuse(Missing, "world %s is not running", world)
		}
		ending = r.meta.Run
		var d draft
		d.ask(r.meta.Owner.Node, Request{Act: End, Run: Run{world.Type, world.Key, ending}})
		return cmp.Or(l.apply(ctx, &d), refuse(Busy, "world %s has not ended yet", world))
	})
}
