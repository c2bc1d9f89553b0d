package interest_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
)

// voyage has a viewer at the origin, and a ship 55 m away with a passenger at 40 m. Both
// are seen from 50 m.
type voyage struct {
	labtest.Rig
	player          *lab.Player
	ship, passenger id
	hidden          bool
}

func newVoyage(t *testing.T, interest foretick.Interest) *voyage {
	v, ship := new(voyage), labtest.PartKind("ship", 50)
	ship.Ranked = true
	game := labtest.Walkers(ship, labtest.PartKind("passenger", 50))
	game.Interest = interest
	game.CanSee = func(_ *foretick.World, _ foretick.PlayerID, e id) bool { return e != v.ship || !v.hidden }
	v.Rig = labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 100 * milli}})
	v.ship = v.spawn("ship", 55, 0)
	v.passenger = v.spawn("passenger", -15, v.ship)
	v.player = v.Add(nil)
	v.Settle()
	return v
}

func (v *voyage) spawn(kind string, x float64, parent id) id {
	return foretick.Spawn(v.World(), labtest.Part{Position: labtest.Along(x), Parent: parent}, foretick.SpawnOptions{Kind: kind})
}

func (v *voyage) part(e id) *labtest.Part {
	part, _ := foretick.Get[*labtest.Part](v.World(), e)
	return part
}

// watch plays for a second, in which the passenger must always be drawn near its place.
func (v *voyage) watch(within float64) {
	v.T.Helper()
	for range 60 {
		v.Play(second / 60)
		pose, _ := v.World().PoseOf(v.passenger)
		if drawn := v.player.Client.View().Find(v.passenger); drawn == nil || drawn.Pose.Position.Dist(pose.Position) > within {
			v.T.Fatalf("the passenger is at %v, and is drawn as %+v", pose.Position, drawn)
		}
	}
}

func (v *voyage) expectShip(want bool) {
	v.T.Helper()
	if v.player.Client.World().Exists(v.ship) != want {
		v.T.Errorf("the client has the ship: %t", !want)
	}
}

func TestAParentComesAndGoesWithItsChild(t *testing.T) {
	v := newVoyage(t, foretick.Interest{})
	v.watch(0.001)
	v.expectShip(true)

	*v.part(v.passenger) = labtest.Part{Position: labtest.Along(40)}
	v.watch(0.001)
	v.expectShip(false)

	*v.part(v.passenger) = labtest.Part{Position: labtest.Along(-15), Parent: v.ship}
	v.watch(0.001)
	v.expectShip(true)

	v.part(v.ship).Position.X = 500
	v.Play(second)
	v.expectShip(false)
}

func TestAParentIsSentWhateverItsRank(t *testing.T) {
	v := newVoyage(t, foretick.Interest{Streaming: &foretick.Streaming{Budget: 2}, Detail: &foretick.Detail{Near: 10}})
	for range 5 {
		v.spawn("ship", 1, 0)
	}
	v.watch(0.001)
	v.watch(0.001)
	if trail := v.player.Client.View().Find(v.ship).Trail; trail != 0 {
		t.Errorf("the ship trails by %v", trail)
	}
}

func TestAPlayersOwnEntityKeepsAChainOfParents(t *testing.T) {
	v := newVoyage(t, foretick.Interest{})
	v.part(v.ship).Parent = v.spawn("ship", 1000, 0)
	v.World().SetOwner(v.passenger, 1, 1)
	v.Play(second)
	v.watch(0.001)
}

func TestTheChildOfAHiddenParentIsDrawnInTheWorld(t *testing.T) {
	v := newVoyage(t, foretick.Interest{})
	v.OnTick(func() {
		ship := v.part(v.ship)
		ship.Position.Z += 0.05
		ship.Yaw += 0.003
	})
	for _, v.hidden = range []bool{true, false, true} {
		v.watch(0.6) // the view is some six ticks behind
		v.expectShip(!v.hidden)
	}
}
