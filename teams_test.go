package foretick_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/squads"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

type agent = squads.Agent

var roughLink = lab.Link{RTT: 100 * ms, Jitter: 30 * ms, Loss: 0.1}

// squadGame gives each player an agent, and a team by turns.
func squadGame(step foretick.StepFunc[agent, input]) *foretick.Game {
	return &foretick.Game{
		Name: "squads",
		Declares: []foretick.Declaration{
			foretick.Kind[agent, input]{
				Name:        "agent",
				Controllers: []foretick.Controller[agent, input]{{Name: "act", Step: step}},
				Pose:        func(a *agent, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: a.Position} },
			},
			foretick.Event[squads.Ping]{Name: "ping", TeamOnly: true},
			foretick.Message[labtest.Note]{Name: "note"},
		},
		Join: func(w *foretick.World, p foretick.Player) {
			w.SetPlayerTeam(p.ID, foretick.Team(2-p.ID%2))
			foretick.Spawn(w, briefed(uint32(p.ID)), foretick.SpawnOptions{Owner: p.ID})
		},
	}
}

// briefed returns an agent whose every secret comes from n. All else is the same for any n.
func briefed(n uint32) agent {
	return agent{
		Ammo: n, Rank: uint8(1 + n%9), Goal: labtest.Along(float64(n % 1000)), Plan: fmt.Sprint("plan ", n), Pin: 7,
		Hands: [2]squads.Gadget{{ID: 1}, {ID: 2, Charge: uint16(n)}},
		Pack:  []squads.Gadget{{ID: 3, Charge: uint16(n)}},
	}
}

// asTeammate and asOutsider return what others are sent of briefed(n).
func asTeammate(n uint32) agent {
	a := briefed(n)
	a.Pin = 0
	return a
}

func asOutsider() agent {
	return agent{Rank: 1, Hands: [2]squads.Gadget{{ID: 1}, {ID: 2}}, Pack: []squads.Gadget{{ID: 3}}}
}

// joinInTurn adds players whose ids count up from 1.
func joinInTurn(r labtest.Rig, n int) (players []*lab.Player) {
	for range n {
		p := r.Add(labtest.Drawing(func(*client.View) {}))
		r.Until(5*second, "a player has joined", func() bool { return p.Client.Status() == client.Synchronised })
		players = append(players, p)
	}
	return players
}

func agentOf(w *foretick.World, player foretick.PlayerID) (foretick.EntityID, *agent) {
	for id, a := range foretick.Owned[*agent](w, player) {
		return id, a
	}
	return 0, nil
}

// wantAgent checks an agent in a client's rules and in its view.
func wantAgent(t *testing.T, p *lab.Player, id foretick.EntityID, want agent) {
	t.Helper()
	known, _ := foretick.Get[*agent](p.Client.World(), id)
	drawn := p.Client.View().Find(id)
	for _, got := range []*agent{known, drawn.State.(*agent), drawn.Verified.(*agent)} {
		if !reflect.DeepEqual(*got, want) {
			t.Fatalf("player %d has agent %d as\n%+v, want\n%+v", p.Client.Player(), id, *got, want)
		}
	}
}

func TestTeamFieldsFollowAPlayerWhoChangesTeam(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		game := squadGame(nil)
		game.PrivateRoster = seed == 2
		r := labtest.Start(t, game, lab.Config{Seed: seed, Link: roughLink})
		players, w := joinInTurn(r, 3), r.World()
		// Each round is long enough for the agents, which stand still, to be left out of frames.
		for _, teams := range [][3]foretick.Team{{1, 2, 1}, {1, 2, 2}, {0, 2, 0}, {2, 2, 2}} {
			for i, team := range teams {
				w.SetPlayerTeam(foretick.PlayerID(i+1), team)
			}
			r.Play(4 * second)
			for i, p := range players {
				if self, _ := p.Client.World().Player(p.Client.Player()); self.Team != teams[i] {
					t.Fatalf("player %d believes that it is in team %d of %v", i+1, self.Team, teams)
				}
				for j, team := range teams {
					id, _ := agentOf(w, foretick.PlayerID(j+1))
					switch n := uint32(j + 1); {
					case p.Client.World().TeamOf(id) != team || p.Client.View().Find(id).Team != team:
						t.Fatalf("player %d has agent %d in the wrong team of %v", i+1, id, teams)
					case i == j:
						wantAgent(t, p, id, briefed(n))
					case team != 0 && team == teams[i]:
						wantAgent(t, p, id, asTeammate(n))
					default:
						wantAgent(t, p, id, asOutsider())
					}
				}
			}
		}
		_, resting := agentOf(w, 1)
		*resting = briefed(50)
		r.Play(second)
		id, _ := agentOf(w, 1)
		wantAgent(t, players[1], id, asTeammate(50))
	})
}

// Datagrams depend on acknowledgements, so the network here delays all alike and loses by count.
func TestSecretsOfTheOtherTeamDoNotChangeAClientsBytes(t *testing.T) {
	traffic := func(secrets func(tick uint32) uint32) (received [4]string) {
		r := labtest.Start(t, squadGame(func(s foretick.Step, a *agent, _ *input) {
			if s.Elapsed() < 3*second {
				a.Position.X += 0.1
			}
		}), lab.Config{Link: lab.Link{RTT: 100 * ms}})
		players, w := joinInTurn(r, 4), r.World()
		for i, p := range players {
			sum, count := sha256.New(), 0
			must(t, p.SetLink(lab.Link{RTT: 100 * ms, Drop: func(toServer bool, datagram []byte) bool {
				if toServer {
					return false
				}
				sum.Write(datagram)
				received[i] = string(sum.Sum(nil))
				count++
				return count%7 == 0
			}}))
		}
		r.OnTick(func() {
			now := uint32(w.Tick())
			if now%90 == 0 {
				foretick.Spawn(w, briefed(0), foretick.SpawnOptions{Team: 2, Lifetime: 60})
			}
			n := secrets(now)
			for id, a := range foretick.All[*agent](w) {
				if w.TeamOf(id) == 2 && n != 0 {
					at := a.Position
					*a = briefed(n)
					a.Position = at
					foretick.Emit(w, id, squads.Ping{Number: n})
					foretick.SendTeam(w, 2, labtest.Note{Number: n})
				}
			}
		})
		r.Play(9 * second)
		return received
	}
	calm := traffic(func(uint32) uint32 { return 0 })
	busy := traffic(func(tick uint32) uint32 { return tick * tick * (tick / 20 % 2) })
	for i := range calm {
		if inTeam := i%2 == 1; calm[i] == "" || (calm[i] != busy[i]) != inTeam {
			t.Errorf("player %d: in the team whose secrets changed: %t, and its bytes changed: %t", i+1, inTeam, calm[i] != busy[i])
		}
	}
}

func TestSecretsLargerThanADatagramChangeHandsToo(t *testing.T) {
	r := labtest.Start(t, squadGame(nil), lab.Config{Seed: 1, Link: roughLink})
	players, w := joinInTurn(r, 2), r.World()
	id, a := agentOf(w, 1)
	want := asTeammate(1)
	want.Plan = strings.Repeat("long", 1000)
	a.Plan = want.Plan
	for _, team := range []foretick.Team{1, 2, 1} { // while the first is under way
		w.SetPlayerTeam(2, team)
		r.Play(2 * tick)
	}
	r.Play(3 * second)
	wantAgent(t, players[1], id, want)
	w.SetPlayerTeam(2, 2)
	r.Play(2 * second)
	wantAgent(t, players[1], id, asOutsider())
}

func TestTeamEventsAndMessagesReachTheTeamAsItIs(t *testing.T) {
	r := labtest.Start(t, squadGame(nil), lab.Config{Seed: 1, Link: roughLink})
	w := r.World()
	var pings, notes [3][]uint32
	for i, p := range joinInTurn(r, 3) {
		must(t, client.On(p.Client, func(e client.Event[squads.Ping]) { pings[i] = append(pings[i], e.Value.Number) }))
		must(t, client.OnMessage(p.Client, func(n labtest.Note) { notes[i] = append(notes[i], n.Number) }))
	}
	id, _ := agentOf(w, 1)
	for n, teams := range [][3]foretick.Team{{1, 2, 1}, {1, 1, 2}, {0, 0, 1}} {
		for i, team := range teams {
			w.SetPlayerTeam(foretick.PlayerID(i+1), team)
		}
		foretick.Emit(w, id, squads.Ping{Number: uint32(n)})
		foretick.SendTeam(w, teams[0], labtest.Note{Number: uint32(n)})
		r.Play(second)
	}
	if got := fmt.Sprint(pings, notes); got != "[[0 1 2] [1] [0]] [[0 1] [1] [0]]" {
		t.Errorf("the players heard the pings and the notes %s", got)
	}
}

func TestEntitiesTakeTheirTeam(t *testing.T) {
	var changes []string
	game := squadGame(func(s foretick.Step, _ *agent, in *input) {
		if in.Tap {
			foretick.Spawn(s.World, agent{}, foretick.SpawnOptions{Owner: s.Owner(), Lifetime: 20})
		}
	})
	kind := game.Declares[0].(foretick.Kind[agent, input])
	kind.OnTeam = func(s foretick.Step, _ *agent, previous foretick.Team) {
		changes = append(changes, fmt.Sprint(previous, ">", s.TeamOf(s.Entity())))
	}
	game.Declares[0] = kind
	r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 100 * ms}})
	players, w := joinInTurn(r, 2), r.World()
	r.Settle()
	labtest.Steer(players[1], input{Tap: true})
	r.Play(tick)
	labtest.Steer(players[1], input{})
	r.Play(400 * ms)
	var teams []foretick.Team
	for id := range foretick.Owned[*agent](w, 2) {
		teams = append(teams, w.TeamOf(id))
	}
	if n := r.Report().Corrections; len(teams) < 2 || slices.Min(teams) != 2 || slices.Max(teams) != 2 || n != 0 {
		t.Errorf("after a predicted spawn the player's entities are in the teams %v, with %d corrections", teams, n)
	}

	base := foretick.Spawn(w, agent{}, foretick.SpawnOptions{Team: 9})
	w.SetTeam(base, 8)
	w.SetOwner(base, 1, 1)
	w.SetPlayerTeam(1, 1)
	w.SetOwner(base, 0, 0)
	w.SetPlayerTeam(77, 3)
	if got := fmt.Sprint(changes, w.TeamOf(base)); got != "[9>8 8>1] 1" {
		t.Errorf("a base changed team and ended as %s", got)
	}
}

func TestRecordingsKeepTeams(t *testing.T) {
	// Teams change in a hook that does not repeat itself, between ticks, and in the rules.
	newGame := func(joins foretick.Team, bonus uint32) *foretick.Game {
		game := squadGame(func(s foretick.Step, a *agent, _ *input) {
			owner, _ := s.Player(s.Owner())
			a.Ammo += uint32(owner.Team) + bonus
		})
		join := game.Join
		game.Join = func(w *foretick.World, p foretick.Player) {
			join(w, p)
			w.SetPlayerTeam(p.ID, joins)
		}
		game.Update = func(w *foretick.World) {
			if w.Tick()%50 == 0 {
				w.SetPlayerTeam(1, foretick.Team(w.Tick()/50%3))
			}
		}
		return game
	}
	lineup := func(w *foretick.World) (teams []foretick.Team) {
		for p := range w.Players() {
			id, _ := agentOf(w, p.ID)
			teams = append(teams, p.Team, w.TeamOf(id))
		}
		return teams
	}
	var file bytes.Buffer
	r := labtest.Start(t, newGame(5, 0), lab.Config{})
	must(t, r.Server.Record(&file, ""))
	recorded := map[foretick.Tick][]foretick.Team{}
	r.OnTick(func() { recorded[r.World().Tick()] = lineup(r.World()) })
	joinInTurn(r, 2)
	r.Play(2 * second)
	r.World().SetPlayerTeam(2, 6)
	r.Play(40 * second)
	must(t, r.Server.Close(""))
	r.Play(2 * second)

	for _, bonus := range []uint32{0, 1} {
		p, err := server.NewPlayback(newGame(7, bonus), bytes.NewReader(file.Bytes()), server.Config{})
		must(t, err)
		diverged := false
		p.Diverged = func(*server.Divergence) { diverged = true }
		check := func(err error) {
			must(t, err)
			if w := p.Server.World(); !slices.Equal(lineup(w), recorded[w.Tick()]) {
				t.Fatalf("bonus %d, tick %d: the teams are %v, and were %v", bonus, w.Tick(), lineup(w), recorded[w.Tick()])
			}
		}
		for at := foretick.Tick(1); at < 1200; at += 7 {
			check(p.Advance(at))
		}
		check(p.Seek(1130))
		if diverged != (bonus != 0) {
			t.Errorf("with a bonus of %d, diverged is %t", bonus, diverged)
		}
	}
}

func TestMistakesWithTeamsAreNamed(t *testing.T) {
	for want, declaration := range map[string]foretick.Declaration{
		"squads.Agent.Ammo is tagged team, but Forward":                                                          foretick.Kind[agent, input]{Name: "x", Forward: true},
		"squads.Gadget.Charge is tagged team, which only a state's fields can be: remove the tag, and set Event": foretick.Event[squads.Gadget]{Name: "x"},
		"use SendTeam": foretick.Message[agent]{Name: "x"},
	} {
		if _, err := labtest.Walkers(declaration).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	game := squadGame(nil)
	game.Update = func(w *foretick.World) { foretick.Emit(w, 0, squads.Ping{}) }
	err := labtest.Start(t, game, lab.Config{}).Run(second)
	if fault, ok := errors.AsType[*foretick.Fault](err); !ok || !strings.Contains(fault.Error(), "the world has no team") {
		t.Errorf("a team's event on no entity gave %v", err)
	}
}

func TestConcealingAllocatesNothingWhileOnlySecretsChange(t *testing.T) {
	codec, v, last := agent{}.Codec(), new(agent), asOutsider()
	shared := asTeammate(3)
	shared.Position = dmath.Vec3{X: 1}
	if n := testing.AllocsPerRun(100, func() {
		*v = shared
		codec.Conceal(v, &last)
	}); n != 0 || v.Pack[0].Charge != 0 || shared.Pack[0].Charge != 3 {
		t.Errorf("%v allocations made %+v of %+v", n, *v, shared)
	}
}
