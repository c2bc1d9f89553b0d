//go:build !js

package realm_test

import (
	"bytes"
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/realmgame"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
	"github.com/foretick/foretick/realm/store"
)

// rig is a lab of the test game that counts its gold at every commit.
type rig struct {
	*realmlab.Lab
	t     *testing.T
	store *store.Memory
	log   *bytes.Buffer
}

// start makes a rig, whose realm the functions may adjust.
func start(t *testing.T, config realmlab.Config, adjust ...func(*realm.Config)) *rig {
	t.Helper()
	r := &rig{t: t, store: cmp.Or(config.Store, new(store.Memory)), log: new(bytes.Buffer)}
	world := realmgame.Config(30, realmgame.Witness{})
	for _, f := range adjust {
		f(&world)
	}
	config.Store, config.Logger = r.store, slog.New(slog.NewTextHandler(r.log, nil))
	var err error
	r.Lab, err = realmlab.New(world, config)
	must(t, err)
	realmgame.CountGold(r.Lab)
	t.Cleanup(func() {
		r.Close()
		for _, violation := range r.Report().Described {
			t.Error(violation)
		}
		if t.Failed() {
			t.Log(r.log)
		}
	})
	r.play(time.Second)
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) play(d time.Duration) {
	r.t.Helper()
	must(r.t, r.Run(d))
}

// until returns how long it took for something to come true.
func (r *rig) until(limit time.Duration, what string, done func() bool) time.Duration {
	r.t.Helper()
	began := r.Now()
	if err := r.RunUntil(limit, done); err != nil {
		r.t.Fatalf("%s: %v", what, err)
	}
	return r.Now() - began
}

// owner returns the node that runs a world.
func (r *rig) owner(world string) *realmlab.Node {
	_, n := r.Server(realm.ParsePlace(world))
	return n
}

// saved returns the gold that the store has for an account, or -1.
func (r *rig) saved(account string) int {
	r.t.Helper()
	contents, err := r.Contents()
	must(r.t, err)
	for _, c := range contents.Characters {
		if document, err := lasting.Parse(c.Data); c.Account == account && err == nil {
			return int(document.Fields["Gold"].(lasting.Int))
		}
	}
	return -1
}

func (r *rig) rows(table store.Table) []store.Row {
	r.t.Helper()
	snapshot, err := r.store.Read(r.t.Context(), store.Query{Table: table})
	must(r.t, err)
	return snapshot.Rows[0]
}

// player is one that a test steers.
type player struct {
	*realmlab.Player
	rig  *rig
	news []string
}

// add starts a login.
func (r *rig) add(config realmlab.PlayerConfig) *player {
	r.t.Helper()
	joined, err := r.Join(config)
	must(r.t, err)
	p := &player{Player: joined, rig: r}
	must(r.t, client.OnMessage(p.Client, func(n realmgame.News) { p.news = append(p.news, n.Text) }))
	return p
}

// join logs an account in, and waits until it plays.
func (r *rig) join(account string) *player { return r.enter(account, "") }

func (r *rig) enter(account, world string) *player {
	r.t.Helper()
	p := r.add(realmlab.PlayerConfig{Account: account, World: world})
	r.until(30*time.Second, account+" joins", func() bool { return p.hero() != nil || p.Err() != nil })
	must(r.t, p.Err())
	return p
}

// hero returns nil unless the player is in control.
func (p *player) hero() *realmgame.Hero {
	if !p.Playing() {
		return nil
	}
	_, hero := realmgame.HeroOf(p.Client.World(), p.Client.Player())
	return hero
}

func (p *player) in(world string) bool { return p.hero() != nil && p.hero().World == world }

// do sends a command, and waits until its effect can be seen.
func (p *player) do(verb realmgame.Verb, text string) {
	p.rig.t.Helper()
	must(p.rig.t, client.Send(p.Client, realmgame.Command{Verb: verb, Text: text}))
	p.rig.play(400 * time.Millisecond)
}

func (p *player) travel(world string) {
	p.rig.t.Helper()
	p.do(realmgame.Go, world)
	p.arrive(5*time.Second, world)
}

func (p *player) arrive(limit time.Duration, world string) time.Duration {
	p.rig.t.Helper()
	return p.rig.until(limit, p.Account()+" is in "+world, func() bool { return p.in(world) })
}

func (p *player) heard(words string) bool {
	return slices.ContainsFunc(p.news, func(text string) bool { return strings.Contains(text, words) })
}

func (p *player) hear(limit time.Duration, words string) time.Duration {
	p.rig.t.Helper()
	return p.rig.until(limit, p.Account()+" hears "+words, func() bool { return p.heard(words) })
}

func (p *player) hasGold(want uint32) {
	p.rig.t.Helper()
	if hero := p.hero(); hero == nil || hero.Gold != want {
		p.rig.t.Errorf("%s is %+v, want %d gold", p.Account(), hero, want)
	}
}

// ends waits for the player to be disconnected for good.
func (p *player) ends(reason client.Reason, words string) {
	p.rig.t.Helper()
	p.rig.until(30*time.Second, p.Account()+" is disconnected", func() bool { return p.Err() != nil })
	if d, ok := errors.AsType[*client.Disconnect](p.Err()); !ok || d.Reason != reason || !strings.Contains(d.Message, words) {
		p.rig.t.Errorf("%s got %v, want %s with %q", p.Account(), p.Err(), reason, words)
	}
}
