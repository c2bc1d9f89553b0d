package scripts

import (
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
)

// partySize is how many bots share a party.
const partySize = 3

// Raid has parties of a knight, a cleric and a mage go to their dungeons, open the door and fight
// the warden. It counts the bosses that fall.
func Raid(b *lab.Bot) (frame func()) {
	r := new(raider)
	b.Add("bosses_slain", 0)
	return play(b, r.decide)
}

type raider struct {
	// speaks is when it may next ask to join its party, and knocks when it may next use the door.
	speaks, knocks time.Duration
	counted        bool
}

func (r *raider) decide(t turn) kit.Input {
	lair := t.level.Marker("warden")
	if lair == nil {
		return r.findDungeon(t)
	}
	door := t.nearest(func(e *client.Entity) bool { return e.Kind == movement.DoorMarker })
	boss := t.nearest(func(e *client.Entity) bool { return e.Kind == kit.MonsterKind })
	class := kit.ContentOf(t.Client.World()).Creatures.Name(t.hero.Creature)
	switch {
	case door == nil || boss == nil:
		return t.toward(lair.Position, 0)
	case !door.State.(*movement.Door).Open:
		in := t.toward(door.Pose.Position, 1.5)
		if near := t.self.NearestDoor(); near != 0 && class == "knight" && t.Now >= r.knocks {
			in.Door, r.knocks = near, t.after(2, 3)
		}
		return in
	case boss.State.(*rules.Hero).Dead:
		if class == "knight" && !r.counted {
			t.Add("bosses_slain", 1)
			r.counted = true
		}
		return t.loot(boss.Pose.Position)
	case t.feet.Z < door.Pose.Position.Z+5 && boss.Pose.Position.Z > t.feet.Z+3:
		return t.toward(dmath.Vec3{Z: lair.Position.Z}, 0) // out of the passage, where walls would hide the tank
	case class == "knight":
		return t.tank(boss)
	case class == "cleric":
		return t.mend(boss)
	}
	return t.burn(boss)
}

func (r *raider) findDungeon(t turn) kit.Input {
	if t.hero.Password == "" {
		if t.Now >= r.speaks {
			r.speaks = t.after(1, 2)
			t.joinParty()
		}
		return kit.Input{}
	}
	portals := t.portals()
	for _, p := range portals {
		if world, _ := p.Properties.Text("world"); world == "dungeon" {
			return t.toward(p.Volume.Center, 0.5)
		}
	}
	return t.toward(portals[0].Volume.Center, 0.5)
}

// cast walks to within some metres of a character, and there starts the first of the abilities that is ready.
func (t turn) cast(at *client.Entity, metres float64, abilities ...string) kit.Input {
	in := t.toward(at.Pose.Position, metres)
	in.Target = at.ID
	for _, name := range abilities {
		if in.Forward == 0 && in.Ability == 0 && t.self.Ready(name) {
			in.Ability = kit.ContentOf(t.Client.World()).Abilities.Index(name)
		}
	}
	return in
}

func (t turn) tank(boss *client.Entity) kit.Input {
	if distance := boss.Pose.Position.Dist(t.feet); distance > 6 && t.self.Ready("charge") {
		return t.cast(boss, 16, "charge")
	}
	return t.cast(boss, 2.5, "taunt", "shield", "strike")
}

func (t turn) mend(boss *client.Entity) kit.Input {
	const hurt = 0.7
	if health, most := t.self.Resource(content.Health); health < hurt*most {
		return t.cast(t.view.Find(t.self.ID), 1, "heal")
	}
	patient := t.nearest(func(e *client.Entity) bool {
		if e.Kind != kit.PlayerKind {
			return false
		}
		health, most := kit.Of(t.Client.World(), e.ID, e.State.(*rules.Hero)).Resource(content.Health)
		return health > 0 && health < hurt*most
	})
	if patient != nil {
		return t.cast(patient, 20, "heal")
	}
	return t.assist(boss, "smite")
}

func (t turn) burn(boss *client.Entity) kit.Input {
	in := t.assist(boss, "blizzard", "fireball")
	in.Point = boss.Pose.Position
	return in
}

// assist holds back until the tank has the boss's attention.
func (t turn) assist(boss *client.Entity, abilities ...string) kit.Input {
	if !boss.State.(*rules.Hero).InCombat {
		return t.toward(boss.Pose.Position, 14)
	}
	return t.cast(boss, 14, abilities...)
}

func (t turn) loot(corpse dmath.Vec3) kit.Input {
	in := t.toward(corpse, 1.5)
	if pile := t.nearestPile(); pile != nil {
		in.PickUp = pile.ID
	}
	return in
}
