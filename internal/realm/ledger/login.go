package ledger

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

const (
	// placePatience is how long a placement waits for a world that is moving.
	placePatience = 4 * time.Second
	// passLife is how long after leaving a world a client may still come back without a login.
	passLife = 10 * time.Minute

	defaultCharacter = "main"
)

// Tickets and passes are a random secret, a dot and the account. The store has only the
// secret's hash, so neither a client nor a reader of the store can make one.
func (l *Ledger) newSecret(account string) (text, hashed string) {
	var b [16]byte
	_, _ = io.ReadFull(l.Entropy, b[:]) // see Entropy
	secret := base64.RawURLEncoding.EncodeToString(b[:])
	return secret + "." + account, Hash(secret)
}

func parseSecret(text string) (account, hashed string, err error) {
	secret, account, _ := strings.Cut(text, ".")
	if checkText("", account, local.MaxAccount) != nil {
		return "", "", refuse(Denied, "the ticket is not one of this realm's")
	}
	return account, Hash(secret), nil
}

// Hash returns a short name for a secret, from which it cannot be worked out.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}

// Login is an account whose proof has been checked.
type Login struct {
	Account string
	Profile
	// Token is the id of the join token, if there was one, which is good once until Expires.
	Token   string
	Expires time.Time
	// World is what the client asked for, if anything.
	World string
}

// Route leads a client to a run of a world.
type Route struct {
	Node, URL string
	Run       Run
	Ticket    string
}

// member is an account and its characters, as they were read.
type member struct {
	account    *row[account]
	characters rows[character]
	now        time.Time
}

func (l *Ledger) readMember(ctx context.Context, name string, more ...selection) (m *member, err error) {
	m = new(member)
	m.now, err = l.read(ctx, append(more, one(&m.account, store.Accounts, name, ""), all(&m.characters, in(store.Characters, name)))...)
	return m, err
}

func (m *member) character(name string) *row[character] {
	return m.characters.get(store.Characters, m.account.Group, name)
}

// Enter spends a login's token, and returns the way to its world and a pass with which
// its client can come back. It ends the pass of any earlier login.
func (l *Ledger) Enter(ctx context.Context, login Login) (route Route, pass string, err error) {
	if err := checkText("an account", login.Account, local.MaxAccount); err != nil {
		return route, "", err
	}
	pass, passHash := l.newSecret(login.Account)
	var entry *realm.Entry
	err = l.retry(ctx, placePatience, func() error {
		var token *row[usedToken]
		m, err := l.readMember(ctx, login.Account, one(&token, store.Tokens, Hash(login.Token), ""))
		if err != nil {
			return err
		}
		var also []store.Change
		if login.Token != "" {
			if token.exists() {
				return refuse(Denied, "the join token has already been used")
			}
			token.meta.Expires = login.Expires.UTC()
			also = append(also, token.put())
		}
		if entry == nil {
			if entry, err = l.choose(ctx, login, m); err != nil {
				return err
			}
		}
		if !m.account.exists() {
			also = append(also, force(store.Visitors, login.Account, "", visitor{}, nil))
		}
		m.account.meta.Profile, m.account.meta.Pass = login.Profile, passHash
		route, err = l.route(ctx, m, *entry, also)
		return err
	})
	return route, pass, err
}

// choose asks the game which character plays, and where.
func (l *Ledger) choose(ctx context.Context, login Login, m *member) (*realm.Entry, error) {
	asking := realm.Login{Account: login.Account, Name: login.Name, Claims: string(login.Claims), Payload: string(login.Payload)}
	for _, c := range m.characters {
		asking.Characters = append(asking.Characters, c.Key)
	}
	if login.World != "" {
		asking.Asked = realm.ParsePlace(login.World)
		if kind := l.Config.Type(asking.Asked.Type); kind == nil || !kind.Public {
			return nil, refuse(Denied, "there is no world type %.40q that a client may ask for", asking.Asked.Type)
		}
	}
	var entry realm.Entry
	if l.Config.Login != nil {
		var err error
		if entry, err = l.Config.Login(ctx, asking); err != nil {
			return nil, refuse(Denied, "%v", err)
		}
	}
	entry.Character = cmp.Or(entry.Character, m.account.meta.Ticket.Character, defaultCharacter)
	entry.To = cmp.Or(entry.To, asking.Asked)
	if !m.character(entry.Character).exists() && len(m.characters) >= l.Config.Characters {
		return nil, refuse(Denied, "an account may have at most %d characters", l.Config.Characters)
	}
	return &entry, checkText("a character's name", entry.Character, local.MaxName)
}

// Return finds the way back for a client that has a pass.
func (l *Ledger) Return(ctx context.Context, pass string) (route Route, err error) {
	name, hashed, err := parseSecret(pass)
	if err != nil {
		return route, err
	}
	err = l.retry(ctx, placePatience, func() error {
		m, err := l.readMember(ctx, name)
		if err != nil {
			return err
		}
		last := m.account.meta.Ticket
		c := m.character(last.Character)
		recent := c.meta.Holder.ID != 0 || within(m.now, c.Written, passLife) || within(m.now, m.account.Written, passLife)
		if m.account.meta.Pass != hashed || !recent {
			return refuse(Denied, "this session has ended: log in again")
		}
		if last.From == 0 && c.Written.Before(last.Made) { // it never reached where its login sent it
			c.meta.Place = realm.Place{Type: last.To.Type, Key: last.To.Key, Point: last.Point}
		}
		m.characters = rows[character]{c}
		route, err = l.route(ctx, m, realm.Entry{Character: last.Character}, nil)
		return err
	})
	return route, err
}

// route seats a character where an entry says, or else in the first of its own places that
// takes it. It writes the account with a ticket, and the other changes too.
func (l *Ledger) route(ctx context.Context, m *member, entry realm.Entry, also []store.Change) (route Route, err error) {
	c := m.character(entry.Character).meta
	places := []realm.Place{entry.To}
	if entry.To == (realm.Place{}) {
		places = []realm.Place{c.Place, c.Home}
		if first := l.Config.Types[0]; first.Mode != realm.OnDemand {
			places = append(places, realm.Place{Type: first.Name})
		}
		places = slices.DeleteFunc(places, func(p realm.Place) bool { return p.Type == "" })
	}
	err = refuse(Missing, "the player is in no world that is running: ask for one by name")
	for _, to := range places {
		w := wish{to: to, accounts: []string{m.account.Group}, seated: c.Holder.ID, existing: to != entry.To}
		m.account.meta.Ticket = ticket{Character: entry.Character}
		routes, failure := l.issue(ctx, w, rows[account]{m.account}, also)
		if failure == nil {
			return routes[0], nil
		}
		if _, refusal := errors.AsType[*Refusal](failure); !refusal || refused(failure, Busy) {
			return route, failure
		}
		err = failure
	}
	return route, err
}

// issue places a group, and writes each account with a ticket. The tickets that the
// accounts come with name the character, and where it travels from.
func (l *Ledger) issue(ctx context.Context, w wish, accounts rows[account], also []store.Change) ([]Route, error) {
	done, err := l.turn(ctx, w.to.Type)
	if err != nil {
		return nil, err
	}
	defer done()
	var placing, d draft
	p, err := l.place(ctx, &placing, w)
	if err != nil {
		return nil, err
	}
	if leader := &accounts[0].meta; p.made && p.kind.Mode == realm.OnDemand {
		leader.Made = slices.DeleteFunc(leader.Made, func(at time.Time) bool { return !within(p.now, at, time.Minute) })
		if len(leader.Made) >= l.Config.WorldsPerMinute {
			return nil, refuse(Denied, "an account may make at most %d worlds a minute", l.Config.WorldsPerMinute)
		}
		leader.Made = append(leader.Made, p.now)
	}
	routes := make([]Route, len(accounts))
	for i, a := range accounts {
		t := &a.meta.Ticket
		routes[i] = Route{Node: p.node.Group, URL: p.node.meta.URL, Run: p.run()}
		routes[i].Ticket, t.Hash = l.newSecret(a.Group)
		t.To, t.Point, t.Made = p.run(), w.to.Point, p.now
		if w.seated != t.To.ID {
			p.reserve(a.Group, t.Hash)
		}
		d.add(a.put())
	}
	p.finish(&placing)
	d.changes, d.nudge = slices.Concat(d.changes, placing.changes, also), placing.nudge
	return routes, l.apply(ctx, &d)
}

// Session is one login's stay in one world.
type Session struct {
	realm.Address
	Profile
	// Ticket and Pass are hashes.
	Ticket, Pass string
}

// Travel seats a group in one world, and returns a route for each. They all go or none does.
func (l *Ledger) Travel(ctx context.Context, from Run, group []Session, to realm.Place) (routes []Route, err error) {
	names := make([]string, len(group))
	for i, s := range group {
		names[i] = s.Account
	}
	err = l.retry(ctx, placePatience, func() error {
		var found rows[account]
		var here *row[world]
		now, err := l.read(ctx, all(&found, in(store.Accounts, names...)), one(&here, store.Worlds, from.Type, from.Key))
		if err != nil {
			return err
		}
		accounts := make(rows[account], len(group))
		for i, s := range group {
			accounts[i] = found.get(store.Accounts, s.Account, "")
			a := &accounts[i].meta
			// A later login that has not taken the character by now has been abandoned.
			abandoned := a.Pass != "" && !within(now, a.Ticket.Made, ticketLife)
			if here.meta.Run != from.ID || a.Pass != s.Pass && !abandoned {
				return refuse(Denied, "a traveller is being moved to another world")
			}
			a.Pass, a.Profile, a.Ticket = s.Pass, s.Profile, ticket{Character: s.Character, From: from.ID}
		}
		routes, err = l.issue(ctx, wish{to: to, accounts: names, seated: from.ID}, accounts, nil)
		return err
	})
	return routes, err
}

// Spend uses up a ticket for a run.
func (l *Ledger) Spend(ctx context.Context, run Run, text string) (s Session, err error) {
	name, hashed, err := parseSecret(text)
	if err != nil {
		return s, err
	}
	err = l.retry(ctx, placePatience, func() error {
		var a *row[account]
		now, err := l.read(ctx, one(&a, store.Accounts, name, ""))
		if err != nil {
			return err
		}
		t := &a.meta.Ticket
		if t.Hash != hashed || t.To != run || t.Spent || !within(now, t.Made, ticketLife) {
			return ErrTicket
		}
		t.Spent = true
		s = Session{realm.Address{Account: name, Character: t.Character}, a.meta.Profile, hashed, a.meta.Pass}
		return l.apply(ctx, &draft{changes: []store.Change{a.put()}})
	})
	return s, err
}

// ErrTicket refuses a ticket. A client that has a pass can get another.
var ErrTicket = errors.New("the ticket has been used, has expired, or is for another world")

// Revoke ends a session's pass, so that its client needs a login to play again.
func (l *Ledger) Revoke(ctx context.Context, s Session) error {
	return l.retry(ctx, placePatience, func() error {
		var a *row[account]
		if _, err := l.read(ctx, one(&a, store.Accounts, s.Account, "")); err != nil || a.meta.Pass != s.Pass {
			return err
		}
		a.meta.Pass, a.meta.Ticket.Hash = "", ""
		return l.apply(ctx, &draft{changes: []store.Change{a.put()}})
	})
}
