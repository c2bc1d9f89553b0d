package scripts

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// inspectMovement checks on each tick that every character has kept out of the level.
func inspectMovement(l *lab.Lab) error {
	mover, err := movement.New(movement.DefaultConfig())
	if err != nil {
		return err
	}
	trails, next := map[foretick.EntityID]movement.Trail{}, map[foretick.EntityID]movement.Trail{}
	l.OnTick(func() {
		w := l.Server.World()
		for id, f := range foretick.All[*rules.Fighter](w) {
			trail := trails[id]
			found := mover.Inspect(w, &f.Motion, &trail)
			next[id] = trail
			l.Add("fell_out", count(found.PassedThrough))
			l.Max("penetration_max_m", found.Penetration)
		}
		clear(trails)
		trails, next = next, trails
	})
	return nil
}

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// measureRewind compares where the server rewound each target to with where the
// shooter's view had drawn it.
func measureRewind(l *lab.Lab, shooters map[int]*shooter) error {
	return server.On(l.Server, func(e server.Event[kit.Verdict]) {
		driver := l.Server.World().DriverOf(e.Entity)
		for _, p := range l.Players() {
			if p.Client.Player() != driver {
				continue
			}
			if drawn := shooters[p.Index].sightingFor(e.Tick); drawn.tick == e.Tick && drawn.target == e.Value.Seen {
				l.Max("rewind_error_max_m", drawn.feet.Dist(e.Value.Position))
			}
		}
	})
}

// shotID names a shot or a projectile, alike on client and server.
type shotID struct {
	shooter foretick.EntityID
	serial  uint32
}

// shot holds the bodies that each side says were struck. A miss is the id zero.
type shot struct {
	predicted, judged []foretick.EntityID
	lastHeard         time.Duration
}

// referee compares the server's verdict on each of the players' shots with what the
// shooter predicted before the server had run that tick.
type referee struct {
	lab   *lab.Lab
	shots map[shotID]*shot
}

func countShots(l *lab.Lab) error {
	r := &referee{l, map[shotID]*shot{}}
	faults := []error{server.On(l.Server, r.judged)}
	for _, p := range l.Players() {
		faults = append(faults, client.On(p.Client, r.predicted))
	}
	l.OnTick(r.settle)
	return errors.Join(faults...)
}

func (r *referee) shot(id shotID) *shot {
	if r.shots[id] == nil {
		r.shots[id] = new(shot)
	}
	r.shots[id].lastHeard = r.lab.Now()
	return r.shots[id]
}

func (r *referee) predicted(e client.Event[kit.Verdict]) {
	if e.Predicted && e.Tick.After(r.lab.Server.World().Tick()) {
		s := r.shot(shotID{e.Entity, e.Value.Serial})
		s.predicted = append(s.predicted, e.Value.Target)
	}
}

func (r *referee) judged(e server.Event[kit.Verdict]) {
	if r.lab.Server.World().DriverOf(e.Entity) != 0 {
		s := r.shot(shotID{e.Entity, e.Value.Serial})
		s.judged = append(s.judged, e.Value.Target)
	}
}

// settle counts the shots that both sides have finished with. The sums do not depend
// on the order of the map.
func (r *referee) settle() {
	// A piercing shot may have more verdicts to come, and a predicted one its first.
	const nextVerdict, firstVerdict = 500 * time.Millisecond, 3 * time.Second
	for _, figure := range []string{"shots", "hits", "shots_agreed"} {
		r.lab.Add(figure, 0)
	}
	for id, s := range r.shots {
		if silence := r.lab.Now() - s.lastHeard; silence < nextVerdict || len(s.judged) == 0 && silence < firstVerdict {
			continue
		}
		delete(r.shots, id)
		if len(s.judged) == 0 {
			r.lab.Add("shots_withdrawn", 1) // predicted, but the server never fired it
			continue
		}
		slices.Sort(s.predicted)
		slices.Sort(s.judged)
		hit, agreed := s.judged[0] != 0, slices.Equal(slices.Compact(s.predicted), s.judged)
		r.lab.Add("shots", 1)
		r.lab.Add("hits", count(hit))
		r.lab.Add("shots_agreed", count(agreed))
		r.lab.Add("hits_agreed", count(hit && agreed))
	}
}
