package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/realmgame"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/bus"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/server"
)

// realmApp returns the test realm's program. Its runs share stores in memory, by name, and one bus.
// A player's account is its name.
func realmApp() host.App {
	judge, stores, shared := new(realmgame.Judge), map[string]*store.Memory{"realm.db": {}, "other.db": {}}, new(bus.Memory)
	return host.App{
		Name:    "realm",
		Scripts: []host.Script{{Name: "trade", Play: realmgame.Trade, Judge: judge.Watch}},
		Game: func(o host.Options) (*foretick.Game, error) {
			if o.Command == "lab" && o.Script == "trade" && o.Players > 1 {
				return realmgame.New(10, judge.Witness()), nil
			}
			return realmgame.New(30, realmgame.Witness{}), nil
		},
		Server: server.Config{Admit: func(r server.Request) (server.Identity, error) {
			return server.Identity{Name: r.Name, Account: r.Name}, nil
		}},
		Realm: &host.Realm{
			Config: realm.Config{Types: realmgame.Types(nil)},
			Stores: []store.Driver{{
				Name: "test", Shared: true, Takes: func(url string) bool { return stores[url] != nil },
				Open: func(_ context.Context, url string, _ store.Options) (store.Store, error) { return stores[url], nil },
			}},
			Buses: []bus.Driver{{
				Name: "test", Takes: func(url string) bool { return url == "bus" },
				Open: func(context.Context, string, bus.Options) (bus.Bus, error) { return keptOpen{shared}, nil },
			}},
			Audit: func(c realm.Contents) (any, error) {
				held, _, err := realmgame.Gold(c)
				return map[string]int{"gold": held}, err
			},
		},
	}
}

type keptOpen struct{ bus.Bus }

func (keptOpen) Close() error { return nil }

// enter logs in to a realm, and waits for control.
func enter(t *testing.T, url string, config client.Config, network native.Config) *player {
	t.Helper()
	c, err := client.New(realmgame.New(30, realmgame.Witness{}), config)
	must(t, err)
	conn, err := native.Dial(t.Context(), url, c, network)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	p := &player{conn, c}
	p.await(t, "it plays", func(*realmgame.Hero) bool { return true })
	return p
}

func named(name string) client.Config { return client.Config{Name: name} }

func (p *player) await(t *testing.T, what string, done func(*realmgame.Hero) bool) {
	t.Helper()
	must(t, p.playUntil(t, what, func() bool {
		if p.client.Status() != client.Synchronised {
			return false
		}
		_, hero := realmgame.HeroOf(p.client.World(), p.client.Player())
		return hero != nil && done(hero)
	}))
}

func (p *player) command(t *testing.T, verb realmgame.Verb, text string) {
	t.Helper()
	must(t, client.Send(p.client, realmgame.Command{Verb: verb, Text: text}))
}

func (p *player) travel(t *testing.T, world string) {
	t.Helper()
	p.command(t, realmgame.Go, world)
	p.await(t, "it is in "+world, func(h *realmgame.Hero) bool { return h.World == world })
}

func (p *player) hasGold(t *testing.T, gold uint32) {
	t.Helper()
	p.await(t, fmt.Sprint("it has ", gold, " gold"), func(h *realmgame.Hero) bool { return h.Gold == gold })
}

// ask makes a request of the admin address.
func (s *served) ask(method, path, body string, headers ...string) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.log.await(s.t, `admin=(\S+)`)+path, strings.NewReader(body))
	must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	text, err := io.ReadAll(response.Body)
	must(s.t, errors.Join(err, response.Body.Close()))
	return answer{response.StatusCode, response.Header, string(text)}
}

func TestAGuestsCharacterOutlastsTheServer(t *testing.T) {
	t.Parallel()
	app, recordings := realmApp(), t.TempDir()
	app.Server.Admit = nil
	s := serve(t, app, "--no-page", "--record", filepath.Join(recordings, "r.ftr"))
	guest := client.Config{Name: "Ada", Guest: "secret"}
	ada := enter(t, s.url, guest, native.Config{})
	ada.command(t, realmgame.Drop, "")
	ada.travel(t, "house/ada")
	eventually(t, "the travel's commit", func() bool { return s.metric("foretick_realm_travels_total") == 1 })
	if s.metric(`foretick_joins_total{world="house"}`) != 1 || s.metric("foretick_realm_commits_total") == 0 || s.metric("foretick_realm_commit_age_seconds") > 60 {
		t.Error(get(t, s.url+"metrics").body)
	}
	ada.command(t, realmgame.Drop, "")
	ada.hasGold(t, 98)
	must(t, s.stop())

	s = serve(t, app, "--no-page")
	enter(t, s.url, guest, native.Config{}).await(t, "it is back", func(h *realmgame.Hero) bool { return h.World == "house/ada" && h.Gold == 98 })
	enter(t, s.url, named("Ada"), native.Config{}).hasGold(t, 100)
	if files, _ := filepath.Glob(filepath.Join(recordings, "r.*.ftr")); len(files) != 2 {
		t.Errorf("the recordings are %v", files)
	}
}

func TestPlayersTravelBetweenNodesAndPlayThroughADrain(t *testing.T) {
	t.Parallel()
	app := realmApp()
	first := serve(t, app, "--no-page", "--bus", "bus", "--node", "a")
	second := serve(t, app, "--no-page", "--bus", "bus", "--node", "b")
	for s, other := range map[*served]*served{first: second, second: first} {
		eventually(t, "each to take the other's pages", func() bool {
			return get(t, s.url+"join", "Origin", strings.TrimSuffix(other.url, "/")).status == http.StatusOK
		})
	}
	if got := get(t, first.url+"join", "Origin", "https://example.com"); got.status != http.StatusForbidden {
		t.Errorf("a stranger's page got %+v", got)
	}
	nodeOf := func(world string) any {
		for _, w := range figures(t, app, "nodes")["worlds"].([]any) {
			if w := w.(map[string]any); w["world"] == world {
				return w["node"]
			}
		}
		return nil
	}
	var last *player
	for _, transport := range []native.Transport{native.UDP, native.WebSocket, native.WebTransport} {
		last = enter(t, second.url, named(string(transport)), over(transport))
		for i, world := 0, "town"; nodeOf(world) == nodeOf("town"); i++ {
			world = fmt.Sprint("house/", transport, i)
			last.travel(t, world)
		}
		last.command(t, realmgame.Drop, "")
		last.travel(t, "town")
		last.hasGold(t, 99)
	}
	last.command(t, realmgame.Drop, "")
	last.hasGold(t, 98)
	owner := map[any]*served{"a": first, "b": second}[nodeOf("town")]
	was := last.client.World()
	must(t, owner.stop())
	last.await(t, "it plays elsewhere", func(h *realmgame.Hero) bool {
		return last.client.World() != was && h.World == "town" && h.Gold == 98
	})
	if nodes := figures(t, app, "nodes")["nodes"].([]any); len(nodes) != 1 {
		t.Errorf("the nodes are %v", nodes)
	}
}

func TestANodeThatCannotStartSaysWhyInOneLine(t *testing.T) {
	t.Parallel()
	app := realmApp()
	serve(t, app, "--no-page", "--node", "a")
	for want, args := range map[string][]string{
		"a running node has that name": {"--node", "a"},
		"not the address of a store":   {"--store", "mysql://me:hunter2@db/realm"},
		"not the address of a bus":     {"--bus", "amqp://me:hunter2@mq"},
		"--url must look like":         {"--url", "eu1.example.com"},
		"do not apply to a realm":      {"--worlds", "a,b"},
		"a node's name must be":        {"--node", "a\nb"},
	} {
		_, err := run(t, app, append(args, "--http", "127.0.0.1:0", "--no-page")...)
		if err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v gave %v, want %q", args, err, want)
		}
	}
}

func TestOperatorsSeeAndMendCharacters(t *testing.T) {
	t.Parallel()
	app := realmApp()
	s := serve(t, app, "--no-page", "--admin", "127.0.0.1:0")
	operate := func(want string, args ...string) string {
		t.Helper()
		out, err := run(t, app, args...)
		if err != nil {
			out = err.Error()
		}
		if !strings.Contains(out, want) {
			t.Fatalf("%v gave %s, want %q", args, out, want)
		}
		return out
	}
	ada, bo := enter(t, s.url, named("ada"), native.Config{}), enter(t, s.url, named("bo"), native.Config{})
	ada.command(t, realmgame.Forge, "")
	ada.command(t, realmgame.Deed, "")
	must(t, ada.playUntil(t, "the relic is saved", func() bool { return strings.Contains(s.ask("GET", "/realm/character?account=ada", "").body, "$id") }))
	export := operate(`"Gold": 100`, "characters", "export", "ada")
	ada.command(t, realmgame.Bestow, "")
	ada.await(t, "the relic has gone", func(h *realmgame.Hero) bool { return len(h.Relics) == 0 })
	operate("bo       main       bo    town   true", "characters", "list")

	// The relic is bo's now, so neither a restore nor an import may bring it back.
	setAside := func(answer string) int {
		var outcome struct {
			SetAside []string `json:"set_aside"`
		}
		must(t, json.Unmarshal([]byte(answer), &outcome))
		return len(outcome.SetAside)
	}
	file := writeFile(t, "ada.json", "\uFEFF"+strings.ReplaceAll(export, `"Gold": 100`, `"Gold": 7`))
	if setAside(operate("ada", "characters", "import", file)) != 1 || setAside(s.ask("POST", "/realm/restore?account=ada&earlier=1", "").body) != 1 {
		t.Error("a relic that bo holds was not set aside")
	}
	wantDisconnect(t, ada.end(t), client.ReasonKicked, "an operator is changing")
	operate(`"Gold": 7`, "characters", "show", "ada", "--earlier", "3")
	if got := s.ask("PUT", "/realm/character?account=cy", strings.ReplaceAll(export, `"Gold": 100`, `"Gold": 5`)); got.status != http.StatusOK {
		t.Errorf("an import got %+v", got)
	}
	enter(t, s.url, named("cy"), native.Config{}).hasGold(t, 5)

	must(t, bo.Update())
	s.ask("POST", "/realm/kick?account=bo&message=bye", "")
	wantDisconnect(t, bo.end(t), client.ReasonKicked, "bye")
	operate("", "characters", "delete", "bo")
	operate(`"gold": 105`, "audit")
	operate(`"set_aside": []`, "characters", "restore", "bo", "--earlier", "2")
	operate("no version 9", "characters", "restore", "bo", "--earlier", "9")
	operate(`no character "main"`, "characters", "show", "nobody")
	operate("not an exported character", "characters", "import", writeFile(t, "bad.json", `{"data": 1}`))
	operate("stop every node first", "move", "--to", "other.db")

	s.ask("POST", "/realm/worlds?world=dungeon/x", "")
	operate("dungeon/x", "worlds")
	s.ask("DELETE", "/realm/worlds?world=dungeon/x", "")
	operate("is not running", "worlds", "end", "dungeon/x")
	if s.ask("POST", "/realm/kick?account=cy", "", "Sec-Fetch-Site", "cross-site").status != http.StatusForbidden || get(t, s.url+"realm").status == http.StatusOK {
		t.Error("the operators' routes can be reached by a page, or at the players' address")
	}
	must(t, s.stop())
	operate("Copied", "move", "--to", "other.db")
	operate(`"gold": 205`, "audit", "--store", "other.db")
}

func TestAnExportOfTheFirstFormatImports(t *testing.T) {
	app := realmApp()
	sample, err := os.ReadFile("testdata/character-1.json")
	must(t, err)
	_, err = run(t, app, "characters", "import", "testdata/character-1.json")
	must(t, err)
	if again, err := run(t, app, "characters", "export", "ada"); err != nil || again != string(sample) {
		t.Errorf("got %s and %v", again, err)
	}
}

func TestTheLabRunsARealmOrOneOfItsTypes(t *testing.T) {
	t.Parallel()
	app := realmApp()
	storm := []string{"lab", "--nodes", "2", "--faults", "--players", "3", "--frame-rate", "10"}
	if got := figures(t, app, append(storm, "--seeds", "2")...); got["seeds"] != 2.0 || got["violations"] != 0.0 || got["trades"] == nil || got["travels"] == 0.0 || got["faults"] == 0.0 {
		t.Errorf("got %v", got)
	}
	if _, err := run(t, app, append(storm, "--flaw", "no-transaction")...); err == nil || !strings.Contains(err.Error(), "had violations") {
		t.Errorf("a flawed store gave %v", err)
	}
	if got := figures(t, app, "lab", "--world", "wilds", "--players", "1", "--seconds", "1"); got["corrections"] == nil {
		t.Errorf("got %v", got)
	}
}

func TestTheLabsBotsAskForAMatchAndFailIfTheyGetNone(t *testing.T) {
	app := realmApp()
	app.Scripts, app.Realm.Types = nil, []realm.Type{{Name: "match", Mode: realm.OnDemand, Public: true}}
	args := []string{"lab", "--nodes", "1", "--players", "2", "--seconds", "1"}
	if _, err := run(t, app, args...); err == nil || !strings.Contains(err.Error(), "2 of 2 bots never joined") {
		t.Errorf("with no world to go to, got %v", err)
	}
	if got := figures(t, app, append(args, "--world", "match/friday")...); got["disconnects"] != 0.0 {
		t.Errorf("got %v", got)
	}
}

func TestAWorldThatRunsAloneIsToldItsType(t *testing.T) {
	app := realmApp()
	build := app.Game
	app.Game = func(o host.Options) (*foretick.Game, error) {
		game, err := build(o)
		game.Start = func(w *foretick.World) {
			if here := realm.Here(w); here.Type != o.World {
				t.Errorf("%s told the rules of %s that they are in %q", o.Command, o.World, here)
			}
		}
		return game, err
	}
	figures(t, app, "check")
	figures(t, app, "lab", "--world", "wilds", "--players", "1", "--seconds", "0.1")
}

func TestCheckTriesEveryWorldType(t *testing.T) {
	app := realmApp()
	if got := figures(t, app, "check"); got["world_types"] != 5.0 {
		t.Errorf("got %v", got)
	}
	build := app.Game
	app.Game = func(o host.Options) (*foretick.Game, error) {
		game, err := build(o)
		if o.World == "house" {
			game.Start = func(*foretick.World) { panic("no floor") }
		}
		return game, err
	}
	if _, err := run(t, app, "check"); err == nil || !strings.Contains(err.Error(), `"house"`) || !strings.Contains(err.Error(), "no floor") {
		t.Errorf("got %v", err)
	}
}

func TestAGameWithNoRealmKeepsTheNamesOfItsOwnFlags(t *testing.T) {
	app := appOf(nil)
	app.Flags = new(struct{ Store, Node, Nodes, Faults string })
	if _, err := run(t, app, "check", "--store", "mine"); err != nil {
		t.Error(err)
	}
}

func TestAPlayerInTheSameProcess(t *testing.T) {
	t.Parallel()
	var events []string
	app := appOf(func(game *foretick.Game, _ host.Options) {
		game.Leave = func(*foretick.World, foretick.Player) { events = append(events, "leave") }
	})
	app.Shutdown = func(context.Context) error {
		events = append(events, "shutdown")
		return errors.New("the disk is full")
	}
	s, err := host.Start(t.Context(), app, nil, io.Discard)
	must(t, err)
	c, err := client.New(walkers(), client.Config{})
	must(t, err)
	conn, err := s.Join(t.Context(), c, native.Config{})
	must(t, err)
	must(t, (&player{conn, c}).join(t))
	if err := errors.Join(s.Stop(), conn.Close()); err == nil || err.Error() != "the disk is full" || !slices.Equal(events, []string{"leave", "shutdown"}) {
		t.Errorf("it ended with %v after %v", err, events)
	}
	if _, err := host.Start(t.Context(), app, []string{"--tick-rate", "1"}, io.Discard); err == nil {
		t.Error("a wrong flag gave no error")
	}
}
