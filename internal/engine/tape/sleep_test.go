package tape_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
)

func TestAKillCamTapesOnlyTheSleepersThatPlayersAreSent(t *testing.T) {
	var sizes []int
	for _, distant := range []int{0, 1000} {
		d := startDuel(t, foretick.KillCam{Before: time.Second}, lab.Config{Seed: 1}, func(game *foretick.Game) {
			game.Declares = append(game.Declares, labtest.PartKind("post", 20))
		})
		near := place(d.rig, "post", labtest.Part{Position: labtest.Along(5)})
		d.World().Sleep(near)
		for range distant {
			d.World().Sleep(place(d.rig, "post", labtest.Part{Position: labtest.Along(500)}))
		}
		d.Play(5 * time.Second)
		d.look = func(cam *client.KillCam) {
			if post := cam.Find(near); post == nil || post.Pose.Position != labtest.Along(5) || len(cam.Entities) != 3 {
				t.Fatalf("the kill cam has %+v", cam.Entities)
			}
		}
		d.kill()
		sizes = append(sizes, d.Server.Stats().TapeBytes)
	}
	if sizes[0] == 0 || sizes[1] != sizes[0] {
		t.Errorf("the tape has %d bytes, and %d with distant sleepers", sizes[0], sizes[1])
	}
}

func TestAFreeCameraSeesASleeperWakeAndGo(t *testing.T) {
	r := labtest.Start(t, watched(foretick.Spectators{FreeCamera: true}, labtest.PartKind("post", 20)), lab.Config{})
	id := place(r, "post", labtest.Part{Position: labtest.Along(500)})
	r.World().Sleep(id)
	r.Play(3 * time.Second)
	s := spectate(r, nil)
	labtest.Must(t, s.Client.Roam(labtest.Along(500)))
	for _, want := range []float64{500, 505} {
		post, _ := foretick.Get[*labtest.Part](r.World(), id)
		post.Position = labtest.Along(want)
		r.World().Sleep(id)
		r.Play(3 * time.Second)
		if seen := s.Client.View().Find(id); seen == nil || seen.Pose.Position != labtest.Along(want) {
			t.Fatalf("the sleeper is at %v, and the spectator has %+v", want, seen)
		}
	}
	r.World().Remove(id)
	r.Play(time.Second)
	if left := s.Client.View().Entities; len(left) > 0 {
		t.Errorf("the spectator still has %+v", left)
	}
}
