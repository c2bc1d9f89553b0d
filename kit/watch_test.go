package kit_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/numbers"
	"github.com/foretick/foretick/lab"
)

func TestALateArrivalSeesAnObjectInFlightAndItsHitOnce(t *testing.T) {
	slow := content.Ability{Spawn: content.Eye, Speed: 6, Lifetime: 5 * time.Second, On: content.Triggers{Hit: dealing(10)}}
	var late *lab.Player
	var impacts int
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(slow), Others: []kit.SpawnOptions{kittest.Dummy(0, 20)}, Ticks: 130, Input: pressing(0, 0),
		After: func(s *kittest.Scene, tick int) {
			switch tick {
			case 10:
				var err error
				late, err = s.Lab.Join(lab.PlayerConfig{})
				s.Must(err)
				impacts = 0
				s.Must(client.On(late.Client, func(client.Event[kit.Impact]) { impacts++ }))
			case 30:
				watcher := kittest.Dummy(5, 0)
				watcher.Owner = late.Client.Player()
				_, err := kit.Spawn(s.World, kit.State{}, watcher)
				s.Must(err)
			case 80:
				view, seen := late.Client.View(), 0
				for _, e := range view.Entities {
					if e.Kind == kit.ObjectKind && e.Pose.Position.Dist(objectsIn(s.World)[0].Position(view.Time)) < 0.01 {
						seen++
					}
				}
				if seen != 1 {
					s.Errorf("the late arrival sees %d objects in the right place", seen)
				}
			}
		},
		Check: func(s *kittest.Scene) {
			if impacts != 1 {
				s.Errorf("the late arrival heard of %d impacts", impacts)
			}
		},
	})
}

func TestAShotsNumberAndVerdictComeAtOnceAndSettle(t *testing.T) {
	var board *numbers.Board
	var confirmed []kit.Verdict
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(content.Ability{Spawn: content.Eye, Reach: 20, On: content.Triggers{Hit: dealing(10)}}),
		Config:  kit.Config{Verdicts: true}, Others: []kit.SpawnOptions{kittest.Dummy(0, 5)}, Ticks: 20, Input: pressing(0, 0),
		Setup: func(s *kittest.Scene) {
			var err error
			board, err = numbers.Attach(s.Player.Client)
			s.Must(err)
			s.Must(client.OnConfirm(s.Player.Client, func(e client.Event[kit.Verdict]) { confirmed = append(confirmed, e.Value) }))
		},
		After: func(s *kittest.Scene, tick int) {
			if shown := board.Advance(0); s.Predicting && tick == 0 && (len(shown) != 1 || shown[0].Status != numbers.Predicted) {
				s.Errorf("when the server fired, the board showed %+v", shown)
			}
		},
		Check: func(s *kittest.Scene) {
			if shown := board.Advance(0); len(shown) != 1 || shown[0].Status != numbers.Settled || shown[0].Amount != 10 {
				s.Errorf("the board shows %+v", shown)
			}
			if s.Predicting && (len(confirmed) != 1 || confirmed[0].Target != s.OtherID(0) || confirmed[0].Position.Z != 5) {
				s.Errorf("confirmed %+v", confirmed)
			}
		},
	})
}
