package interest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/observertest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

func streamingRig(t *testing.T, s foretick.Streaming) *observertest.Rig {
	return observertest.New(t, observertest.NewGame(foretick.Interest{Streaming: &s}), lab.Config{})
}

func TestWithoutInterestAllInRangeAreSentOnEveryTick(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Link: lab.Link{RTT: 100 * milli}})
	near, far := r.Row(60, 1, 1.6), r.Place(101)
	r.Play(second)
	r.Measure()
	r.Listen()
	r.ExpectInterval(1, near...)
	r.ExpectSeen(false, far...)
	if missed := r.Report().MissedUpdates; missed != 0 {
		t.Errorf("%d updates were missed", missed)
	}
}

func TestMissedUpdatesCountsEachLostFrame(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{})
	r.Place(5, 6)
	r.Play(second)
	r.Measure()
	losses := 3
	labtest.Must(t, r.Viewer.SetLink(lab.Link{Drop: func(toServer bool, _ []byte) bool {
		if !toServer {
			losses--
		}
		return !toServer && losses >= 0
	}}))
	r.Play(2 * second)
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
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Client: client.Config{OnAppear: note, OnVanish: note}})
	e := r.Spawn("walker", 105)
	r.Play(second)
	r.ExpectSeen(false, e)
	for i := range 40 {
		r.State(e).Position.X = 99 + float64(i%2*10)
		r.Play(200 * milli)
		r.Viewer.Client.View()
	}
	if changes != 1 {
		t.Errorf("it appeared or vanished %d times", changes)
	}
	r.Move(e, 111)
	r.ExpectSeen(false, e)
}

func TestNewlyVisible(t *testing.T) {
	for seed := range uint64(5) {
		game, hidden := observertest.NewGame(foretick.Interest{}), true
		game.CanSee = func(*foretick.World, foretick.PlayerID, id) bool { return !hidden }
		r := observertest.New(t, game, lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * milli, Jitter: 20 * milli, Loss: 0.3}})
		e := r.Spawn("walker", 5)
		for taps := uint32(1); taps <= 2; taps++ { // the second time, it has been seen before
			r.Play(2 * second)
			clear(r.Viewer.Got)
			*r.State(e) = walker{Position: dmath.Vec3{X: 7, Z: float64(taps)}, Taps: taps}
			r.Play(4 * second)
			if r.ExpectSeen(false, e); len(r.Viewer.Got[e]) > 0 {
				t.Errorf("seed %d: it was sent while hidden", seed)
			}
			hidden = false
			r.Play(second)
			if drawn := r.Viewer.Client.View().Find(e); drawn == nil || *drawn.State.(*walker) != *r.State(e) {
				t.Errorf("seed %d: drawn as %+v, want %+v", seed, drawn, r.State(e))
			}
			hidden = true
		}
	}
}

func TestOneThatIsHiddenBrieflyIsNotDrawnEarly(t *testing.T) {
	game, hidden := observertest.NewGame(foretick.Interest{}), false
	game.CanSee = func(*foretick.World, foretick.PlayerID, id) bool { return !hidden }
	r := observertest.New(t, game, lab.Config{Link: lab.Link{RTT: 100 * milli}})
	e := r.Spawn("walker", 5)
	r.Play(second)
	hidden = true
	r.Play(300 * milli)
	r.ExpectSeen(false, e)
	hidden, r.State(e).Position.X = false, 20
	for range 100 {
		r.Play(5 * milli)
		if drawn := r.Viewer.Client.View().Find(e); drawn != nil && drawn.Pose.Position.X != 20 {
			t.Fatalf("drawn at %v, where it was never seen", drawn.Pose.Position.X)
		}
	}
	r.ExpectSeen(true, e)
}

func TestTopFortyAreSentAndKeepTheirPlaceThroughFifty(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{})
	first, prop := r.Row(60, 20, 1), r.Spawn("prop", 99)
	r.Play(second)
	r.ExpectSeen(true, first[:40]...)
	r.ExpectSeen(false, first[40:]...)
	r.ExpectSeen(true, prop)

	nearer := r.Row(13, 1, 1)
	r.Play(second)
	r.ExpectSeen(true, nearer...)
	r.ExpectSeen(true, first[:37]...)
	r.ExpectSeen(false, first[37:]...)
}

func TestNewcomerWithRoomDoesNotWaitForAReview(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{Review: 60 * second, Streaming: &foretick.Streaming{}}), lab.Config{})
	e := r.Place(5)
	r.Play(200 * milli)
	r.ExpectSeen(true, e...)
}

func TestRankIsScoreThenDistanceThenID(t *testing.T) {
	scores := map[id]float64{}
	r := streamingRig(t, foretick.Streaming{Budget: 3, Rank: func(_ *foretick.World, _, other id) (float64, bool) { return scores[other], false }})
	// With proximity, the first four score 35.5, 37.5, 37.5 and 37.5.
	e := r.Place(29, 75, 25, -25, 99, 90)
	scores[e[1]], scores[e[4]], scores[e[5]] = 25, 120, 60
	r.Play(second)
	r.ExpectSeen(true, e[4], e[5], e[2])
	r.ExpectSeen(false, e[0], e[1], e[3])
}

func TestPinnedRankFirstAndAreNeverEvicted(t *testing.T) {
	var pinned []id
	r := streamingRig(t, foretick.Streaming{Budget: 2, PinRange: 80, Rank: func(_ *foretick.World, _, other id) (float64, bool) {
		return 0, slices.Contains(pinned, other)
	}})
	near, far, beyond := r.Place(1, 2), r.Place(60, 70, 79), r.Place(81)
	r.Play(second)
	r.ExpectSeen(true, near...)
	pinned = slices.Concat(far, beyond)
	r.Play(2 * second)
	r.ExpectSeen(true, far...)
	r.ExpectSeen(false, slices.Concat(near, beyond)...)
}

func TestPlayerWithoutAViewerKeepsItsView(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{Budget: 2})
	old := r.Place(50, 60)
	r.Play(second)
	r.World.Remove(r.Self())
	r.Play(second)
	nearer := r.Place(1, 2)
	r.Play(2 * second)
	r.ExpectSeen(true, old...)
	r.ExpectSeen(false, nearer...)
}

func TestGameChoosesTheViewpoint(t *testing.T) {
	var followed id
	r := observertest.New(t, observertest.NewGame(foretick.Interest{
		Viewpoint: func(*foretick.World, foretick.PlayerID) id { return followed },
		Streaming: &foretick.Streaming{Budget: 1},
	}), lab.Config{})
	e := r.Place(5, 500, 505)
	followed = e[1]
	r.Play(second)
	r.ExpectSeen(true, r.Self(), e[1], e[2])
	r.ExpectSeen(false, e[0])
	followed = 0
	r.Play(second)
	r.ExpectSeen(true, e[0])
	r.ExpectSeen(false, e[1], e[2])
}

func TestFullRateGoesToTwelveEngagedAndRanksUpToTwentyFour(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{})
	engaged, outside := r.Row(16, 1, 1), r.Row(14, 45, 1)
	r.Listen()
	r.ExpectInterval(1, slices.Concat(engaged[:12], outside[:8])...)
	r.ExpectInterval(2, slices.Concat(engaged[12:], outside[8:])...)
	for _, e := range engaged {
		if trail := r.Viewer.Client.View().Find(e).Trail; trail != 0 {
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
			r.Row(c.neighbours, 1, 0.5)
			r.Play(second)
			e := r.Place(c.reach-0.5, c.reach+0.5)
			r.Play(second)
			r.ExpectSeen(true, e[0])
			r.ExpectSeen(false, e[1])
		})
	}
}

func TestTiedEntitiesAndTheirEventsFollowTheBudget(t *testing.T) {
	r := streamingRig(t, foretick.Streaming{Budget: 1})
	casters := r.Place(5, 10, 150)
	seen, outranked, distant := casters[0], casters[1], casters[2]
	r.Play(second)
	heard := map[id]bool{}
	labtest.Must(t, client.On(r.Viewer.Client, func(e client.Event[testgame.Tapped]) { heard[e.Entity] = true }))

	for name, c := range map[string]struct {
		caster, target id
		x              float64
		want           bool
	}{
		"of one in view":      {seen, 0, 20, true},
		"of one outranked":    {outranked, 0, 20, false},
		"aimed at the viewer": {outranked, r.Self(), 20, true},
		"beside the viewer":   {outranked, 0, 1, true},
		"of one out of range": {distant, 0, 20, true},
		"of one that is gone": {999, 0, 20, true},
	} {
		state := walker{Position: dmath.Vec3{X: c.x}, Secret: uint32(c.caster), Taps: uint32(c.target)}
		lasting := foretick.Spawn(r.World, state, foretick.SpawnOptions{Kind: "bolt"})
		brief := foretick.Spawn(r.World, state, foretick.SpawnOptions{Kind: "bolt", Lifetime: 1})
		foretick.Emit(r.World, lasting, testgame.Tapped{})
		foretick.Emit(r.World, brief, testgame.Tapped{})
		r.Play(300 * milli)
		if sees := r.Viewer.Sees(lasting); sees != c.want || heard[lasting] != c.want || heard[brief] != c.want {
			t.Errorf("a bolt %s: seen %v, heard %v, heard if brief %v; want %v", name, sees, heard[lasting], heard[brief], c.want)
		}
	}
}

func TestUnchangingProjectileIsSentOnceAndAgainIfLost(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Link: lab.Link{RTT: 150 * milli}})
	r.Play(second)
	for _, lost := range []int{0, 1} {
		labtest.Must(t, r.Viewer.SetLink(lab.Link{RTT: 150 * milli, Drop: func(toServer bool, _ []byte) bool {
			if !toServer {
				lost--
			}
			return !toServer && lost >= 0
		}}))
		e := foretick.Spawn(r.World, walker{}, foretick.SpawnOptions{Kind: "prop", Lifetime: 60})
		r.Play(second)
		if r.ExpectSeen(true, e); len(r.Viewer.Got[e]) != 1 {
			t.Errorf("it came %d times", len(r.Viewer.Got[e]))
		}
	}
}

func TestLowRankedSpawnIsNotRepeatedWhileUnderWay(t *testing.T) {
	game := observertest.NewGame(foretick.Interest{Streaming: &foretick.Streaming{Budget: 2, FullRateEngaged: 1}})
	r := observertest.New(t, game, lab.Config{Link: lab.Link{RTT: 200 * milli}})
	r.Play(second)
	e := r.Place(1, 2, 3)
	r.Play(second)
	r.ExpectInterval(1, e[0])
	if got := r.Viewer.Got[e[1]]; len(got) < 5 || got[1].Sub(got[0]) < 6 {
		t.Errorf("it came on ticks %v", got)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	rangeless := testgame.WalkerKind()
	rangeless.Ranked = true
	for want, game := range map[string]*foretick.Game{
		"Streaming.Keep":     observertest.NewGame(foretick.Interest{Streaming: &foretick.Streaming{Keep: 10}}),
		"Interest.Streaming": observertest.NewGame(foretick.Interest{Streaming: &foretick.Streaming{FullRate: -1}}),
		"Shrink.Dense":       observertest.NewGame(foretick.Interest{Streaming: &foretick.Streaming{Shrink: &foretick.Shrink{Dense: 8}}}),
		"Detail.Far":         observertest.NewGame(foretick.Interest{Detail: &foretick.Detail{Far: 10}}),
		"Interest.Review":    observertest.NewGame(foretick.Interest{Review: -1}),
		"need a Range":       testgame.New(rangeless),
	} {
		if _, err := game.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %q", err, want)
		}
	}
}
