package physics

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
)

// pastTicks is how far back a replay can reuse the prediction. A deeper one solves all.
const pastTicks = 64

// past is what a client's groups did on recent ticks.
//
// A rollback runs ticks again because some body was predicted wrongly. A group whose
// members start a tick exactly as they did before has not been reached by that, and
// would end it as before too, so its result is copied. This compares the bodies
// themselves, so it holds whatever the rules have done to them.
type past struct {
	on      bool
	setting setting
	ticks   [pastTicks]outcomes
	// before is what the tick being run gave last time, and now what it is giving.
	before *outcomes
	now    outcomes
}

// outcomes are those of one tick's groups.
type outcomes struct {
	groups   []outcome // by ascending key
	members  []member
	contacts []Contact
}

type outcome struct {
	// key is the id of the group's first free body.
	key               foretick.EntityID
	members, contacts span
	awake             int
}

type span struct{ from, to int }

type member struct {
	start
	end Body
}

// start is all that a body brings to its group.
type start struct {
	id    foretick.EntityID
	model *Model
	live  bool
	state Body
}

func (b *body) start() start { return start{b.id, b.model, b.live, *b.Body} }

func (o *outcomes) clear() {
	o.groups, o.members, o.contacts = o.groups[:0], o.members[:0], o.contacts[:0]
}

func (p *past) begin(t foretick.Tick, s setting, on bool) {
	if s != p.setting {
		for i := range p.ticks {
			p.ticks[i].clear()
		}
	}
	p.on, p.setting, p.before = on, s, &p.ticks[uint32(t)%pastTicks]
	p.now.clear()
}

// recall notes how a group starts the tick. If it has started so before, it gives the
// group the same result, and reports true.
func (p *past) recall(st *stepper, g *group) bool {
	if !p.on {
		return false
	}
	key, from := st.bodies[g.pairs[0].group()].id, len(p.now.members)
	for _, i := range g.members {
		p.now.members = append(p.now.members, member{start: st.bodies[i].start()})
	}
	p.now.groups = append(p.now.groups, outcome{key: key, members: span{from, len(p.now.members)}, awake: -st.stats.Awake})

	at, found := slices.BinarySearchFunc(p.before.groups, key, func(o outcome, key foretick.EntityID) int { return cmp.Compare(o.key, key) })
	if !found {
		return false
	}
	last := &p.before.groups[at]
	then, now := p.before.members[last.members.from:last.members.to], p.now.members[from:]
	if len(then) != len(now) {
		return false
	}
	for k := range now {
		if now[k].start != then[k].start {
			return false
		}
	}
	for k, i := range g.members {
		*st.bodies[i].Body = then[k].end
	}
	st.contacts = append(st.contacts, p.before.contacts[last.contacts.from:last.contacts.to]...)
	st.stats.Awake += last.awake
	st.stats.Reused += last.awake
	return true
}

// remember notes how the group that was last recalled ends the tick.
func (p *past) remember(st *stepper, g *group) {
	if !p.on {
		return
	}
	o := &p.now.groups[len(p.now.groups)-1]
	for k, i := range g.members {
		p.now.members[o.members.from+k].end = *st.bodies[i].Body
	}
	from := len(p.now.contacts)
	p.now.contacts = append(p.now.contacts, st.contacts[g.firstContact:]...)
	o.contacts, o.awake = span{from, len(p.now.contacts)}, o.awake+st.stats.Awake
}

func (p *past) end() { *p.before, p.now = p.now, *p.before }
