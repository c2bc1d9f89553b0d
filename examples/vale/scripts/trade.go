package scripts

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
)

// Trade has a bot hand gold and items to others, drop them and pick them up, and after a
// few seconds go through a portal to do the same elsewhere. It counts the trades.
func Trade(b *lab.Bot) (frame func()) {
	m := new(merchant)
	b.Add("trades", 0)
	must(client.On(b.Client, func(e client.Event[rules.Traded]) {
		m.hasTraded = true
		if e.Entity < e.Value.With {
			b.Add("trades", 1) // for both sides
		}
	}))
	must(client.OnMessage(b.Client, func(rules.Arrived) { *m = merchant{} }))
	return play(b, m.decide)
}

// merchant is what a trading bot has in mind during one visit to a world.
type merchant struct {
	level *level.Level
	// stall is where it stands, until it is time to leave by the exit.
	stall, exit     dmath.Vec3
	leaves, givesUp time.Duration
	hasTraded       bool
	// acts is when it next sends something, and loses when it gives up on a partner.
	acts, loses time.Duration
}

func (m *merchant) decide(t turn) kit.Input {
	if m.level != t.level {
		m.arrive(t)
	}
	var loot foretick.EntityID
	if t.Now >= m.acts {
		m.acts = t.after(0.25, 0.4)
		loot = m.act(t)
	}
	in := t.toward(m.stall, 0.5)
	if t.Now >= m.givesUp || t.Now >= m.leaves && m.hasTraded {
		in = t.toward(m.exit, 0.5)
	}
	in.PickUp = loot
	return in
}

func (m *merchant) arrive(t turn) {
	portals := t.portals()
	*m = merchant{
		level: t.level, leaves: t.after(2, 5), givesUp: t.after(6, 9),
		stall: dmath.Vec3{X: t.Rand.Range(-2, 2), Z: t.Rand.Range(-2, 2)}, exit: portals[t.Rand.IntN(len(portals))].Volume.Center,
	}
	if t.hero.Password == "" {
		t.joinParty()
	}
}

// act takes one step of a trade, or now and then drops something. It returns loot to pick up.
func (m *merchant) act(t turn) (loot foretick.EntityID) {
	m.haggle(t)
	switch choice := t.Rand.Float64(); {
	case choice < 0.03:
		send(t, rules.Drop{Item: anyItem(t)})
	case choice < 0.06:
		send(t, rules.Drop{Gold: someGold(t)})
	case choice < 0.25:
		if pile := t.nearestPile(); pile != nil {
			return pile.ID
		}
	}
	return 0
}

func (m *merchant) haggle(t turn) {
	mine := t.hero.Offer
	near := func(e *client.Entity) bool {
		return e.Kind == kit.PlayerKind && e.Pose.Position.Dist(t.feet) < rules.TradeRange-1
	}
	suits := func(e *client.Entity) bool { return near(e) && e.State.(*rules.Hero).Offer.To == t.self.ID }
	partner := t.nearest(func(e *client.Entity) bool { return suits(e) && e.ID == mine.To })
	switch {
	case partner != nil:
		if theirs := partner.State.(*rules.Hero).Offer; mine.Accepts != theirs.Revision {
			send(t, rules.Accept{Revision: theirs.Revision})
		}
		return
	case mine.To != 0 && t.Now < m.loses:
		return
	}
	if partner = t.nearest(suits); partner == nil {
		partner = t.nearest(func(e *client.Entity) bool { return near(e) && t.Rand.Float64() < 0.7 })
	}
	if partner != nil {
		m.loses = t.after(0.6, 1.6)
		send(t, rules.Propose{To: partner.ID, Gold: someGold(t), Items: [6]uint32{anyItem(t)}})
	}
}

func someGold(t turn) uint32 { return uint32(t.Rand.IntN(int(min(t.hero.Gold, 20)) + 1)) }

func anyItem(t turn) uint32 {
	if bag := t.hero.Items.Inventory; len(bag) > 0 {
		return bag[t.Rand.IntN(len(bag))].ID
	}
	return 0
}
