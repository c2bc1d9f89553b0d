package enginetest

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

func TestALongHistoryNamesNoBaselineThatTheClientHasDropped(t *testing.T) {
	silent := false
	r := labtest.Start(t, labtest.Walkers(), lab.Config{
		Server: server.Config{History: 2 * second},
		Link:   lab.Link{RTT: 100 * ms, Drop: func(up bool, _ []byte) bool { return up && silent }},
	})
	p := r.Add(testgame.Wander)
	r.Settle()
	silent = true
	r.Play(2 * second)
	if n := p.Client.Stats().MissingBaselines; n > 0 {
		t.Errorf("%d frames could not be read", n)
	}
}

func TestControlReturnsSoonAfterABriefHandover(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.Add(nil)
	labtest.Steer(p, input{X: 127})
	r.Settle()
	id, truth := r.Truth(p)
	player := p.Client.Player()
	r.World().SetOwner(id, player, 0)
	r.Play(2 * tick)
	r.World().SetOwner(id, player, player)
	stood := truth.Position.X
	r.Until(400*ms, "it walks again", func() bool { return truth.Position.X > stood })
}

func TestAnEntityHandedOverRunsInItsOrderOfCreation(t *testing.T) {
	game, revealed := labtest.Walkers(), false
	game.CanSee = func(*foretick.World, foretick.PlayerID, foretick.EntityID) bool { return revealed }
	r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 100 * ms}})
	elder := foretick.Spawn(r.World(), walker{}, foretick.SpawnOptions{})
	p := r.Add(nil)
	r.Settle()
	revealed = true
	r.Play(second)
	r.World().SetOwner(elder, p.Client.Player(), p.Client.Player())
	r.Play(second)
	order := func(w *foretick.World) (ids []foretick.EntityID) {
		for id := range foretick.All[*walker](w) {
			ids = append(ids, id)
		}
		return ids
	}
	if got, want := order(p.Client.World()), order(r.World()); !slices.Equal(got, want) {
		t.Errorf("the client runs %v and the server %v", got, want)
	}
}

func TestBorrowingAnothersViewLeavesAShootersOwn(t *testing.T) {
	var near foretick.EntityID
	var before, borrowed, after foretick.Time
	r := labtest.Start(t, testgame.New(labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
		if in.Tap && s.IsServer() {
			before, borrowed, after = s.Rewind(s.Entity()).Time(), s.Rewind(near).Time(), s.Rewind(s.Entity()).Time()
		}
	})), lab.Config{})
	other, far := r.Add(nil), r.AddWith(lab.PlayerConfig{Link: &lab.Link{RTT: 200 * ms}})
	r.Settle()
	near, _ = r.Truth(other)
	labtest.Steer(far, input{Tap: true})
	r.Play(second)
	if borrowed == before || after != before {
		t.Errorf("its view was %v, and %v after it asked for the other's %v", before, after, borrowed)
	}
}

func TestTicksHalfTheTimelineAwayDoNotBreakAClient(t *testing.T) {
	const near, opposite foretick.Tick = 10, 10 + 1<<31
	var now time.Duration
	c, p := serveByHand(t, labtest.Walkers(), &now)
	for _, at := range []foretick.Tick{near, opposite} {
		var block, message wire.Writer
		(&protocol.Spawn{ID: 1, Kind: &sim.Kind{}, Form: wire.Observers}).Write(&block)
		writeWalker(&block, walker{}, wire.Observers)
		protocol.StartMessage(&message, protocol.SubjectBulk)
		protocol.WriteTick(&message, at, 32)
		new(protocol.Entries).Write(&message, protocol.Entry{Op: protocol.OpSpawn})
		protocol.WriteSpawnBlock(&message, &block)
		p.link.Write(message.Bytes())
	}
	p.say(func(w *wire.Writer) {
		w.Bool(true)
		(&protocol.Frame{Tick: 1<<31 - 1, Absolute: true}).Write(w)
		new(protocol.Entries).Write(w, protocol.Entry{})
		w.Bool(true)
	})
	must(t, c.Update(now))
	if s := c.Stats(); s.BadDatagrams != 1 {
		t.Errorf("the frame was not refused: %+v", s)
	}
	if !c.World().Exists(1) {
		t.Error("the entity is gone")
	}
}

// relayed is a kind whose verified ticks make every rollback start a tick earlier.
func relayed() foretick.Declaration {
	return foretick.Kind[labtest.Drifter, foretick.NoInput]{Name: "relayed", Policy: foretick.Relay, Forward: true}
}

func TestAnEntityHandedOverNeverStepsFromAnObserversState(t *testing.T) {
	var id foretick.EntityID
	secrets := map[uint32]bool{}
	r := labtest.Start(t, testgame.New(labtest.WithStep(func(s foretick.Step, w *walker, _ *input) {
		if s.Entity() == id && !s.IsServer() {
			secrets[w.Secret] = true
		}
	}), relayed()), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	foretick.Spawn(r.World(), labtest.Drifter{}, foretick.SpawnOptions{})
	id = foretick.Spawn(r.World(), walker{Secret: 7}, foretick.SpawnOptions{})
	p := r.Add(nil)
	r.Settle()
	r.World().SetOwner(id, p.Client.Player(), p.Client.Player())
	r.Play(second)
	if len(secrets) != 1 || !secrets[7] {
		t.Errorf("it stepped with the secrets %v", secrets)
	}
}

func TestCatchingUpGivesASpawnTheServersID(t *testing.T) {
	ids := map[foretick.Tick]foretick.EntityID{}
	kind := labtest.WithStep(func(s foretick.Step, _ *walker, _ *input) {
		id := foretick.Spawn(s.World, labtest.Ball{}, foretick.SpawnOptions{Lifetime: 10})
		if first, ok := ids[s.Tick()]; ok && id != first {
			t.Errorf("the ball of tick %d is both %d and %d", s.Tick(), first, id)
		}
		ids[s.Tick()] = id
	})
	r := labtest.Start(t, testgame.New(kind, labtest.BallKind(foretick.IfDriven), relayed()), lab.Config{
		Seed: 1, Link: lab.Link{RTT: 100 * ms, Loss: 0.1}, Client: client.Config{ForceReplay: true},
	})
	foretick.Spawn(r.World(), labtest.Drifter{}, foretick.SpawnOptions{})
	p := r.Add(nil)
	r.Play(3 * second)
	if p.Client.Stats().Rollbacks == 0 {
		t.Error("nothing was replayed")
	}
}

func TestClientsConvergeAfterOwnersPoliciesAndViewsChurn(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		game, hidden := labtest.Walkers(labtest.BallKind(foretick.Full)), map[foretick.EntityID]bool{}
		game.CanSee = func(_ *foretick.World, _ foretick.PlayerID, id foretick.EntityID) bool { return !hidden[id] }
		r := labtest.Start(t, game, lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * ms, Jitter: 70 * ms, Loss: 0.15, Duplicate: 0.05}})
		for range 2 {
			r.Add(labtest.Drawing(func(*client.View) {}))
		}
		r.Settle()

		w, random := r.World(), dmath.NewRand(seed)
		anyone := func() foretick.PlayerID { return foretick.PlayerID(random.IntN(3)) }
		ids := make([]foretick.EntityID, 6)
		for range 400 {
			i := random.IntN(len(ids))
			id, options := ids[i], foretick.SpawnOptions{Owner: anyone(), Lifetime: foretick.Ticks(20 * random.IntN(2))}
			switch act, isBall := random.IntN(8), i%2 == 0; {
			case !w.Exists(id) && isBall:
				ids[i] = foretick.Spawn(w, labtest.Ball{Velocity: labtest.Along(1)}, options)
			case !w.Exists(id):
				ids[i] = foretick.Spawn(w, walker{Position: labtest.Along(float64(i)), Secret: 7}, options)
			case act == 0:
				w.Remove(id)
			case act < 3:
				hidden[id] = !hidden[id]
			case act < 6 && isBall:
				must(t, w.SetPolicy(id, foretick.Policy(random.IntN(int(foretick.Interpolated)+1))))
			default:
				w.SetOwner(id, anyone(), anyone())
			}
			r.Play(time.Duration(random.IntN(2)) * tick)
		}
		for _, b := range foretick.All[*labtest.Ball](w) {
			b.Velocity = dmath.Vec3{}
		}
		r.Play(3 * second)

		for _, p := range r.Players() {
			view, self, shown := p.Client.View(), p.Client.Player(), 0
			for id := range foretick.All[any](w) {
				if hidden[id] && w.OwnerOf(id) != self && w.DriverOf(id) != self {
					continue
				}
				shown++
				want, _ := w.PoseOf(id)
				if got := view.Find(id); got == nil || got.Owner != w.OwnerOf(id) || got.Pose.Position.Dist(want.Position) > 1e-6 {
					t.Errorf("player %d draws entity %d as %+v; it is at %v", self, id, got, want.Position)
				}
			}
			if len(view.Entities) != shown {
				t.Errorf("player %d draws %d entities; want %d", self, len(view.Entities), shown)
			}
		}
	})
}
