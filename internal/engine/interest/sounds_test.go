package interest_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
)

type bang = labtest.Impact

// ears holds the bangs that a client has been told of, either way.
type ears struct {
	seen  []bang
	heard []client.Sound[bang]
}

func listen(t *testing.T, p *lab.Player) *ears {
	t.Helper()
	e := new(ears)
	labtest.Must(t, client.On(p.Client, func(b client.Event[bang]) { e.seen = append(e.seen, b.Value) }))
	labtest.Must(t, client.OnSound(p.Client, func(s client.Sound[bang]) {
		s.Tick = 0
		e.heard = append(e.heard, s)
	}))
	return e
}

func TestAHiddenEntityIsHeardOnceWithinEarshotFromACoarsePlace(t *testing.T) {
	y, players := startYard(t, walled(t, foretick.Culling{}), lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * milli, Loss: 0.1, Duplicate: 0.1}}, 2)
	p, witness := listen(t, players[0]), listen(t, players[1])
	y.teleport(y.own(players[1]), pastWall)
	near, far, dying := y.spawn(dmath.Vec3{X: -2.5, Y: 0.3, Z: 21.9}, 0), y.spawn(dmath.Vec3{Z: 30.1}, 0), y.spawn(behindWall, 0)
	y.Play(second)
	for i, e := range []id{near, far, dying} {
		foretick.Emit(y.World(), e, bang{Serial: 101 + uint32(i)})
	}
	y.World().Remove(dying)
	y.expect(players[0], near, false, "the one that is heard")

	want := []client.Sound[bang]{
		{Value: bang{Serial: 1}, Entity: near, Place: dmath.Vec3{X: -4, Z: 20}},
		{Value: bang{Serial: 3}, Entity: dying, Place: behindWall},
	}
	if !slices.Equal(p.heard, want) || len(p.seen) > 0 {
		t.Errorf("behind the wall: %+v, want to hear %+v", *p, want)
	}
	if !slices.Equal(witness.seen, []bang{{Serial: 101}, {Serial: 102}, {Serial: 103}}) || len(witness.heard) > 0 {
		t.Errorf("in sight of them: %+v", *witness)
	}
}

func TestATeamsEventIsHeardByThatTeamAlone(t *testing.T) {
	game := labtest.Walkers(foretick.Event[bang]{Name: "bang", Earshot: 30, TeamOnly: true})
	game.CanSee = func(*foretick.World, foretick.PlayerID, id) bool { return false }
	y, players := startYard(t, game, lab.Config{}, 2)
	mate, enemy := listen(t, players[0]), listen(t, players[1])
	y.World().SetPlayerTeam(players[0].Client.Player(), 1)
	foretick.Emit(y.World(), y.spawn(behindWall, 1), bang{})
	y.Play(second)
	if len(mate.heard) != 1 || len(enemy.heard) != 0 {
		t.Errorf("the teammate heard %v, and the enemy %v", mate.heard, enemy.heard)
	}
}

func TestMufflingInPlaceLeavesTheEventItselfAlone(t *testing.T) {
	game := labtest.Walkers(foretick.Event[labtest.Note]{Name: "whisper", Earshot: 30, Muffle: func(n *labtest.Note) { clear(n.Body) }})
	game.CanSee = func(*foretick.World, foretick.PlayerID, id) bool { return false }
	y, players := startYard(t, game, lab.Config{}, 2)
	var seen, heard string
	labtest.Must(t, client.On(players[0].Client, func(e client.Event[labtest.Note]) { seen = string(e.Value.Body) }))
	labtest.Must(t, client.OnSound(players[1].Client, func(s client.Sound[labtest.Note]) { heard = string(s.Value.Body) }))
	foretick.Emit(y.World(), y.own(players[0]), labtest.Note{Body: []byte("hi")})
	y.Play(second)
	if seen != "hi" || heard != "\x00\x00" {
		t.Errorf("its owner got %q, and the other heard %q", seen, heard)
	}
}
