package foretick_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// Boxer is the manual's, with its Phase tagged angle.
type Boxer = labtest.Boxer

// The manual's recipe starts here.

// fistTrack holds where the fist is at even steps through the clip.
var fistTrack = []dmath.Vec3{{X: 0.3, Y: 1.2}, {X: 0.6, Y: 1.4, Z: 0.5}, {Y: 1.5, Z: 0.9}, {X: -0.2, Y: 1.3, Z: 0.4}}

// sample returns the place on a looping track at a phase.
func sample(track []dmath.Vec3, phase float64) dmath.Vec3 {
	turns := phase / (2 * math.Pi)
	at := float64((turns - math.Floor(turns)) * float64(len(track)))
	key := int(at)
	return track[key%len(track)].Lerp(track[(key+1)%len(track)], at-float64(key))
}

var boxerKind = foretick.Kind[Boxer, foretick.NoInput]{
	Name: "boxer",
	Controllers: []foretick.Controller[Boxer, foretick.NoInput]{{
		Name: "animate",
		Step: func(s foretick.Step, b *Boxer, _ *foretick.NoInput) { b.Phase += float64(2 * math.Pi * s.Dt()) },
	}},
	Pose: func(b *Boxer, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: b.Position} },
	Hitboxes: func(dst []collide.Shape, b *Boxer) []collide.Shape {
		return append(dst,
			collide.Capsule(dmath.Vec3{Y: 0.3}, dmath.Vec3{Y: 1.2}, 0.3),
			collide.Sphere(sample(fistTrack, b.Phase), 0.1))
	},
	HitboxNames:   []string{"body", "fist"},
	BlendHitboxes: true,
}

// The manual's recipe ends here.

func TestTheManualHasTheRecipeThatIsTested(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		must(t, err)
		return strings.ReplaceAll(string(text), "\r", "")
	}
	_, recipe, _ := strings.Cut(read("hitboxes_test.go"), "recipe starts here.\n\n")
	recipe, _, found := strings.Cut(recipe, "\n// The manual's recipe ends")
	if !found || !strings.Contains(read("docs/hit-boxes.md"), recipe) {
		t.Errorf("docs/hit-boxes.md lacks this code:\n%s", recipe)
	}
}

func TestAnAnimatedHitboxIsWhereItWasDrawn(t *testing.T) {
	fistErrors := func(blend bool) (shots int, worst float64) {
		var fists []dmath.Vec3
		kind := boxerKind
		kind.BlendHitboxes = blend
		shooter := labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
			if !in.Tap || !s.IsServer() {
				return
			}
			// A ray from far along X meets the near side of the fist, wherever the body is.
			drawn := fists[in.Aim.Yaw]
			hit, _ := s.Rewind(s.Entity()).Ray(drawn.Add(labtest.Along(5)), labtest.Along(-10), foretick.Query{Hitboxes: []string{"fist"}})
			shots, worst = shots+1, max(worst, hit.Point.Dist(drawn.Add(labtest.Along(0.1))))
		})
		r := labtest.Start(t, testgame.New(shooter, kind), lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.1}})
		id := foretick.Spawn(r.World(), Boxer{Position: dmath.Vec3{Z: 10}}, foretick.SpawnOptions{})
		r.Add(func(b *lab.Bot) func() {
			return func() {
				if e := b.Client.View().Find(id); b.Now > lab.WarmUpTime && b.Rand.IntN(3) == 0 {
					tap := input{Tap: true}
					tap.Aim.Yaw = uint16(len(fists))
					fists = append(fists, e.Pose.Position.Add(sample(fistTrack, e.State.(*Boxer).Phase)))
					testgame.Steer(b.Client, tap)
				}
			}
		})
		r.Play(8 * second)
		return shots, worst
	}
	if shots, worst := fistErrors(true); shots < 50 || worst > 0.001 {
		t.Errorf("in %d shots, the fist was up to %v m from where it was drawn", shots, worst)
	}
	if _, worst := fistErrors(false); worst < 0.05 {
		t.Errorf("without blending, the fist was only %v m off", worst)
	}
}

func TestHitboxesHaveNamesThatAQueryCanChoose(t *testing.T) {
	r, query := onTick(t, func(shooter foretick.Kind[walker, input]) *foretick.Game {
		kind := targetKind()
		kind.HitboxNames = []string{"shell"} // and the core has none
		return testgame.New(shooter, kind)
	})
	foretick.Spawn(r.World(), labtest.Ball{Position: dmath.Vec3{Z: 10}}, foretick.SpawnOptions{})
	r.Play(second)
	query(func(s foretick.Step) {
		for _, c := range []struct {
			only     []string
			name     string
			distance float64
		}{{nil, "shell", 9.5}, {[]string{"", "shell"}, "shell", 9.5}, {[]string{""}, "", 9.8}, {[]string{"wing"}, "", 0}, {[]string{}, "", 0}} {
			view := s.Rewind(s.Entity())
			hit, _ := view.Ray(dmath.Vec3{}, dmath.Vec3{Z: 20}, foretick.Query{Hitboxes: c.only})
			if name := view.HitboxName(hit); name != c.name || math.Abs(hit.Distance-c.distance) > 1e-6 {
				t.Errorf("only %q: got %q at %+v", c.only, name, hit)
			}
		}
	})
}
