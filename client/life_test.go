package client

import (
	"fmt"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Each script is what happens to an entity that was born on tick 10, in the order in
// which the client learns of it. A line is an event, its tick, and the stage that
// follows. A star marks a review that has the prediction checked.
var lifeScripts = map[string]string{
	"a predicted spawn is confirmed": `
		review 9  unconfirmed
		spawn  10 present
		review 10 present`,
	"a predicted spawn is refused": `
		review 11 refused at 11 *
		review 12 refused at 11`,
	"a refused spawn is sent after all": `
		review 11 refused at 11 *
		spawn  13 present`,
	"a short life arrives after the frame that lacks it": `
		review 12 refused at 12 *
		spawn  10 ended at 12
		review 13 ended at 12`,
	"a repeated removal is checked once": `
		spawn  10 present
		remove 15 removed at 15
		remove 16 removed at 15
		review 16 ended at 15 *
		remove 17 ended at 15
		review 17 ended at 15`,
	"it leaves the view and returns between two updates": `
		spawn  10 present
		remove 15 removed at 15
		spawn  16 present
		review 16 present`,
	"it returns later, and leaves again": `
		spawn  10 present
		remove 15 removed at 15
		review 15 ended at 15 *
		spawn  30 present
		remove 35 removed at 35
		review 35 ended at 35 *`,
	"a repeated spawn is overtaken by the removal": `
		spawn  10 present
		remove 12 removed at 12
		spawn  11 removed at 12
		review 12 ended at 12 *`,
}

func TestLifeFollowsItsScript(t *testing.T) {
	names := [...]string{unused: "unused", unconfirmed: "unconfirmed", refused: "refused", present: "present", removed: "removed", ended: "ended"}
	for name, script := range lifeScripts {
		// With the second offset, the ticks wrap round in the middle of each script.
		for _, offset := range []sim.Ticks{0, -12} {
			var l life
			l.begin()
			for line := range strings.Lines(strings.TrimSpace(script)) {
				var event, star string
				var at sim.Tick
				if _, err := fmt.Sscan(line, &event, &at); err != nil {
					t.Fatal(err)
				}
				switch at = at.Add(offset); event {
				case "spawn":
					l.revive(at)
					l.confirm()
				case "remove":
					l.remove(at)
				case "review":
					if l.review(sim.Tick(10).Add(offset), optionalTick{at, true}) {
						star = " *"
					}
				}
				got := names[l.stage]
				if l.gone() {
					got += fmt.Sprint(" at ", l.goneAt.Add(-offset))
				}
				if want := strings.Join(strings.Fields(line)[2:], " "); got+star != want {
					t.Errorf("%s: after %s %d it is %q, want %q", name, event, at.Add(-offset), got+star, want)
				}
			}
		}
	}
}
