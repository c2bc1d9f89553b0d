package replication

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Each line is one tick's step, and after the colon the view's slots. An entity is a
// letter: small while it spawns, capital when shown, and after a minus while it leaves.
// "ack N" acknowledges every slot of the frame of line N, counted from 1.
func TestSlotScripts(t *testing.T) {
	for name, script := range map[string]string{
		"a whole life":                         "enter a: a\n ack 1: A\n leave a: -a\n ack 3: .",
		"an old frame does not end a leave":    "enter a: a\n wait: a\n leave a: -a\n ack 2: -a\n ack 3: .",
		"a leaving slot goes to nobody else":   "enter a: a\n leave a: -a\n enter b: -a b\n ack 2: . b\n enter c: c b",
		"one that returns keeps its slot":      "enter a: a\n enter b: a b\n leave a: -a b\n leave b: -a -b\n ack 3: . -b\n enter b: . b",
		"a late removal does not show it":      "enter a: a\n ack 1: A\n leave a: -a\n enter a: a\n ack 3: a\n ack 4: A",
		"a former holder's frame is not its":   "enter a: a\n leave a: -a\n ack 2: .\n enter b: b\n ack 1: b\n ack 3: b\n ack 4: B",
		"a new form is a new spawn":            "enter a: a\n ack 1: A\n reform a: a\n ack 2: a\n ack 3: A",
		"one that has gone takes a free slot":  "enter a: a\n leave a: -a\n ack 2: .\n enter b: b\n enter a: b a\n leave b: -b a\n leave a: -b -a",
		"a known expiry needs no removal":      "enter a: a\n ack 1: A\n expire a: .\n enter b: b",
		"an unacknowledged expiry is removed":  "enter a: a\n expire a: -a",
		"a slot stays shown without baselines": "enter a: a\n ack 1: A\n doubt: A\n expire a: -a",
	} {
		for _, start := range []sim.Tick{0, math.MaxUint32 - 2} {
			v, now := new(view), start
			tracks := map[string]*scene.Track{}
			for line := range strings.Lines(script) {
				now++
				step, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
				verb, what, _ := strings.Cut(step, " ")
				if tracks[what] == nil && what != "" {
					tracks[what] = &scene.Track{Entity: &sim.Entity{ID: sim.EntityID(what[0]), Kind: new(sim.Kind)}, Reheaded: now}
				}
				play(v, verb, tracks[what], start, now)
				if got := draw(v); got != want {
					t.Fatalf("%s, after %q: got %q, want %q", name, step, got, want)
				}
			}
		}
	}
}

func play(v *view, verb string, t *scene.Track, start, now sim.Tick) {
	v.doubted = verb == "doubt"
	if verb == "ack" {
		v.acknowledge(&receipt{tick: start + sim.Tick(t.Entity.ID-'0'), isFrame: true, slots: []uint64{1<<len(v.slots) - 1}})
	}
	v.begin(now)
	at := slices.IndexFunc(v.slots, func(s slot) bool { return s.track == t })
	switch verb {
	case "enter":
		v.Enter(t, wire.Observers)
	case "reform":
		v.Reform(at, wire.Owner)
	case "expire":
		t.Mortal, t.Ended, t.Entity.Expiry = true, true, now
		v.Leave(at)
	case "leave":
		v.Leave(at)
	}
}

func draw(v *view) string {
	var slots []string
	for _, s := range v.slots {
		name := string(rune(s.id))
		slots = append(slots, [...]string{free: ".", spawning: name, shown: strings.ToUpper(name), leaving: "-" + name}[s.phase])
	}
	return strings.Join(slots, " ")
}

func fill(v *view, n int) (entered int) {
	kind := new(sim.Kind)
	for i := range n {
		if _, ok := v.Enter(&scene.Track{Entity: &sim.Entity{ID: sim.EntityID(i + 1), Kind: kind}}, wire.Observers); ok {
			entered++
		}
	}
	return entered
}

func TestAViewHoldsItsLimit(t *testing.T) {
	if entered := fill(new(view), protocol.MaxSlots+10); entered != protocol.MaxSlots {
		t.Errorf("%d entered", entered)
	}
}

func BenchmarkFillAView(b *testing.B) {
	for _, n := range []int{1000, 4000, 16000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				fill(new(view), n)
			}
		})
	}
}
