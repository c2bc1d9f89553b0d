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
	declare(l, "fell_out", "penetration_max_m")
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

// measureRewind compares where the server rewound each body to with where the shooter's
// view had drawn it. A verdict is unmatched if one of the two did not have the body.
func measureRewind(l *lab.Lab, shooters map[int]*shooter) error {
	declare(l, "rewind_error_max_m", "rewind_samples", "rewind_unmatched")
	for _, p := range l.Players() {
		err := client.On(p.Client, func(e client.Event[kit.Verdict]) {
			if e.Predicted && e.Tick.After(l.Server.World().Tick()) {
				shooters[p.Index].noteShot(e.Value.Serial, e.Tick)
			}
		})
		if err != nil {
			return err
		}
	}
	return server.On(l.Server, func(e server.Event[kit.Verdict]) {
		driver := l.Server.World().DriverOf(e.Entity)
		for _, p := range l.Players() {
			if driver == 0 || p.Client.Player() != driver {
				continue
			}
			s := shooters[p.Index]
			if feet, ok := s.drew(e.Value.Seen, s.aimedOn(e.Value.Serial, e.Tick)); ok {
				l.Add("rewind_samples", 1)
				l.Max("rewind_error_max_m", feet.Dist(e.Value.Position))
			} else {
				l.Add("rewind_unmatched", 1)
			}
		}
	})
}

// declare has figures printed even if nothing adds to them.
func declare(l *lab.Lab, figures ...string) {
	for _, figure := range figures {
		l.Add(figure, 0)
	}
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
	declare(l, "shots", "shots_agreed", "shots_withdrawn", "hits", "hits_agreed")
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
