package client_test

import (
	"encoding/binary"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// garage is a game with one car, which a tap takes if it is free.
func garage() (game *foretick.Game, car *foretick.EntityID) {
	car = new(foretick.EntityID)
	kind := testgame.WalkerKind()
	kind.Name, kind.Forward, kind.Policy = "car", true, foretick.Full
	game = testgame.New(labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
		if in.Tap && s.DriverOf(*car) == 0 {
			s.SetOwner(*car, s.Owner(), s.Owner())
		}
	}), kind)
	game.Start = func(w *foretick.World) { *car = foretick.Spawn(w, walker{}, foretick.SpawnOptions{Kind: "car"}) }
	return game, car
}

func TestACarThatIsTakenDrivesOffAsPredicted(t *testing.T) {
	game, car := garage()
	r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 200 * ms}})
	p := r.Add(nil)
	r.Settle()
	labtest.Steer(p, input{X: 127, Tap: true})
	r.Play(second)
	truth, _ := foretick.Get[*walker](r.World(), *car)
	if report := r.Report(); report.Rollbacks != 0 || truth.Position.X < 4 {
		t.Errorf("%d rollbacks, and the car is at %v", report.Rollbacks, truth.Position)
	}
}

func TestTheLoserOfARaceForACarNeverMovesIt(t *testing.T) {
	game, car := garage()
	r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 200 * ms}})
	winner, loser := r.Add(nil), r.Add(nil)
	r.Settle()
	labtest.Steer(winner, input{Tap: true})
	r.Play(2 * tick)
	labtest.Steer(loser, input{X: 127, Tap: true})
	r.Play(second)
	for _, w := range []*foretick.World{r.World(), winner.Client.World(), loser.Client.World()} {
		if state, _ := foretick.Get[*walker](w, *car); state.Position.X != 0 || w.DriverOf(*car) != winner.Client.Player() {
			t.Errorf("the car is at %v, driven by %d", state.Position, w.DriverOf(*car))
		}
	}
}

func TestAPredictedEventIsHeardAtOnceByThoseWhoPredictItsEntity(t *testing.T) {
	for _, policy := range []foretick.Policy{foretick.Full, foretick.Interpolated} {
		kind := labtest.BallKind(policy, labtest.BallController{Order: 20, Step: func(s foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
			// The server leaves out every third.
			if b.Serial++; b.Serial%30 == 0 && (b.Serial%90 != 0 || !s.IsServer()) {
				foretick.Emit(s.World, s.Entity(), labtest.Impact{Serial: b.Serial})
			}
		}})
		game := strewn(kind, 1)
		game.Declares = append(game.Declares, foretick.Event[labtest.Impact]{Name: "impact", Predicted: true})
		r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 200 * ms, Loss: 0.05}, Client: client.Config{ForceReplay: true}})
		p := r.Add(nil)
		r.Settle()
		ledger := labtest.Listen(t, p.Client, func(e client.Event[labtest.Impact]) uint32 { return e.Value.Serial })
		must(t, client.On(p.Client, func(e client.Event[labtest.Impact]) {
			if e.Predicted != (policy == foretick.Full) || e.Predicted && !e.Tick.After(r.World().Tick()) {
				t.Errorf("%v: heard %+v on the server's tick %d", policy, e, r.World().Tick())
			}
		}))
		r.Play(4 * second)
		got := [...]int{ledger.Heard[150], ledger.Confirmed[150], ledger.Cancelled[150], ledger.Heard[180], ledger.Confirmed[180], ledger.Cancelled[180]}
		if want := map[foretick.Policy][6]int{foretick.Full: {1, 1, 0, 1, 0, 1}, foretick.Interpolated: {1}}[policy]; got != want {
			t.Errorf("%v: heard, confirmed and cancelled are %v, want %v", policy, got, want)
		}
	}
}

func TestASpawnWithAParentIsPredictedInThePhysicsHook(t *testing.T) {
	game := labtest.Walkers(labtest.BallKind(foretick.Full))
	game.Physics = func(w *foretick.World) {
		for id, state := range foretick.All[*walker](w) {
			if state.Taps > state.Secret {
				state.Secret++
				foretick.Spawn(w, labtest.Ball{Velocity: labtest.Along(1)}, foretick.SpawnOptions{Parent: id})
			}
		}
	}
	r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 200 * ms}})
	p := r.Add(nil)
	r.Settle()
	labtest.Steer(p, input{Tap: true})
	r.Play(2 * tick)
	var predicted foretick.EntityID
	for id := range foretick.All[*labtest.Ball](p.Client.World()) {
		predicted = id
	}
	r.Play(second)
	if !r.World().Exists(predicted) || r.Report().Rollbacks != 0 {
		t.Errorf("the client predicted ball %d, and rolled back %d times", predicted, r.Report().Rollbacks)
	}
}

// furnace stands for another physics engine. Its heat belongs to no entity, as a contact does not.
type furnace struct{ heat uint32 }

func heated(saves bool) *foretick.Game {
	game := strewn(labtest.BallKind(foretick.Full), 2)
	game.Physics = func(w *foretick.World) {
		e := foretick.Local[furnace](w)
		for _, state := range foretick.All[*walker](w) {
			e.heat += state.Taps
		}
		for _, ball := range foretick.All[*labtest.Ball](w) {
			ball.Serial = e.heat
		}
	}
	if saves {
		game.Save = func(w *foretick.World, dst []byte) []byte {
			return binary.LittleEndian.AppendUint32(dst, foretick.Local[furnace](w).heat)
		}
		game.Restore = func(w *foretick.World, saved []byte) {
			*foretick.Local[furnace](w) = furnace{}
			if len(saved) > 0 {
				foretick.Local[furnace](w).heat = binary.LittleEndian.Uint32(saved)
			}
		}
	}
	return game
}

func TestAWholeWorldRollsBackThroughItsHooks(t *testing.T) {
	for _, saves := range []bool{true, false} {
		wrong := 0
		config := client.Config{ForceReplay: true, Explain: func(client.Explanation) { wrong++ }}
		r := labtest.Start(t, heated(saves), lab.Config{Link: lab.Link{RTT: 100 * ms}, Client: config})
		p := r.Add(nil)
		r.Settle()
		labtest.Steer(p, input{Tap: true})
		r.Play(second)
		if (wrong == 0) != saves || r.Report().Rollbacks == 0 {
			t.Errorf("with saving %v, %d predictions were wrong in %d rollbacks", saves, wrong, r.Report().Rollbacks)
		}
	}
}
