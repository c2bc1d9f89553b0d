package observertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

func streamingRig(t *testing.T, s foretick.Streaming) *rig {
	return newRig(t, newGame(foretick.Interest{Streaming: &s}), lab.Config{})
}

func TestWithoutInterestAllInRangeAreSentOnEveryTick(t *testing.T) {
	r := newRig(t, newGame(foretick.Interest{}), lab.Config{Link: lab.Link{RTT: 100 * milli}})
	near, far := r.row(60, 1, 1.6), r.place(101)
	r.run(second)
	r.Measure()
	r.listen()
	r.expectInterval(1, near...)
	r.expectSeen(false, far...)
	if missed := r.Report().MissedUpdates; missed != 0 {
		t.Errorf("%d updates were missed", missed)
	}
}

func TestMissedUpdatesCountsEachLostFrame(t *testing.T) {
	r := newRig(t, newGame(foretick.Interest{}), lab.Config{})
	r.place(5, 6)
	r.run(second)
	r.Measure()
	losses := 3
	must(t, r.viewer.SetLink(lab.Link{Drop: func(toServer bool, _ []byte) bool {
		if !toServer {
			losses--
		}
		return !toServer && losses >= 0
	}}))
	r.run(2 * second)
	if missed := r.Report().MissedUpdates; missed != 3 {
		t.Errorf("%d updates were missed, want 3", missed)
	}
}

func TestEdgeOfARangeDoesNotFlicker(t *testing.T) {
	changes := 0
	note := func(e *client.Entity) {
		if e.Owner == 0 {
			changes++
		}
	}
	r := newRig(t, newGame(foretick.Interest{}), lab.Config{Client: client.Config{OnAppear: note, OnVanish: note}})
	e := r.spawn("walker", 105)
	r.run(second)
	r.expectSeen(false, e)
	for i := range 40 {
		r.state(e).Position.X = 99 + float64(i%2*10)
		r.run(200 * milli)
		r.viewer.Client.View()
	}
	if changes != 1 {
		t.Errorf("it appeared or vanished %d times", changes)
	}
	r.move(e, 111)
	r.expectSeen(false, e)
}

func TestNewlyVisible(t *testing.T) {
	for seed := range uint64(5) {
		game, hidden := newGame(foretick.Interest{}), true
		game.CanSee = func(*foretick.World, foretick.PlayerID, id) bool { return !hidden }
		r := newRig(t, game, lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * milli, Jitter: 20 * milli, Loss: 0.3}})
		e := r.spawn("walker", 5)
		for taps := uint32(1); taps <= 2; taps++ { // the second time, it has been seen before
			r.run(2 * second)
			clear(r.viewer.got)
			*r.state(e) = walker{Position: dmath.Vec3{X: 7, Z: float64(taps)}, Taps: taps}
			r.run(4 * second)
			if r.expectSeen(false, e); len(r.viewer.got[e]) > 0 {
				t.Errorf("seed %d: it was sent while hidden", seed)
			}
			hidden = false
			r.run(second)
			if drawn := r.viewer.Client.View().Find(e); drawn == nil || *drawn.State.(*walker) != *r.state(e) {
				t.Errorf("seed %d: drawn as %+v, want %+v", seed, drawn, r.state(e))
			}
			hidden = true
		}
	}
}

func TestOneThatIsHiddenBrieflyIsNotDrawnEarly(t *testing.T) {
	game, hidden := newGame(foretick.Interest{}), false
	game.CanSee = func(*foretick.World, foretick.PlayerID, id) bool { return !hidden }
	r := newRig(t, game, lab.Config{Link: lab.Link{RTT: 100 * milli}})
	e := r.spawn("walker", 5)
	r.run(second)
	hidden = true
	r.run(300 * milli)
	r.expectSeen(false, e)
	hidden, r.state(e).Position.X = false, 20
	for range 100 {
		r.run(5 * milli)
		if drawn := r.viewer.Client.View().Find(e); drawn != nil && drawn.Pose.Position.X != 20 {
			t.Fatalf("drawn at %v, where it was never seen", drawn.Pose.Position.X)
		}
	}
	r.expectSeen(true, e)
}

func TestTopFortyAreSentAndKeepTheirPlaceThroughFifty(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{})
	first, prop := r.row(60, 20, 1), r.spawn("prop", 99)
	r.run(second)
	r.expectSeen(true, first[:40]...)
	r.expectSeen(false, first[40:]...)
	r.expectSeen(true, prop)

	nearer := r.row(13, 1, 1)
	r.run(second)
	r.expectSeen(true, nearer...)
	r.expectSeen(true, first[:37]...)
	r.expectSeen(false, first[37:]...)
}

func TestNewcomerWithRoomDoesNotWaitForAReview(t *testing.T) {
	r := newRig(t, newGame(foretick.Interest{Review: 60 * second, Streaming: &foretick.Streaming{}}), lab.Config{})
	e := r.place(5)
	r.run(200 * milli)
	r.expectSeen(true, e...)
}

func TestRankIsScoreThenDistanceThenID(t *testing.T) {
	scores := map[id]float64{}
	r := streamingRig(t, foretick.Streaming{Budget: 3, Rank: func(_ *foretick.World, _, other id) (float64, bool) { return scores[other], false }})
	// With proximity, the first four score 35.5, 37.5, 37.5 and 37.5.
	e := r.place(29, 75, 25, -25, 99, 90)
	scores[e[1]], scores[e[4]], scores[e[5]] = 25, 120, 60
	r.run(second)
	r.expectSeen(true, e[4], e[5], e[2])
	r.expectSeen(false, e[0], e[1], e[3])
}

func TestPinnedRankFirstAndAreNeverEvicted(t *testing.T) {
	var pinned []id
	r := streamingRig(t, foretick.Streaming{Budget: 2, PinRange: 80, Rank: func(_ *foretick.World, _, other id) (float64, bool) {
		return 0, slices.Contains(pinned, other)
	}})
	near, far, beyond := r.place(1, 2), r.place(60, 70, 79), r.place(81)
	r.run(second)
	r.expectSeen(true, near...)
	pinned = slices.Concat(far, beyond)
	r.run(2 * second)
	r.expectSeen(true, far...)
	r.expectSeen(false, slices.Concat(near, beyond)...)
}

func TestPlayerWithoutAViewerKeepsItsView(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{Budget: 2})
	old := r.place(50, 60)
	r.run(second)
	r.world.Remove(r.self())
	r.run(second)
	nearer := r.place(1, 2)
	r.run(2 * second)
	r.expectSeen(true, old...)
	r.expectSeen(false, nearer...)
}

func TestGameChoosesTheViewpoint(t *testing.T) {
	var followed id
	r := newRig(t, newGame(foretick.Interest{
		Viewpoint: func(*foretick.World, foretick.PlayerID) id { return followed },
		Streaming: &foretick.Streaming{Budget: 1},
	}), lab.Config{})
	e := r.place(5, 500, 505)
	followed = e[1]
	r.run(second)
	r.expectSeen(true, r.self(), e[1], e[2])
	r.expectSeen(false, e[0])
	followed = 0
	r.run(second)
	r.expectSeen(true, e[0])
	r.expectSeen(false, e[1], e[2])
}

func TestFullRateGoesToTwelveEngagedAndRanksUpToTwentyFour(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{})
	engaged, outside := r.row(16, 1, 1), r.row(14, 45, 1)
	r.listen()
	r.expectInterval(1, slices.Concat(engaged[:12], outside[:8])...)
	r.expectInterval(2, slices.Concat(engaged[12:], outside[8:])...)
	for _, e := range engaged {
		if trail := r.viewer.Client.View().Find(e).Trail; trail != 0 {
			t.Errorf("an engaged entity trails by %v", trail)
		}
	}
}

func TestRangeShrinksInACrowd(t *testing.T) {
	for _, c := range []struct {
		neighbours int
		floor      float64
		reach      float64
	}{{8, 0, 100}, {9, 0, 100}, {24, 0, 75}, {60, 0, 50}, {60, 70, 70}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			r := streamingRig(t, foretick.Streaming{Budget: 100, Shrink: &foretick.Shrink{Floor: c.floor}})
			r.row(c.neighbours, 1, 0.5)
			r.run(second)
			e := r.place(c.reach-0.5, c.reach+0.5)
			r.run(second)
			r.expectSeen(true, e[0])
			r.expectSeen(false, e[1])
		})
	}
}

func TestTiedEntitiesAndTheirEventsFollowTheBudget(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{Budget: 1})
	casters := r.place(5, 10, 150)
	seen, outranked, distant := casters[0], casters[1], casters[2]
	r.run(second)
	heard := map[id]bool{}
	must(t, client.On(r.viewer.Client, func(e client.Event[testgame.Tapped]) { heard[e.Entity] = true }))

	for name, c := range map[string]struct {
		caster, target id
		x              float64
		want           bool
	}{
		"of one in view":      {seen, 0, 20, true},
		"of one outranked":    {outranked, 0, 20, false},
		"aimed at the viewer": {outranked, r.self(), 20, true},
		"beside the viewer":   {outranked, 0, 1, true},
		"of one out of range": {distant, 0, 20, true},
		"of one that is gone": {999, 0, 20, true},
	} {
		state := walker{Position: dmath.Vec3{X: c.x}, Secret: uint32(c.caster), Taps: uint32(c.target)}
		lasting := foretick.Spawn(r.world, state, foretick.SpawnOptions{Kind: "bolt"})
		brief := foretick.Spawn(r.world, state, foretick.SpawnOptions{Kind: "bolt", Lifetime: 1})
		foretick.Emit(r.world, lasting, testgame.Tapped{})
		foretick.Emit(r.world, brief, testgame.Tapped{})
		r.run(300 * milli)
		if sees := r.viewer.sees(lasting); sees != c.want || heard[lasting] != c.want || heard[brief] != c.want {
			t.Errorf("a bolt %s: seen %v, heard %v, heard if brief %v; want %v", name, sees, heard[lasting], heard[brief], c.want)
		}
	}
}

func TestUnchangingProjectileIsSentOnceAndAgainIfLost(t *testing.T) {
	r := newRig(t, newGame(foretick.Interest{}), lab.Config{Link: lab.Link{RTT: 150 * milli}})
	r.run(second)
	for _, lost := range []int{0, 1} {
		must(t, r.viewer.SetLink(lab.Link{RTT: 150 * milli, Drop: func(toServer bool, _ []byte) bool {
			if !toServer {
				lost--
			}
			return !toServer && lost >= 0
		}}))
		e := foretick.Spawn(r.world, walker{}, foretick.SpawnOptions{Kind: "prop", Lifetime: 60})
		r.run(second)
		if r.expectSeen(true, e); len(r.viewer.got[e]) != 1 {
			t.Errorf("it came %d times", len(r.viewer.got[e]))
		}
	}
}

func TestLowRankedSpawnIsNotRepeatedWhileUnderWay(t *testing.T) {
	game := newGame(foretick.Interest{Streaming: &foretick.Streaming{Budget: 2, FullRateEngaged: 1}})
	r := newRig(t, game, lab.Config{Link: lab.Link{RTT: 200 * milli}})
	r.run(second)
	e := r.place(1, 2, 3)
	r.run(second)
	r.expectInterval(1, e[0])
	if got := r.viewer.got[e[1]]; len(got) < 5 || got[1].Sub(got[0]) < 6 {
		t.Errorf("it came on ticks %v", got)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	rangeless := testgame.WalkerKind()
	rangeless.Ranked = true
	for want, game := range map[string]*foretick.Game{
		"Streaming.Keep":     newGame(foretick.Interest{Streaming: &foretick.Streaming{Keep: 10}}),
		"Interest.Streaming": newGame(foretick.Interest{Streaming: &foretick.Streaming{FullRate: -1}}),
		"Shrink.Dense":       newGame(foretick.Interest{Streaming: &foretick.Streaming{Shrink: &foretick.Shrink{Dense: 8}}}),
		"Detail.Far":         newGame(foretick.Interest{Detail: &foretick.Detail{Far: 10}}),
		"Interest.Review":    newGame(foretick.Interest{Review: -1}),
		"need a Range":       testgame.New(rangeless),
	} {
		if _, err := game.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %q", err, want)
		}
	}
}
