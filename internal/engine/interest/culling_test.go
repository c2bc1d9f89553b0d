package interest_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// The wall stands at Z = 10, from X = -10 to 10. Players start at the origin.
var (
	behindWall = dmath.Vec3{Z: 20}
	inTheOpen  = dmath.Vec3{X: 40, Z: 20}
	// pastWall has both of those in sight.
	pastWall = dmath.Vec3{X: 20, Z: 30}
)

// walled returns a game of culled walkers and a wall. Its bangs are heard from 30.
func walled(t *testing.T, culling foretick.Culling) *foretick.Game {
	t.Helper()
	wall, err := collide.NewMesh(
		[]dmath.Vec3{{X: -10, Y: -9, Z: 10}, {X: 10, Y: -9, Z: 10}, {X: 10, Y: 9, Z: 10}, {X: -10, Y: 9, Z: 10}},
		[][3]uint32{{0, 1, 2}, {0, 2, 3}})
	labtest.Must(t, err)
	kind := testgame.WalkerKind()
	kind.Range, kind.Ranked, kind.Culled = 100, true, true
	game := testgame.New(kind, foretick.Event[bang]{Name: "bang", Earshot: 30, Muffle: func(b *bang) { b.Serial %= 10 }})
	game.Scenery = func(*foretick.World) *collide.Mesh { return wall }
	game.Interest.Culling = &culling
	return game
}

type yard struct{ labtest.Rig }

// startYard joins some players in order, and lets them settle.
func startYard(t *testing.T, game *foretick.Game, config lab.Config, players int) (yard, []*lab.Player) {
	t.Helper()
	y := yard{labtest.Start(t, game, config)}
	for range players {
		p := y.Add(nil)
		y.Until(5*second, "a player has joined", func() bool { return p.Client.Player() != 0 })
	}
	y.Settle()
	return y, y.Players()
}

func (y yard) spawn(at dmath.Vec3, team foretick.Team) id {
	return foretick.Spawn(y.World(), walker{Position: at}, foretick.SpawnOptions{Team: team})
}

func (y yard) walker(e id) *walker {
	w, _ := foretick.Get[*walker](y.World(), e)
	return w
}

func (y yard) teleport(e id, to dmath.Vec3) {
	y.walker(e).Position = to
	y.World().Teleport(e)
}

func (y yard) own(p *lab.Player) id {
	e, _ := y.Truth(p)
	return e
}

// expect lets a second pass, and checks whether a player then draws an entity.
func (y yard) expect(p *lab.Player, e id, want bool, what string) {
	y.T.Helper()
	y.Play(second)
	if drawn := p.Client.View().Find(e) != nil; drawn != want {
		y.T.Errorf("%s: drawn is %t", what, drawn)
	}
}

func TestOnlyEnemiesOutOfSightAreCulled(t *testing.T) {
	y, players := startYard(t, walled(t, foretick.Culling{}), lab.Config{Link: lab.Link{RTT: 100 * milli}}, 1)
	p, w := players[0], y.World()
	w.SetPlayerTeam(p.Client.Player(), 1)
	enemy := y.spawn(behindWall, 2)
	y.expect(p, enemy, false, "an enemy behind the wall")
	y.expect(p, y.spawn(behindWall, 0), false, "one of no team")
	y.expect(p, y.spawn(inTheOpen, 2), true, "one in the open")
	y.expect(p, y.spawn(dmath.Vec3{X: 19.7, Z: 20}, 2), true, "one that only just sticks out")
	y.expect(p, y.spawn(behindWall, 1), true, "a teammate")
	y.expect(p, foretick.Spawn(w, walker{Position: behindWall}, foretick.SpawnOptions{Owner: p.Client.Player()}), true, "the player's own")

	w.SetTeam(enemy, 1)
	y.expect(p, enemy, true, "an enemy that has come over")
	w.SetPlayerTeam(p.Client.Player(), 3)
	y.expect(p, enemy, false, "a former teammate")
	y.teleport(y.own(p), pastWall)
	y.expect(p, enemy, true, "the same from past the wall")
}

func TestAnEnemyThatTeleportsOutOfSightDoesNotTellWhereTo(t *testing.T) {
	y, players := startYard(t, walled(t, foretick.Culling{}), lab.Config{}, 1)
	enemy := y.spawn(inTheOpen, 0)
	y.expect(players[0], enemy, true, "before")
	y.teleport(enemy, behindWall)
	y.OnTick(func() {
		if w, ok := foretick.Get[*walker](players[0].Client.World(), enemy); ok && w.Position.Dist(behindWall) < 1 {
			t.Error("the client has its new place")
		}
	})
	y.expect(players[0], enemy, false, "after")
}

func TestLongSleepersAreCulledToo(t *testing.T) {
	y, _ := startYard(t, walled(t, foretick.Culling{}), lab.Config{}, 0)
	hidden, open := y.spawn(behindWall, 0), y.spawn(inTheOpen, 0)
	if w := y.World(); !w.Sleep(hidden) || !w.Sleep(open) {
		t.Fatal("they do not sleep")
	}
	y.Play(5 * second)
	p := y.Add(nil)
	y.Settle()
	y.expect(p, open, true, "one in the open")
	y.expect(p, hidden, false, "one behind the wall")
	y.teleport(y.own(p), pastWall)
	y.expect(p, hidden, true, "the same from past the wall")
}

func TestNobodyPopsInRoundACorner(t *testing.T) {
	for name, config := range map[string]lab.Config{
		"near":      {Link: lab.Link{RTT: 20 * milli}},
		"far":       {Link: lab.Link{RTT: 300 * milli}},
		"rough":     {Seed: 1, Link: lab.Link{RTT: 150 * milli, Jitter: 20 * milli, Loss: 0.05}},
		"no rewind": {Link: lab.Link{RTT: 200 * milli}, Server: server.Config{NoRewind: true}},
	} {
		for _, mover := range []string{"viewer", "enemy"} {
			t.Run(name+" "+mover, func(t *testing.T) {
				game := walled(t, foretick.Culling{Speed: testgame.Speed})
				y, players := startYard(t, game, config, 2)
				viewer, enemy := players[0], y.own(players[1])
				// From a standstill, either is in the other's sight after a few steps.
				y.teleport(y.own(viewer), dmath.Vec3{X: 6, Z: 8})
				y.teleport(enemy, dmath.Vec3{X: 6, Z: 12})
				y.expect(viewer, enemy, false, "at first")
				labtest.Steer(players[slices.Index([]string{"viewer", "enemy"}, mover)], testgame.Input{X: 127})

				past, inSight := map[foretick.Tick]dmath.Vec3{}, 0
				for range 75 {
					y.Play(second / 30)
					past[y.World().Tick()] = y.walker(enemy).Position
					view := viewer.Client.View()
					at, known := past[view.Time.Tick.Add(1)]
					eye, edge := view.Find(y.own(viewer)).Pose.Position, at.Add(dmath.Vec3{X: testgame.Radius})
					if _, blocked := game.Scenery(nil).Ray(eye, edge.Sub(eye)); known && !blocked {
						inSight++
						if view.Find(enemy) == nil {
							t.Fatalf("from %v, the enemy at %v is in sight and not drawn", eye, at)
						}
					}
				}
				if inSight == 0 {
					t.Error("the enemy never came into sight")
				}
			})
		}
	}
}

func TestASlowClientGainsNoMoreThanMaxDelay(t *testing.T) {
	for limit, want := range map[time.Duration]bool{100 * milli: false, second: true} {
		y, players := startYard(t, walled(t, foretick.Culling{MaxDelay: limit}), lab.Config{Link: lab.Link{RTT: 600 * milli}}, 1)
		y.teleport(y.own(players[0]), dmath.Vec3{X: 7, Z: 9})
		y.Play(second)
		y.expect(players[0], y.spawn(dmath.Vec3{X: 7, Z: 20}, 0), want, fmt.Sprint("3 m from the corner, with a limit of ", limit))
	}
}

func TestATeamSharesItsSightIfTheGameSaysSo(t *testing.T) {
	for _, shared := range []bool{false, true} {
		y, players := startYard(t, walled(t, foretick.Culling{Shared: shared}), lab.Config{}, 3)
		p, scout, rival := players[0], players[1], players[2]
		for i, team := range []foretick.Team{1, 1, 2} {
			y.World().SetPlayerTeam(players[i].Client.Player(), team)
		}
		y.teleport(y.own(scout), pastWall)
		enemy := y.spawn(behindWall, 3)
		y.expect(scout, enemy, true, "for the scout")
		y.expect(p, enemy, shared, "for its teammate")
		y.expect(rival, enemy, false, "for another team")
		y.World().SetPlayerTeam(scout.Client.Player(), 2)
		y.expect(p, enemy, false, "for the team that it has left")
		y.expect(rival, enemy, shared, "for the one that it has joined")
	}
}

func TestViewersWhoTakeTurnsStillSeeANewcomerAtOnce(t *testing.T) {
	y, players := startYard(t, walled(t, foretick.Culling{}), lab.Config{}, 4)
	for range 800 {
		y.spawn(dmath.Vec3{X: 500}, 0)
	}
	y.expect(players[0], y.spawn(behindWall, 0), false, "an enemy behind the wall")
	enemy, first := y.spawn(inTheOpen, 0), map[int]foretick.Tick{}
	y.OnTick(func() {
		for i, p := range players {
			if _, has := foretick.Get[*walker](p.Client.World(), enemy); has && first[i] == 0 {
				first[i] = y.World().Tick()
			}
		}
	})
	start := y.World().Tick()
	y.Play(second)
	for i := range players {
		if first[i] == 0 || first[i] != first[0] || first[i].Sub(start) > 3 {
			t.Fatalf("it was made on tick %d, and the players had it on %v", start, first)
		}
	}
}

func TestMovingACulledSilentEnemyDoesNotChangeAClientsBytes(t *testing.T) {
	traffic := func(reach float64) (sums [2]string) {
		game := walled(t, foretick.Culling{})
		game.Interest.Streaming, game.Interest.Detail = &foretick.Streaming{Shrink: &foretick.Shrink{}}, &foretick.Detail{}
		y, players := startYard(t, game, lab.Config{Link: lab.Link{RTT: 100 * milli}}, 2)
		y.teleport(y.own(players[1]), dmath.Vec3{Z: 60})
		y.Play(second)
		for i, p := range players {
			sum, count := sha256.New(), 0
			labtest.Must(t, p.SetLink(lab.Link{RTT: 100 * milli, Drop: func(toServer bool, datagram []byte) bool {
				if toServer {
					return false
				}
				sum.Write(datagram)
				sums[i] = string(sum.Sum(nil))
				count++
				return count%7 == 0
			}}))
		}
		enemy, other := y.spawn(behindWall, 2), y.spawn(inTheOpen, 2)
		y.OnTick(func() {
			now := y.Now().Seconds()
			y.walker(other).Position.Y = math.Sin(now)
			y.walker(enemy).Position = behindWall.Add(dmath.Vec3{X: math.Sin(now), Z: 1 - math.Cos(now)}.Scale(reach))
			if reach > 0 {
				foretick.Emit(y.World(), enemy, testgame.Tapped{}) // which has no earshot
			}
		})
		y.Play(6 * second)
		return sums
	}
	still, moving := traffic(0), traffic(8)
	if still[0] == "" || still[0] != moving[0] {
		t.Error("the bytes of the player behind the wall changed")
	}
	if still[1] == moving[1] {
		t.Error("the bytes of the player who sees it did not change")
	}
}

func TestSpectatorsAreShownWhatIsCulledOnlyByAFreeCamera(t *testing.T) {
	for _, free := range []bool{false, true} {
		game := walled(t, foretick.Culling{})
		game.Spectators = &foretick.Spectators{Private: true, FreeCamera: free}
		y, _ := startYard(t, game, lab.Config{}, 1)
		s := y.AddWith(lab.PlayerConfig{Client: &client.Config{Spectate: true}})
		hidden := y.spawn(behindWall, 0)
		y.Play(second)
		y.expect(s, y.spawn(inTheOpen, 0), true, "what the followed player sees")
		y.expect(s, hidden, false, "what it does not")
		if err := s.Client.Roam(pastWall); free {
			labtest.Must(t, err)
		}
		y.expect(s, hidden, free, "the same from past the wall")
	}
}

func TestAKillCamShowsWhatWasCulledOnlyIfTheGameAllows(t *testing.T) {
	for _, unseen := range []bool{false, true} {
		game := walled(t, foretick.Culling{})
		game.KillCams = &foretick.KillCams{Unseen: unseen}
		y, players := startYard(t, game, lab.Config{}, 2)
		victim, killer := players[0], players[1]
		y.teleport(y.own(killer), dmath.Vec3{Z: 30})
		want := map[id]bool{y.own(killer): true, y.spawn(inTheOpen, 0): true, y.spawn(behindWall, 0): unseen}
		y.Play(3 * second)
		labtest.Must(t, y.World().ShowKillCam(victim.Client.Player(), foretick.KillCam{As: killer.Client.Player(), Before: second}))
		shown := map[id]bool{}
		y.OnTick(func() {
			if cam := victim.Client.KillCam(); cam != nil {
				for _, e := range cam.Entities {
					shown[e.ID] = true
				}
			}
		})
		y.Play(2 * second)
		for e := range want {
			if shown[e] != want[e] {
				t.Errorf("with Unseen %t, it showed %v, want %v", unseen, shown, want)
			}
		}
	}
}

func TestBadCullingIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*foretick.Game){
		"Speed, Jump and Margin": func(g *foretick.Game) { g.Interest.Culling.Speed = math.NaN() },
		"Trust is 2":             func(g *foretick.Game) { g.Interest.Culling.Trust = 2 },
		"Linger":                 func(g *foretick.Game) { g.Interest.Culling.Linger = -1 },
		"set Game.Scenery":       func(g *foretick.Game) { g.Scenery = nil },
		"set Culled":             func(g *foretick.Game) { g.Declares[0] = testgame.WalkerKind() },
		"Culled needs Hitboxes": func(g *foretick.Game) {
			kind := testgame.WalkerKind()
			kind.Culled, kind.Hitboxes = true, nil
			g.Declares[0] = kind
		},
		"Earshot and Blur":        func(g *foretick.Game) { g.Declares[2] = foretick.Event[bang]{Name: "bang", Earshot: -1} },
		"nobody else can hear it": func(g *foretick.Game) { g.Declares[2] = foretick.Event[bang]{Name: "bang", Earshot: 1, Private: true} },
	} {
		game := walled(t, foretick.Culling{})
		spoil(game)
		if _, err := game.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error that says %q, got %v", want, err)
		}
	}
}
