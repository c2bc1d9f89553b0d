package interest_test

import (
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/observertest"
	"github.com/foretick/foretick/internal/test/stagetest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

func logTo(text *strings.Builder) server.Config {
	return server.Config{Logger: slog.New(slog.NewTextHandler(text, &slog.HandlerOptions{Level: slog.LevelWarn}))}
}

func TestAPlayerWithNothingToSteerSeesFromWhatItOwnsOrIsReported(t *testing.T) {
	var logged strings.Builder
	game := labtest.Walkers(labtest.PartKind("part", 50))
	game.Join = nil
	r := labtest.Start(t, game, lab.Config{Server: logTo(&logged)})
	rock := foretick.Spawn(r.World(), labtest.Part{Position: labtest.Along(110)}, foretick.SpawnOptions{})
	p := r.Add(nil)
	r.Play(10 * second)
	if strings.Count(logged.String(), "has no viewpoint") != 1 {
		t.Errorf("the log is:\n%s", &logged)
	}

	foretick.Spawn(r.World(), labtest.Part{Position: labtest.Along(100)}, foretick.SpawnOptions{Owner: 1})
	r.Play(second)
	if p.Client.View().Find(rock) == nil {
		t.Error("it does not see from its only entity")
	}
}

// stage is interest alone, with one viewer at the origin and a view of a limited size.
type stage struct {
	*stagetest.World
	index    *interest.Index
	viewer   *interest.Viewer
	selector *interest.Selector
	// shown is the view. Like a real one, it frees a place some ticks after it was left.
	shown []id
	left  map[int]foretick.Tick
}

func newStage(t *testing.T, game *foretick.Game, places int) *stage {
	s := &stage{World: stagetest.New(t, game), shown: make([]id, places), left: map[int]foretick.Tick{}}
	s.index = interest.New(&s.Scene, new(scene.Clock))
	s.viewer, s.selector = s.index.Add(1), s.index.NewSelector()
	s.spawn("walker", 0, 1)
	return s
}

func (s *stage) spawn(kind string, x float64, owner foretick.PlayerID) id {
	return foretick.Spawn(s.Rules, walker{Position: labtest.Along(x)}, foretick.SpawnOptions{Kind: kind, Owner: owner})
}

// tick returns the entities whose events the viewer hears, in order.
func (s *stage) tick() (heard []id) {
	s.Run(func() {
		s.index.Update()
		s.selector.Refresh(s.viewer, s)
		for _, i := range s.selector.Events() {
			heard = append(heard, s.Scene.Events[i].ID)
		}
	})
	return heard
}

func (s *stage) Enter(t *scene.Track, _ wire.Audience) (int, bool) {
	for at, e := range s.shown {
		if left, ok := s.left[at]; e == 0 && (!ok || s.Rules.Tick().Sub(left) > 3) {
			s.shown[at] = t.Entity.ID
			return at, true
		}
	}
	return 0, false
}

func (s *stage) Leave(at int)               { s.shown[at], s.left[at] = 0, s.Rules.Tick() }
func (s *stage) Reform(int, wire.Audience)  {}
func (s *stage) SetPace(int, interest.Pace) {}

func TestAFullViewIsReportedAndMakesRoomForAPlayersOwn(t *testing.T) {
	s := newStage(t, observertest.NewGame(foretick.Interest{}), 10)
	for range 14 {
		s.spawn("prop", 1, 0)
	}
	warnings := 0
	run := func() {
		for range 20 {
			s.tick()
			s.index.Warnings(func(foretick.PlayerID, string) { warnings++ })
		}
	}
	run()
	if s.viewer.Visible() != 9 || s.viewer.LeftOut() != 5 {
		t.Errorf("%d are visible and %d left out", s.viewer.Visible(), s.viewer.LeftOut())
	}
	own := s.spawn("prop", 1, 1)
	run()
	if !slices.Contains(s.shown, own) || s.viewer.Visible() != 8 || s.viewer.LeftOut() != 6 || warnings != 1 {
		t.Errorf("the view is %v, with %d left out and %d warnings", s.shown, s.viewer.LeftOut(), warnings)
	}
}

func TestEventsAreHeardInOrderAndOnlyNearOnesAreLookedAt(t *testing.T) {
	game, asked := observertest.NewGame(foretick.Interest{}), 0
	var secret id
	game.CanSee = func(_ *foretick.World, _ foretick.PlayerID, e id) bool {
		asked++
		return e != secret
	}
	s := newStage(t, game, 10)
	near, far := s.spawn("prop", 10, 0), s.spawn("prop", 200, 0)
	s.tick()

	fleeting := func(x float64, owner foretick.PlayerID) id {
		e := s.spawn("prop", x, owner)
		s.Rules.Remove(e)
		return e
	}
	shot, ownShot := fleeting(20, 0), fleeting(5000, 1)
	secret = fleeting(20, 0)
	on := []id{shot, far, near, 0, secret, ownShot, near, shot}
	for i := range 1000 {
		on = append(on, fleeting(float64(200+i), 0))
	}
	for _, e := range on {
		foretick.Emit(s.Rules, e, testgame.Tapped{})
	}
	asked = 0
	if heard, want := s.tick(), []id{shot, near, 0, ownShot, near, shot}; !slices.Equal(heard, want) || asked != 3 {
		t.Errorf("heard %v after %d questions, want %v", heard, asked, want)
	}
	if heard := s.tick(); len(heard) > 0 {
		t.Errorf("on the next tick it heard %v", heard)
	}
}
