package tape_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/squads"
	"github.com/foretick/foretick/lab"
)

func TestATeamsSecretsAreShownOnlyIfTheGameAllows(t *testing.T) {
	for _, private := range []bool{false, true} {
		d := startDuel(t, foretick.KillCam{Before: time.Second}, lab.Config{}, func(g *foretick.Game) {
			g.Declares = append(g.Declares, foretick.Kind[squads.Agent, foretick.NoInput]{Name: "agent"}, foretick.Event[squads.Ping]{Name: "ping", TeamOnly: true})
			g.KillCams.Private, g.Spectators = private, &foretick.Spectators{Private: private, FreeCamera: true}
		})
		follower, roamer := spectate(d.rig, nil), spectate(d.rig, nil)
		labtest.Must(t, follower.Client.Follow(killerID))
		labtest.Must(t, roamer.Client.Roam(labtest.Along(0)))
		w := d.World()
		w.SetPlayerTeam(killerID, 1)
		ally := foretick.Spawn(w, squads.Agent{Ammo: 5}, foretick.SpawnOptions{Team: 1})
		foe := foretick.Spawn(w, squads.Agent{Ammo: 5}, foretick.SpawnOptions{Team: 2})
		d.Play(2 * time.Second)
		foretick.Emit(w, ally, squads.Ping{})
		foretick.Emit(w, foe, squads.Ping{})

		type secret struct {
			watcher string
			on      foretick.EntityID
		}
		fields, pings := map[secret]bool{}, map[secret]bool{}
		look := func(watcher string, v *client.View) {
			for _, id := range []foretick.EntityID{ally, foe} {
				if v.Find(id).State.(*squads.Agent).Ammo == 5 {
					fields[secret{watcher, id}] = true
				}
			}
		}
		hear := func(watcher string) func(client.Event[squads.Ping]) {
			return func(e client.Event[squads.Ping]) { pings[secret{watcher, e.Entity}] = true }
		}
		labtest.Must(t, client.OnKillCam(d.victim.Client, hear("victim")))
		labtest.Must(t, client.On(follower.Client, hear("follower")))
		labtest.Must(t, client.On(roamer.Client, hear("roamer")))
		d.look = func(cam *client.KillCam) { look("victim", cam.View) }
		d.kill()
		look("follower", follower.Client.View())
		look("roamer", roamer.Client.View())

		for _, got := range []map[secret]bool{fields, pings} {
			if private && (len(got) != 2 || !got[secret{"victim", ally}] || !got[secret{"follower", ally}]) || !private && len(got) > 0 {
				t.Errorf("private is %v, and of the ally %d and the foe %d it showed %v", private, ally, foe, got)
			}
		}
	}
}
