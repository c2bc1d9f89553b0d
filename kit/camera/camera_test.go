package camera_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/camera"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// inYard runs a check on a client whose level has a wall at Z = 5, with a closed door in it.
func inYard(t *testing.T, check func(s *kittest.Scene)) {
	door := level.Marker{Name: "gate", Kind: "door", Position: dmath.Vec3{Z: 5}, Size: dmath.Vec3{X: 2, Y: 10, Z: 0.2}}
	kittest.Run(t, kittest.Case{Config: kit.Config{Level: kittest.Yard(door)}, Ticks: 1, Check: check})
}

func TestTheCameraNeverTouchesOrPassesASolid(t *testing.T) {
	inYard(t, func(s *kittest.Scene) {
		w, boom, r := s.Player.Client.World(), camera.Default(), dmath.NewRand(1)
		boom.Shoulder = 0.6
		for range 2000 {
			feet := dmath.Vec3{X: r.Range(-3, 3), Z: r.Range(2, 4.6)}
			at := boom.Place(w, feet, wire.AimFromAngles(r.Range(-math.Pi, math.Pi), r.Range(-1.5, 1.5)), r.Range(0, 0.5))
			if _, touches := movement.AllSolids.Sweep(w, collide.Sphere(at, boom.Radius-0.001), dmath.Vec3{Y: 1e-6}); touches || at.Y < 0 || at.Z > 5 {
				s.Fatalf("for feet at %v the camera is at %v", feet, at)
			}
		}
	})
}

func TestTheBoomGivesWayAtOnceAndGrowsBackGently(t *testing.T) {
	inYard(t, func(s *kittest.Scene) {
		boom := camera.Default()
		z := func(yaw, dt float64) float64 {
			at, err := boom.Call(s.Player.Client, []float64{0, 0, 3, yaw, 0, dt, 4})
			s.Must(err)
			return at[2]
		}
		if got := z(math.Pi, 0); math.Abs(got-4.69) > 0.01 {
			s.Errorf("against the door it is at %v", got)
		}
		first := z(0, 1.0/60)
		for range 120 {
			z(0, 1.0/60)
		}
		if last := z(0, 1.0/60); first < 1 || math.Abs(last+1) > 0.01 {
			s.Errorf("in the open it went from %v to %v", first, last)
		}
		for _, in := range [][]float64{nil, {0, 0, 0, math.NaN(), 0, 0}} {
			if _, err := boom.Call(s.Player.Client, in); err == nil {
				s.Errorf("%v was accepted", in)
			}
		}
	})
}
