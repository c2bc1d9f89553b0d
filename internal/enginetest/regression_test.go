package enginetest

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/protocol"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

func TestALongHistoryNamesNoBaselineThatTheClientHasDropped(t *testing.T) {
	silent := false
	r := start(t, walkers(), lab.Config{
		Server: server.Config{History: 2 * second},
		Link:   lab.Link{RTT: 100 * ms, Drop: func(up bool, _ []byte) bool { return up && silent }},
	})
	p := r.join(testgame.Wander)
	r.warmUp()
	silent = true
	r.run(2 * second)
	if n := p.Client.Stats().MissingBaselines; n > 0 {
		t.Errorf("%d frames could not be read", n)
	}
}

func TestControlReturnsSoonAfterABriefHandover(t *testing.T) {
	r := start(t, walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.join(nil)
	steer(p, input{X: 127})
	r.warmUp()
	id, truth := r.truth(p)
	player := p.Client.Player()
	r.world().SetOwner(id, player, 0)
	r.run(2 * tick)
	r.world().SetOwner(id, player, player)
	stood := truth.Position.X
	r.until(400*ms, "it walks again", func() bool { return truth.Position.X > stood })
}

func TestAnEntityHandedOverRunsInItsOrderOfCreation(t *testing.T) {
	game, revealed := walkers(), false
	game.CanSee = func(*foretick.World, foretick.PlayerID, foretick.EntityID) bool { return revealed }
	r := start(t, game, lab.Config{Link: lab.Link{RTT: 100 * ms}})
	elder := foretick.Spawn(r.world(), walker{}, foretick.SpawnOptions{})
	p := r.join(nil)
	r.warmUp()
	revealed = true
	r.run(second)
	r.world().SetOwner(elder, p.Client.Player(), p.Client.Player())
	r.run(second)
	order := func(w *foretick.World) (ids []foretick.EntityID) {
		for id := range foretick.All[*walker](w) {
			ids = append(ids, id)
		}
		return ids
	}
	if got, want := order(p.Client.World()), order(r.world()); !slices.Equal(got, want) {
		t.Errorf("the client runs %v and the server %v", got, want)
	}
}

func TestBorrowingAnothersViewLeavesAShootersOwn(t *testing.T) {
	var near foretick.EntityID
	var before, borrowed, after foretick.Time
	r := start(t, testgame.New(withStep(func(s foretick.Step, _ *walker, in *input) {
		if in.Tap && s.IsServer() {
			before, borrowed, after = s.Rewind(s.Entity()).Time(), s.Rewind(near).Time(), s.Rewind(s.Entity()).Time()
		}
	})), lab.Config{})
	other, far := r.join(nil), r.joinWith(lab.PlayerConfig{Link: &lab.Link{RTT: 200 * ms}})
	r.warmUp()
	near, _ = r.truth(other)
	steer(far, input{Tap: true})
	r.run(second)
	if borrowed == before || after != before {
		t.Errorf("its view was %v, and %v after it asked for the other's %v", before, after, borrowed)
	}
}

func TestTicksHalfTheTimelineAwayDoNotBreakAClient(t *testing.T) {
	const near, opposite foretick.Tick = 10, 10 + 1<<31
	var now time.Duration
	c, p := serveByHand(t, walkers(), &now)
	for _, at := range []foretick.Tick{near, opposite} {
		var block, message wire.Writer
		(&protocol.Spawn{ID: 1, Kind: &sim.Kind{}, Form: wire.Observers}).Write(&block)
		protocol.WriteState(&block, &sim.Snapshot{State: sim.TypeOf[walker]().New()}, protocol.Baselines{}, wire.Observers)
		protocol.StartMessage(&message, protocol.SubjectBulk)
		protocol.WriteTick(&message, at, 32)
		new(protocol.Records).Write(&message, protocol.Record{Op: protocol.OpSpawn})
		message.Uint(uint64(block.Len()))
		message.Append(&block)
		p.link.Write(message.Bytes())
	}
	p.say(func(w *wire.Writer) {
		w.Bool(true)
		(&protocol.Frame{Tick: 1<<31 - 1, Absolute: true}).Write(w)
		new(protocol.Records).Write(w, protocol.Record{})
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
