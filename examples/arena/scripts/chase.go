package scripts

import (
	"errors"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// A player walks from a spawn point and stops. A monster of its size then starts there,
// and must come near.
const (
	walkTime, chaseTime = 20 * time.Second, 60 * time.Second
	longestFall, reach  = 1.0, 2.0
	hunter, halted      = "hunter", "halted"
)

// stageChase replaces the content with a player, an unarmed monster and a buff that holds still.
func stageChase(config *rules.Config, players int) (err error) {
	config.Content, err = content.Compile(content.Definitions{
		Buffs:     []content.Buff{{Name: halted, Permanent: true, Flags: []content.Flag{content.Frozen}}},
		Creatures: []content.Creature{{Name: "player"}, {Name: hunter, Team: 1, Brain: new(content.Brain)}},
	})
	config.Update = func(w *foretick.World) { foretick.Local[hunts](w).advance(w) }
	return errors.Join(err, stageWalk(config, players))
}

// roam walks in straight legs, upright and on the ground, into whatever is there.
func roam(b *lab.Bot) func() {
	var leg timer
	var heading float64
	return play(b, func(t turn) kit.Input {
		if leg.rings(t, 0.5, 4) {
			heading = t.Rand.Range(-math.Pi, math.Pi)
		}
		return kit.Input{Input: movement.Input{Forward: wire.NewAxis(1), Aim: wire.AimFromAngles(heading, 0)}}
	})
}

func countChases(l *lab.Lab) error {
	declare(l, "chases", "chases_reached")
	all := foretick.Local[hunts](l.Server.World())
	l.OnTick(func() {
		l.Add("chases", all.ended)
		l.Add("chases_reached", all.reached)
		all.ended, all.reached = 0, 0
	})
	return nil
}

// hunts is the server's side of the script. Each player has its own hunt.
type hunts struct {
	byPlayer map[foretick.EntityID]*hunt
	begun    int
	// ended and reached count the chases that the lab has yet to.
	ended, reached float64
}

type hunt struct {
	start kit.Place
	since foretick.Tick
	// footing is where the player last stood. Safe is where it stood a little earlier, and
	// nextSafe becomes that.
	footing, safe, nextSafe dmath.Vec3
	monster                 foretick.EntityID
}

func (all *hunts) advance(w *foretick.World) {
	if all.byPlayer == nil {
		all.byPlayer = map[foretick.EntityID]*hunt{}
	}
	for id, f := range foretick.All[*rules.Fighter](w) {
		if w.OwnerOf(id) == 0 {
			continue
		}
		switch player, h := kit.Of(w, id, f), all.byPlayer[id]; {
		case h == nil:
			all.begin(w, player)
		case h.monster == 0:
			h.walk(w, player)
		default:
			all.judge(w, h, player)
		}
	}
}

func (all *hunts) begin(w *foretick.World, player kit.Character) {
	spawns := foretick.Loaded[*level.Level](w).Spawns
	start := kit.Place{}
	if len(spawns) > 0 {
		start.Feet = spawns[all.begun%len(spawns)].Position
	}
	all.begun++
	must(errors.Join(player.RemoveBuff(halted), player.Teleport(start)))
	all.byPlayer[player.ID] = &hunt{start: start, since: w.Tick(), footing: start.Feet, safe: start.Feet, nextSafe: start.Feet}
}

// walk takes back the steps that lead to a long fall or onto a platform, which are no part of a
// walk. When the time is up it halts the player, and sends the monster.
func (h *hunt) walk(w *foretick.World, player kit.Character) {
	motion, walked := &player.Motion, w.Tick().Sub(h.since)
	switch {
	case motion.Platform != 0 || motion.Position.Y < h.footing.Y-longestFall:
		must(player.Teleport(kit.Place{Feet: h.safe}))
		h.footing, h.nextSafe = h.safe, h.safe
	case !motion.Grounded:
	case walked < w.Ticks(walkTime):
		h.footing = motion.Position
		if h.footing.Dist(h.nextSafe) > 1 {
			h.safe, h.nextSafe = h.nextSafe, h.footing
		}
	default:
		monster, err := kit.Spawn(w, rules.Fighter{}, kit.SpawnOptions{Creature: hunter, At: &h.start})
		must(errors.Join(err, player.ApplyBuff(halted, 0)))
		monster.SetFoe(player.ID)
		h.monster, h.since = monster.ID, w.Tick()
	}
}

func (all *hunts) judge(w *foretick.World, h *hunt, player kit.Character) {
	prey, _ := w.PoseOf(player.ID)
	monster, _ := w.PoseOf(h.monster)
	near := monster.Position.Dist(prey.Position) <= reach
	if near || w.Tick().Sub(h.since) >= w.Ticks(chaseTime) {
		all.ended, all.reached = all.ended+1, all.reached+count(near)
		w.Remove(h.monster)
		all.begin(w, player)
	}
}

// must stops the world on an error that the script's own content cannot give.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
