package tape_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// duel is a killer, whose tap shows the victim a kill cam.
type duel struct {
	rig
	killer, victim *lab.Player
	// judged is where the server rewound the victim to, for the last tap.
	judged dmath.Vec3
	// look is called with each frame of a kill cam, and frames counts those.
	look    func(*client.KillCam)
	frames  int
	showing bool
}

const killerID, victimID foretick.PlayerID = 1, 2

func startDuel(t *testing.T, cam foretick.KillCam, config lab.Config, adjust func(*foretick.Game)) *duel {
	t.Helper()
	d := &duel{look: func(*client.KillCam) {}}
	cam.As = killerID
	game := testgame.New(labtest.WithStep(func(s foretick.Step, _ *walker, in *testgame.Input) {
		if in.Tap && s.IsServer() && s.Owner() == killerID {
			victim, _ := testgame.Own(s.World, victimID)
			pose, _ := s.Rewind(s.Entity()).PoseOf(victim)
			d.judged = pose.Position
			labtest.Must(t, s.ShowKillCam(victimID, cam))
		}
	}), labtest.PartKind("mine", 0), foretick.Event[labtest.Impact]{Name: "whisper", Private: true})
	game.KillCams = new(foretick.KillCams)
	if adjust != nil {
		adjust(game)
	}
	d.rig = labtest.Start(t, game, config)
	d.killer = d.Add(nil)
	d.Until(5*time.Second, "the killer has joined", func() bool { return d.killer.Client.Player() != 0 })
	d.victim = d.Add(func(b *lab.Bot) func() {
		run := circle(b)
		return func() {
			run()
			cam := b.Client.KillCam()
			d.showing = cam != nil
			if d.showing {
				d.frames++
				d.look(cam)
			}
		}
	})
	d.Settle()
	return d
}

// kill taps, and plays until the kill cam is over. It returns how long that was shown.
func (d *duel) kill() time.Duration {
	d.T.Helper()
	tap(d.killer)
	d.Until(5*time.Second, "the kill cam starts", func() bool { return d.showing })
	start := d.Now()
	d.Until(time.Minute, "the kill cam ends", func() bool { return !d.showing })
	labtest.Must(d.T, d.victim.Err())
	return d.Now() - start
}

func TestAKillCamShowsTheVictimWhereTheKillerSawIt(t *testing.T) {
	for _, link := range []lab.Link{{}, {RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.1}, {RTT: 300 * ms}} {
		t.Run(fmt.Sprint(link.RTT), func(t *testing.T) {
			cam := foretick.KillCam{Before: 8 * time.Second, Hold: 500 * ms, After: time.Second}
			d := startDuel(t, cam, lab.Config{Link: link, Seed: 1}, nil)
			truth := keepHistory(d.rig)
			d.Play(9 * time.Second)
			victim, _ := d.Truth(d.victim)
			killer, _ := d.Truth(d.killer)
			var held, moments []dmath.Vec3
			var first, last client.KillCam
			var from foretick.Time
			worst := 0.0
			d.look = func(cam *client.KillCam) {
				if d.frames == 1 {
					first, from = *cam, cam.Predicted
				}
				if cam.Progress < last.Progress || cam.Following != killerID || cam.Viewpoint != killer || len(cam.Entities) != 2 {
					t.Fatalf("after a progress of %v comes %+v, with %+v", last.Progress, cam, cam.View)
				}
				last, worst = *cam, max(worst, truth.worstError(cam.View))
				if cam.Holding {
					held, moments = append(held, cam.Find(victim).Pose.Position), append(moments, truth[cam.Moment][victim])
				}
			}
			var taps []foretick.Tick
			labtest.Must(t, client.OnKillCam(d.victim.Client, func(e client.Event[testgame.Tapped]) {
				if taps = append(taps, e.Tick); !d.victim.Client.KillCam().Holding {
					t.Error("the tap was heard on another frame than its own")
				}
			}))
			live := labtest.Listen(t, d.victim.Client, func(e client.Event[testgame.Tapped]) foretick.EntityID { return e.Entity })
			before := d.victim.Client.Stats()

			shown := d.kill()

			if len(held) < 30 || held[0] != held[len(held)-1] || held[0].Dist(d.judged) > 1e-9 {
				t.Fatalf("the victim is held for %d frames at %v, and was judged at %v", len(held), slices.Compact(held), d.judged)
			}
			if off := held[0].Dist(moments[0]); off < 0.3 {
				t.Errorf("the victim was only %.2f m from there by then, so this proves nothing", off)
			}
			if worst > 0.03 && link.Loss == 0 || worst > 0.3 {
				t.Errorf("a walker was drawn %.3f m from where it had been", worst)
			}
			if back := -from.Since(first.Moment); back < 239 || back > 241 || last.Progress < 0.99 {
				t.Errorf("it started %v ticks back, and got to %v", back, last.Progress)
			}
			if shown < 9500*ms || shown > 11*time.Second {
				t.Errorf("it took %v", shown)
			}
			if !slices.Equal(taps, []foretick.Tick{first.Moment}) || live.Heard[killer] != 1 {
				t.Errorf("the tap on tick %d was heard on %v in the kill cam, and %d times live", first.Moment, taps, live.Heard[killer])
			}
			after := d.victim.Client.Stats()
			if after.Ticks-before.Ticks < 285 || link.Loss == 0 && after.Corrections != before.Corrections {
				t.Errorf("the victim's own game went from %+v to %+v", before, after)
			}
		})
	}
}

// The killer blends across frames that were lost or never sent, and so must the kill cam.
func TestAKillCamCutsTheCornersThatTheKillerDid(t *testing.T) {
	config := lab.Config{Link: lab.Link{RTT: 100 * ms, Loss: 0.05}, Client: client.Config{SendRate: 10}, Seed: 2}
	d := startDuel(t, foretick.KillCam{}, config, nil)
	truth := keepHistory(d.rig)
	victim, _ := d.Truth(d.victim)
	corner := 0.0
	d.look = func(cam *client.KillCam) {
		if !cam.Holding {
			return
		}
		corner = max(corner, truth.worstError(cam.View))
		if held := cam.Find(victim).Pose.Position; held.Dist(d.judged) > 1e-9 {
			t.Errorf("the victim is held at %v, and was judged at %v", held, d.judged)
		}
	}
	for range 20 {
		d.Play(time.Second)
		d.kill()
	}
	if corner < 0.01 {
		t.Errorf("no corner was cut by more than %.3f m, so this proves nothing", corner)
	}
}

func TestAKillCamShowsOnlyWhatTheGameAllows(t *testing.T) {
	for _, allowed := range []foretick.KillCams{{}, {Unseen: true}, {Private: true}, {Unseen: true, Private: true}} {
		t.Run(fmt.Sprintf("%+v", allowed), func(t *testing.T) {
			// The victim is sent neither the killer nor its mine, and nobody the buried one.
			var mine, buried foretick.EntityID
			d := startDuel(t, foretick.KillCam{Before: time.Second}, lab.Config{}, func(g *foretick.Game) {
				g.KillCams = &allowed
				g.CanSee = func(_ *foretick.World, viewer foretick.PlayerID, id foretick.EntityID) bool {
					return viewer == killerID && id != buried
				}
			})
			mine, buried = place(d.rig, "mine", labtest.Part{}), place(d.rig, "mine", labtest.Part{})
			killer, state := d.Truth(d.killer)
			state.Secret = 77
			d.Play(2 * time.Second)
			for _, id := range []foretick.EntityID{mine, buried} {
				foretick.Emit(d.World(), id, testgame.Tapped{})
			}
			foretick.Emit(d.World(), killer, labtest.Impact{})
			d.Play(200 * ms)

			got := map[string]bool{}
			d.look = func(cam *client.KillCam) {
				got["mine"], got["buried"] = got["mine"] || cam.Find(mine) != nil, got["buried"] || cam.Find(buried) != nil
				got["secret"] = got["secret"] || cam.Find(killer).State.(*walker).Secret == 77
			}
			names := map[foretick.EntityID]string{mine: "mine's event", buried: "buried event", killer: "tap"}
			labtest.Must(t, client.OnKillCam(d.victim.Client, func(e client.Event[testgame.Tapped]) { got[names[e.Entity]] = true }))
			labtest.Must(t, client.OnKillCam(d.victim.Client, func(client.Event[labtest.Impact]) { got["whisper"] = true }))
			d.kill()

			for what, want := range map[string]bool{
				"tap": true, "buried": false, "buried event": false,
				"mine": allowed.Unseen, "mine's event": allowed.Unseen, "secret": allowed.Private, "whisper": allowed.Private,
			} {
				if got[what] != want {
					t.Errorf("%s: shown is %v", what, got[what])
				}
			}
		})
	}
}

func TestAKillersSecretsDoNotChangeTheVictimsBytes(t *testing.T) {
	received := func(private bool, secret uint32) uint64 {
		d := startDuel(t, foretick.KillCam{Before: 2 * time.Second}, lab.Config{}, func(g *foretick.Game) { g.KillCams.Private = private })
		_, killer := d.Truth(d.killer)
		d.OnTick(func() { killer.Secret = killer.Secret*31 + secret })
		d.Play(2 * time.Second)
		d.kill()
		return d.victim.Client.Stats().BytesIn
	}
	if a, b := received(false, 0), received(false, 12345); a != b {
		t.Errorf("the victim got %d bytes, and with another secret %d", a, b)
	}
	if received(true, 0) == received(true, 12345) {
		t.Error("the secret does not show in the bytes even when it is sent")
	}
}

// narrow returns a link that carries some datagrams a second downwards, each of up to 1,500 bytes.
func narrow(t *testing.T, perSecond int) lab.Link {
	t.Helper()
	trace, err := lab.ReadTrace(strings.NewReader(fmt.Sprintln(1000 / perSecond)))
	labtest.Must(t, err)
	return lab.Link{RTT: 80 * ms, TraceDown: trace}
}

func TestAKillCamKeepsTimeOnANarrowLinkAndLeavesRoomForTheGame(t *testing.T) {
	// Only the killer is sent a swarm, which takes several times what the victim's link carries.
	d := startDuel(t, foretick.KillCam{Before: 6 * time.Second}, lab.Config{Link: lab.Link{RTT: 80 * ms}}, func(g *foretick.Game) {
		g.KillCams.Unseen = true
		g.CanSee = func(_ *foretick.World, viewer foretick.PlayerID, _ foretick.EntityID) bool { return viewer == killerID }
	})
	swarm(d.rig, 150)
	labtest.Must(t, d.victim.SetLink(narrow(t, 8)))
	d.Play(7 * time.Second)
	victim, _ := d.Truth(d.victim)
	var held dmath.Vec3
	var worstRTT time.Duration
	d.look = func(cam *client.KillCam) {
		worstRTT = max(worstRTT, d.victim.Client.Stats().RTT)
		if cam.Holding {
			held = cam.Find(victim).Pose.Position
		}
	}
	before := d.victim.Client.Stats()
	shown := d.kill()
	after := d.victim.Client.Stats()
	t.Logf("shown for %v, round trip %v and at worst %v, %d corrections", shown, before.RTT, worstRTT, after.Corrections-before.Corrections)
	if shown > 8*time.Second || held.Dist(d.judged) > 1e-9 {
		t.Errorf("it took %v, and held the victim at %v for %v", shown, held, d.judged)
	}
	if worstRTT > before.RTT+200*ms || after.Resyncs != before.Resyncs {
		t.Errorf("the round trip went from %v to %v, with %d resyncs", before.RTT, worstRTT, after.Resyncs-before.Resyncs)
	}
}

// swarm adds parts that jump about at random, and so are dear to send.
func swarm(r rig, n int) {
	for range n {
		place(r, "mine", labtest.Part{})
	}
	random := dmath.NewRand(1)
	r.OnTick(func() {
		for _, p := range foretick.All[*labtest.Part](r.World()) {
			p.Position = dmath.Vec3{X: random.Range(-9, 9), Y: random.Range(-9, 9), Z: random.Range(-9, 9)}
		}
	})
}

func TestAKillCamCanBeSkippedOrReplaced(t *testing.T) {
	d := startDuel(t, foretick.KillCam{Before: 3 * time.Second}, lab.Config{Link: lab.Link{RTT: 100 * ms}}, nil)
	c := d.victim.Client
	bytesIn := func(span time.Duration) uint64 {
		before := c.Stats().BytesIn
		d.Play(span)
		return c.Stats().BytesIn - before
	}
	quiet := bytesIn(time.Second)
	tap(d.killer)
	d.Play(time.Second)
	first := c.KillCam().Moment
	tap(d.killer)
	d.Play(time.Second)
	if second := c.KillCam().Moment; second.Sub(first) != 30 {
		t.Errorf("the kill cams are of ticks %d and %d", first, second)
	}
	busy := bytesIn(time.Second)
	c.SkipKillCam()
	d.Play(200 * ms)
	if after := bytesIn(time.Second); c.KillCam() != nil || after > (quiet+busy)/2 {
		t.Errorf("a second took %d bytes before, %d during and %d after a skip", quiet, busy, after)
	}
	d.kill()
}

func TestAKillCamStartsNoEarlierThanTheKillerJoined(t *testing.T) {
	d := startDuel(t, foretick.KillCam{Before: 10 * time.Second}, lab.Config{Server: server.Config{StartTick: 1<<32 - 50}}, nil)
	if shown := d.kill(); shown < 2*time.Second || shown > 4*time.Second {
		t.Errorf("a kill cam of a match of 3 s took %v", shown)
	}
}

func TestAKillCamOutlivesItsKiller(t *testing.T) {
	d := startDuel(t, foretick.KillCam{Before: time.Second, After: 2 * time.Second}, lab.Config{}, nil)
	labtest.Must(t, client.On(d.victim.Client, func(client.Event[testgame.Tapped]) { d.Server.Kick(killerID, "") }))
	if shown := d.kill(); shown < 3*time.Second {
		t.Errorf("it took %v", shown)
	}
}

func TestMistakesInAKillCamAreNamed(t *testing.T) {
	game := labtest.Walkers()
	game.KillCams = &foretick.KillCams{Length: 5 * time.Second}
	w, off := labtest.Start(t, game, lab.Config{}).World(), labtest.Start(t, labtest.Walkers(), lab.Config{}).World()
	long := labtest.Walkers()
	long.KillCams = &foretick.KillCams{Length: time.Hour}
	_, tooLong := long.Check()
	for want, err := range map[string]error{
		"Game.KillCams":          off.ShowKillCam(1, foretick.KillCam{As: 1}),
		"KillCam.As":             w.ShowKillCam(1, foretick.KillCam{}),
		"KillCam.Before (6s)":    w.ShowKillCam(1, foretick.KillCam{As: 1, Before: 6 * time.Second}),
		"KillCam.Hold (-1ns)":    w.ShowKillCam(1, foretick.KillCam{As: 1, Hold: -1}),
		"KillCams.Length (1h0m0": tooLong,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %s, got %v", want, err)
		}
	}
}
