package node

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
)

const (
	// lettersEvery is how often a world looks for letters, in case the bus lost the news.
	lettersEvery = 10 * time.Second
	// maxFound bounds the bytes of an answer to a Find.
	maxFound = 1_000_000
)

// takeOrders acts on what the rules have asked for.
func (w *World) takeOrders() {
	for i := range w.rules.Orders {
		w.take(&w.rules.Orders[i])
	}
	w.rules.Orders = nil
}

func (w *World) take(o *local.Order) {
	v := &w.saver
	var s *stay
	if len(o.Players) > 0 {
		s = w.guests.byPlayer[o.Players[0]]
	}
	switch {
	case o.Act == local.Commit:
		v.tags, v.hurry = append(v.tags, o.Tag), true
	case o.Act == local.Post:
		v.posted = append(v.posted, realm.StoredLetter{To: realm.Address{Account: o.Texts[0], Character: o.Texts[1]}, Name: o.Name, Data: o.Data})
	case o.Act == local.Taken:
		v.taken = append(v.taken, s.offered[o.Key])
	case o.Act == local.Declined && s != nil:
		delete(s.offered, o.Key)
	case o.Act == local.Publish:
		if err := w.node.publish(o.Name, o.Key, o.Data); err != nil {
			w.log.Error("cannot publish", "error", err)
		}
	case o.Act == local.Travel:
		w.travel(realm.Place(o.Place), o.Players)
	case o.Act == local.Find:
		w.find(o.Tag, o.Texts)
	case o.Act == local.Create:
		w.attempt("cannot create a world", func(ctx context.Context) error {
			_, err := w.node.ledger.Create(ctx, realm.Place(o.Place))
			return err
		})
	case o.Act == local.Kick && s != nil:
		session := s.Session
		s.trip = trip{}
		w.attempt("cannot end a kicked player's session", func(ctx context.Context) error { return w.node.ledger.Revoke(ctx, session) })
	case o.Act == local.End:
		w.wantsEnd = true
	case o.Act == local.Lock:
		w.lister.locked = o.Tag != 0
	case o.Act == local.Unreadable && s != nil:
		w.log.Error("a character cannot be read, so its join is refused", "account", s.Account, "character", s.Character, "error", o.Err)
	case o.Act == local.Unreadable:
		v.aside = append(v.aside, realm.StoredEntity{Kind: o.Name, Data: o.Data})
		w.log.Error("one of the world's own entities cannot be read, and is set aside", "kind", o.Name, "error", o.Err)
	case o.Act == local.Warn:
		w.log.Warn(o.Err.Error())
	}
}

// attempt runs a job whose failure only the log hears of.
func (w *World) attempt(complaint string, job func(context.Context) error) {
	w.driver.Go(func(ctx context.Context) {
		if err := job(ctx); err != nil {
			w.log.Error(complaint, "error", err)
		}
	})
}

func (w *World) find(tag uint64, accounts []string) {
	everyone := len(accounts) == 0
	accounts = slices.DeleteFunc(accounts, func(a string) bool { return local.CheckText("", a, local.MaxAccount) != nil })
	w.attempt("cannot find who is on line", func(ctx context.Context) (err error) {
		var found []realm.Presence
		if everyone || len(accounts) > 0 {
			if found, err = w.node.ledger.Find(ctx, accounts); err != nil {
				return err
			}
		}
		var data []byte
		for _, p := range found {
			if len(data) < maxFound {
				data = append(data, strings.Join([]string{p.Account, p.Character, p.Name, p.World.Type, p.World.Key, ""}, "\x00")...)
			}
		}
		w.post(func() { w.tell(local.Notice{Act: local.Find, Tag: tag, Data: data}) })
		return nil
	})
}

// hear passes on a topic's message, if the rules listen to its key.
func (w *World) hear(s local.Subscription, data []byte) {
	if w.stage == playing && (s.Key == "" || w.rules.Subscribed[s]) {
		w.tell(local.Notice{Act: local.Publish, Name: s.Topic, Key: s.Key, Data: data})
	}
}

// expectLetters fetches the letters of those accounts that are here.
func (w *World) expectLetters(accounts []string) {
	var stays []*stay
	for _, account := range accounts {
		if s := w.guests.byAccount[account]; s != nil && !slices.Contains(stays, s) {
			stays = append(stays, s)
		}
	}
	w.fetchLetters(stays)
}

func (w *World) fetchLetters(stays []*stay) {
	// A letter that was read before its stay began may have been taken in another.
	byAccount := map[string]*stay{}
	var accounts []string
	for _, s := range stays {
		if s.stage == present && s.character != nil {
			byAccount[s.Account], accounts = s, append(accounts, s.Account)
		}
	}
	if len(accounts) == 0 || !slices.ContainsFunc(w.rules.Mail, func(m local.Mail) bool { return m.Letter }) {
		return
	}
	w.do(func(ctx context.Context) func() {
		letters, _ := w.node.ledger.Letters(ctx, accounts) // after a failure, the next look finds them
		return func() {
			for i, letter := range letters {
				w.offer(byAccount[letter.To.Account], letters[i:i+1])
			}
		}
	})
}

// offer hands the rules the letters of a character that they have not had.
func (w *World) offer(s *stay, letters []ledger.Letter) {
	for _, letter := range letters {
		if _, had := s.offered[letter.ID]; had || s.stage != present || s.character == nil || letter.To != s.Address {
			continue
		}
		if s.offered == nil {
			s.offered = map[string]ledger.Letter{}
		}
		w.tell(local.Notice{Act: local.Post, Player: s.player, Name: letter.Name, Key: letter.ID, Data: letter.Data})
		letter.Data = nil
		s.offered[letter.ID] = letter
	}
}
