package journey_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/server"
)

// inTown returns a rig whose client plays in a/town.
func inTown(t *testing.T, transports ...string) (*rig, *world) {
	r := newRig(t)
	town := r.open("a/town", nil)
	r.start(journey.Config{Entrances: []string{"a"}, World: "town", Transports: transports})
	r.reach("a/town", 5*second)
	return r, town
}

// inRealm returns a rig whose client has logged in at node a, which like b sends it to the
// town of whichever node home names.
func inRealm(t *testing.T, home *string) *rig {
	r := newRig(t)
	for _, node := range []string{"a", "b"} {
		r.open(node+"/", func(a *server.Admission) {
			switch {
			case a.Token != "token" && a.Ticket != "pass":
				a.Refuse(&server.Refusal{Message: "who are you?"})
			case *home == "":
				a.Refuse(&server.Refusal{Reason: "unavailable"})
			default:
				a.Redirect(server.Route{URL: *home, World: "town", Ticket: "ticket", Pass: "pass", Entrances: []string{"a", "b"}})
			}
		})
	}
	r.open("a/town", nil)
	r.start(journey.Config{Entrances: []string{"a"}})
	r.reach("a/town", 2*second)
	return r
}

func TestFallsBackAndStaysWithWhatWorks(t *testing.T) {
	r := newRig(t)
	town := r.open("a/town", nil)
	r.carries = func(transport string, up bool) bool { return transport != "mute" || up }
	r.start(journey.Config{Entrances: []string{"a"}, World: "town", Transports: []string{"blocked", "mute", "good"}})
	r.reach("a/town", 3*second)
	player := r.client.Player()
	r.cut()
	r.reach("a/town", second)
	want := []string{"a/town blocked", "a/town mute", "a/town good", "a/town good"}
	if !slices.Equal(r.dialled, want) || r.client.Player() != player || len(town.requests) != 1 || !strings.Contains(r.journey.Fallback(), "nothing arrived") {
		t.Errorf("dialled %q, admitted %d times, because %q", r.dialled, len(town.requests), r.journey.Fallback())
	}
}

func TestASlowAdmissionIsNoReasonToFallBack(t *testing.T) {
	r := newRig(t)
	r.open("a/", func(a *server.Admission) { r.after(5*second, func() { a.Accept(server.Identity{}) }) })
	r.start(journey.Config{Entrances: []string{"a"}, Transports: []string{"first", "second"}})
	if r.reach("a/", 6*second); len(r.dialled) != 1 {
		t.Errorf("dialled %q", r.dialled)
	}
}

func TestGivesUpAfterTheGraceUnlessPatient(t *testing.T) {
	r, _ := inTown(t)
	r.crash("a/town")
	r.cut()
	r.journey.SetPatient(true)
	r.play(60 * second)
	r.journey.SetPatient(false)
	r.play(29 * second)
	if r.err != nil || r.journey.Resuming() == nil || len(r.dialled) > 60 {
		t.Fatalf("%v after %d attempts", r.err, len(r.dialled))
	}
	r.play(2 * second)
	r.expectEnd(client.ReasonLost)
}

func TestTriesEachEntranceOnce(t *testing.T) {
	r := newRig(t)
	r.start(journey.Config{Entrances: []string{"a", "b"}})
	r.play(second)
	r.expectEnd(client.ReasonUnreachable)
	r.open("b/", nil)
	r.start(journey.Config{Entrances: []string{"a", "b"}})
	r.reach("b/", 2*second)
}

func TestTravelLoadsAheadAndPausesBriefly(t *testing.T) {
	r, town := inTown(t)
	cave := r.open("b/cave", nil)
	r.fetchTime = 4 * second
	must(t, town.Travel(r.client.Player(), server.Route{URL: "b", World: "cave", Ticket: "ticket"}))
	r.play(3 * second)
	if p := r.client.Progress(); r.where() != "a/town" || p.Total != len("b/cave") || p.Loaded != p.Total/2 {
		t.Fatalf("while it loads it is in %q, with %+v", r.where(), p)
	}
	r.reach("b/cave", 3*second)
	if asked := cave.requests[0]; asked.Ticket != "ticket" || asked.Token != "" || asked.Payload != "mage" || town.Stats().Players != 0 {
		t.Errorf("it asked with %+v, and left %d players in town", asked, town.Stats().Players)
	}

	must(t, cave.Travel(r.client.Player(), server.Route{URL: "a", World: "town", Ticket: "back"}))
	r.reach("a/town", second)
	want := []client.Travel{
		{Stage: client.TravelStarted, World: "cave"}, {Stage: client.TravelArrived, World: "cave"},
		{Stage: client.TravelStarted, World: "town"}, {Stage: client.TravelArrived, World: "town"},
	}
	s := r.client.Stats()
	t.Logf("control paused for %v", s.TravelPause)
	if !slices.Equal(r.travels, want) || s.Travels != 2 || s.TravelPause > 300*ms || s.TravelPause < 2*oneWay || r.fetches != 2 || len(r.pipes) != 1 {
		t.Errorf("%+v, after %d fetches, with a pause of %v", r.travels, r.fetches, s.TravelPause)
	}
}

func TestAFailedTravelLeavesThePlayerWhereItIs(t *testing.T) {
	r, town := inTown(t)
	r.open("a/locked", func(a *server.Admission) { a.Refuse(&server.Refusal{Message: "it is locked"}) })
	for i, c := range []struct{ world, why string }{{"locked", "it is locked"}, {"nowhere", "no answer from a/nowhere"}} {
		ticks := r.client.Stats().Ticks
		must(t, town.Travel(r.client.Player(), server.Route{World: c.world}))
		r.play(second)
		want := client.Travel{Stage: client.TravelFailed, World: c.world, Reason: c.why}
		if r.travels[len(r.travels)-1] != want || town.failures[i] != c.why || r.client.Stats().Ticks < ticks+29 || len(r.pipes) != 1 {
			t.Errorf("the client heard %+v and the server %q", r.travels, town.failures)
		}
	}
}

func TestAMapChangeOutlivesTheOldWorld(t *testing.T) {
	r, town := inTown(t)
	r.open("a/next", nil)
	must(t, town.Travel(r.client.Player(), server.Route{World: "next"}))
	r.play(40 * ms)
	must(t, town.Close(""))
	r.reach("a/next", 2*second)
	if r.client.Stats().Travels != 1 || r.client.WorldName() != "next" {
		t.Errorf("it heard %+v", r.travels)
	}
}

func TestANewTravelReplacesTheLastAndAKickEndsBoth(t *testing.T) {
	r, town := inTown(t)
	first, other := r.open("a/first", nil), r.open("a/other", nil)
	r.fetchTime = 8 * second
	for _, name := range []string{"first", "other"} {
		must(t, town.Travel(r.client.Player(), server.Route{World: name}))
		r.play(second)
	}
	if first.Stats().Players != 0 || other.Stats().Players != 1 {
		t.Errorf("it holds %d seats in the first and %d in the other", first.Stats().Players, other.Stats().Players)
	}
	town.Kick(r.client.Player(), "no")
	r.play(second)
	if r.expectEnd(client.ReasonKicked); other.Stats().Players != 0 {
		t.Error("it still holds a seat")
	}
}

func TestFindsItsWorldAgainAfterItsNodeDies(t *testing.T) {
	home := "a"
	r := inRealm(t, &home)
	r.crash("a/")
	r.crash("a/town")
	home = ""
	r.play(12 * second)
	home = "b"
	r.open("b/town", nil)
	r.reach("b/town", 3*second)

	home = "a"
	r.open("a/town", nil)
	must(t, r.worlds["b/town"].Close(""))
	r.reach("a/town", 3*second)

	home = ""
	must(t, r.worlds["a/town"].Close(""))
	r.play(89 * second)
	must(t, r.err)
	r.play(2 * second)
	r.expectEnd(client.ReasonShutdown)
}

func TestALostRedirectIsRepeated(t *testing.T) {
	r := newRig(t)
	entrance := r.open("a/", func(a *server.Admission) { a.Redirect(server.Route{World: "town"}) })
	r.open("a/town", nil)
	r.carries = func(_ string, up bool) bool { return up || r.now > second }
	r.start(journey.Config{Entrances: []string{"a"}})
	if r.reach("a/town", 3*second); len(entrance.requests) != 1 || entrance.Stats().Connections != 0 {
		t.Errorf("the entrance was asked %d times: %+v", len(entrance.requests), entrance.Stats())
	}
}

func TestRedirectsInACircleEnd(t *testing.T) {
	r := newRig(t)
	r.open("a/", func(a *server.Admission) { a.Redirect(server.Route{}) })
	r.start(journey.Config{Entrances: []string{"a"}})
	r.play(3 * second)
	r.expectEnd(client.ReasonProtocol)
}

func TestABookmarkGetsThePlayerBack(t *testing.T) {
	home := "a"
	r := inRealm(t, &home)
	town := r.worlds["a/town"]
	reload := func(away int) {
		bookmark := r.journey.Bookmark()
		r.journey.Suspend()
		for range away {
			r.play(second)
		}
		r.start(journey.Config{Entrances: []string{"a"}})
		must(t, r.journey.Restore(bookmark))
	}
	reload(3)
	if r.reach("a/town", second); r.client.Player() != 1 || len(town.requests) != 1 {
		t.Errorf("it came back as player %d", r.client.Player())
	}

	reload(6)
	if town.Stats().Players != 0 {
		t.Error("the player of a closed page lingers")
	}
	r.open("a/town", func(a *server.Admission) { a.Refuse(&server.Refusal{Message: "the ticket is spent"}) })
	r.open("b/town", nil)
	home = "b"
	r.reach("b/town", 3*second)

	reload(0)
	r.crash("b/town")
	r.open("a/town", nil)
	home = "a"
	r.reach("a/town", 3*second)
}

func FuzzBookmark(f *testing.F) {
	f.Add([]byte{})
	f.Add([]byte(strings.Repeat("\x12\x01", 40)))
	f.Fuzz(func(t *testing.T, bookmark []byte) {
		r := newRig(t)
		r.start(journey.Config{Entrances: []string{"a"}})
		_ = r.journey.Restore(bookmark) // most are refused
		r.play(second / 2)
	})
}
