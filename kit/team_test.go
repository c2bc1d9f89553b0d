package kit_test

import (
	"testing"

	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/server"
)

func TestACharacterFightsForItsEntitysTeamAndIsSavedWithoutIt(t *testing.T) {
	w, _ := bareWorld(t, veteranContent(), server.Config{}, nil)
	a, b := spawnStill(t, w, "veteran", 0, 0), spawnStill(t, w, "veteran", 5, 0)
	w.SetTeam(a.ID, 7)
	if a.Team != 7 || a.AlliedWith(b) {
		t.Fatalf("it is on side %d, and allied with its own kind: %t", a.Team, a.AlliedWith(b))
	}
	data, export := saved(t, a, nil), exported(t, a)
	elsewhere, _ := loaded(t, veteranContent(), data)
	if _, err := b.Import(export); err != nil || b.Team != 2 || elsewhere.Team != 2 {
		t.Errorf("its export is on side %d, and its save on side %d: %v", b.Team, elsewhere.Team, err)
	}

	w.SetTeam(b.ID, 7)
	if _, err := b.Import(export); err != nil || !b.AlliedWith(a) {
		t.Errorf("an import has put a teammate on side %d: %v", b.Team, err)
	}
	if _, err := lasting.Decode(data, b.State, lasting.Context{World: w, Entity: b.ID}); err != nil || !b.AlliedWith(a) {
		t.Errorf("loading has put a teammate on side %d: %v", b.Team, err)
	}
	w.SetTeam(a.ID, 0)
	if a.Team != 2 {
		t.Errorf("out of its team, it is on side %d", a.Team)
	}
}
