package rules_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/lab"
)

func TestTeamsAreEvenAndScoreForEnemiesOnly(t *testing.T) {
	config := arena(t)
	config.Teams = true
	l := start(t, config, lab.Config{Link: ms(100)}, 3, nil)
	check(t, l.WarmUp())
	blue, _ := characterOf(t, l, 1)
	red, _ := characterOf(t, l, 2)
	mate, _ := characterOf(t, l, 3)
	if blue.Team != uint8(rules.Blue) || red.Team != uint8(rules.Red) || !blue.AlliedWith(mate) {
		t.Fatalf("the players are on the sides %d, %d and %d", blue.Team, red.Team, mate.Team)
	}
	for _, victim := range []foretick.PlayerID{2, 3} {
		c, _ := characterOf(t, l, victim)
		_, err := c.Damage(blue.ID, 1000, "")
		check(t, err)
	}
	check(t, l.Run(time.Second))
	for _, p := range l.Players() {
		if got := *foretick.StateOf[rules.Match](p.Client.World()); got != (rules.Match{Blue: 1}) {
			t.Errorf("player %d has the score %+v", p.Client.Player(), got)
		}
	}
}
