// Package orbit is a game without the kit, whose structs have every kind of field.
package orbit

import (
	"errors"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
	"github.com/foretick/foretick/wire/field"
)

// Ship is what a player flies.
//
//foretick:gen
type Ship struct {
	Position dmath.Vec3 `foretick:"step=0.001,coarse=0.01"`
	Velocity dmath.Vec3 `foretick:"owner"`
	Turn     dmath.Quat `foretick:"bits=12,coarsebits=7"`
	Tilt     dmath.Quat
	Look     wire.Aim   `foretick:"bits=14,coarsebits=8"`
	Yaw      float64    `foretick:"angle,bits=16"`
	Roll     float32    `foretick:"angle"`
	Fuel     float32    `foretick:"step=0.25,min=1,max=100"`
	Cursor   dmath.Vec2 `foretick:"step=2,min=-64,max=64"`
	Level    int16      `foretick:"min=1,max=20"`
	Lean     int8       `foretick:"bits=4"`
	Score    int64      `foretick:"blend=linear"`
	Secret   uint64     `foretick:"server"`
	Rand     dmath.Rand `foretick:"owner"`
	Armed    bool
	Name     string `foretick:"cap=16"`
	Blob     []byte `foretick:"cap=8"`
	Grid     [2][2]int8
	Moons    []Moon        `foretick:"cap=8"`
	Log      []byte        `foretick:"codec=logCodec"`
	Paint    Paint         `foretick:"codec=paintCodec"`
	LastHit  foretick.Hit  `foretick:"server"`
	Firing   foretick.Time `foretick:"owner"`
}

// Moon circles a ship.
type Moon struct {
	ID     int8
	Height float64 `foretick:"step=0.01"`
}

// Key orders a ship's moons.
func (m Moon) Key() int8 { return m.ID }

// Paint is coded by hand, against its last value.
type Paint struct{ Hue int32 }

func paintCodec() *wire.Codec[Paint] {
	return field.Custom(
		func(a, b *Paint) bool { return *a == *b },
		func(w *wire.Writer, v, last *Paint) { w.Int(int64(v.Hue - last.Hue)) },
		func(r *wire.Reader, v, last *Paint) { v.Hue = last.Hue + int32(r.Int()) },
	)
}

func logCodec() *wire.Codec[[]byte] {
	diff := func(last, next []byte) []byte {
		same := 0
		for same < min(len(last), len(next)) && last[same] == next[same] {
			same++
		}
		return append([]byte{byte(same)}, next[same:]...)
	}
	patch := func(last, difference []byte) ([]byte, error) {
		if len(difference) == 0 || int(difference[0]) > len(last) {
			return nil, errors.New("bad prefix")
		}
		return slices.Concat(last[:difference[0]], difference[1:]), nil
	}
	return field.Opaque(40, diff, patch)
}

// Input flies a ship.
//
//foretick:gen
type Input struct {
	X, Z    wire.Axis
	Aim     wire.Aim
	Buttons uint8 `foretick:"bits=3,once=0x5"`
	Paint   Paint `foretick:"codec=paintCodec"`
}

// Spark flies on from a shot for a while.
//
//foretick:gen
type Spark struct {
	Position dmath.Vec3 `foretick:"step=0.01"`
}

// Rename names the sender's ship.
//
//foretick:gen
type Rename struct {
	Name  string `foretick:"cap=16"`
	Moons []Moon
}

// Fired is raised by each shot.
//
//foretick:gen
type Fired struct{ Target foretick.EntityID }

// heat is kept outside the ships' structs.
type heat map[foretick.EntityID]byte

func heatOf(s foretick.Step) heat {
	h := foretick.Local[heat](s.World)
	if *h == nil {
		*h = heat{}
	}
	return *h
}

// New returns the game.
func New() *foretick.Game {
	return &foretick.Game{
		Name: "orbit",
		Declares: []foretick.Declaration{
			foretick.Kind[Ship, Input]{
				Name: "ship",
				Controllers: []foretick.Controller[Ship, Input]{
					{Name: "fly", Order: 1, Step: fly},
					{
						Name: "fire", Order: 2, Step: fire,
						Save: func(s foretick.Step, _ *Ship, dst []byte) []byte { return append(dst, heatOf(s)[s.Entity()]) },
						Restore: func(s foretick.Step, _ *Ship, saved []byte) {
							if len(saved) > 0 {
								heatOf(s)[s.Entity()] = saved[0]
							}
						},
					},
				},
				Pose: func(s *Ship, _ foretick.Time) foretick.Pose {
					return foretick.Pose{Position: s.Position, Rotation: s.Turn}
				},
				Hitboxes: func(dst []collide.Shape, _ *Ship) []collide.Shape {
					return append(dst, collide.Sphere(dmath.Vec3{}, 1))
				},
			},
			foretick.Kind[Spark, foretick.NoInput]{
				Name:        "spark",
				Controllers: []foretick.Controller[Spark, foretick.NoInput]{{Name: "rise", Step: rise}},
			},
			foretick.Event[Fired]{Name: "fired"},
			foretick.Message[Rename]{Name: "rename", Receive: rename},
		},
		Join: func(w *foretick.World, p foretick.Player) {
			ship := Ship{Position: dmath.Vec3{X: 3 * float64(p.ID)}, Name: p.Name, Rand: dmath.NewRand(uint64(p.ID))}
			foretick.Spawn(w, ship, foretick.SpawnOptions{Owner: p.ID})
		},
	}
}

func fly(s foretick.Step, me *Ship, in *Input) {
	me.Velocity = me.Velocity.Lerp(dmath.Vec3{X: 4 * in.X.Float(), Z: 4 * in.Z.Float()}, 0.25)
	me.Position = me.Position.Add(me.Velocity.Scale(s.Dt()))
	me.Yaw += in.X.Float() / 4
	me.Turn, me.Look, me.Paint = dmath.Yaw(me.Yaw), in.Aim, in.Paint
	me.Fuel += float32(in.Z) / 64
	me.Cursor = dmath.Vec2{X: float64(in.X), Y: float64(in.Z)}
	moons := slices.Clone(me.Moons)
	for i := range moons {
		moons[i].Height += float64(moons[i].ID) / 8
	}
	me.Moons = moons
}

func fire(s foretick.Step, me *Ship, in *Input) {
	if me.Armed = in.Buttons&2 != 0; in.Buttons&1 == 0 {
		return
	}
	heatOf(s)[s.Entity()]++
	n := me.Rand.IntN(8)
	me.Level, me.Lean, me.Grid[n%2][n/4] = int16(3*n), int8(n-4), int8(heatOf(s)[s.Entity()])
	me.Score, me.Secret = me.Score-1<<35, me.Rand.Uint64()
	me.Roll, me.Tilt, me.Firing = float32(me.Yaw), dmath.Yaw(float64(n)), foretick.Time{Tick: s.Tick(), Fraction: uint8(n)}
	me.Blob, me.Log = []byte("abcdefgh")[:n], append(slices.Clone(me.Log[:min(len(me.Log), 20+n)]), byte(n))
	if _, has := keyed.Get(me.Moons, int8(n-4)); has {
		me.Moons = slices.DeleteFunc(slices.Clone(me.Moons), func(m Moon) bool { return m.ID == int8(n-4) })
	} else {
		me.Moons = keyed.Put(me.Moons, Moon{ID: int8(n - 4)})
	}
	for _, hit := range s.Rewind(s.Entity()).Overlap(nil, collide.Sphere(me.Position, 20), foretick.Query{}) {
		me.LastHit = hit
	}
	foretick.Spawn(s.World, Spark{me.Position}, foretick.SpawnOptions{Lifetime: 25})
	foretick.Emit(s.World, s.Entity(), Fired{me.LastHit.Entity})
}

func rise(_ foretick.Step, spark *Spark, _ *foretick.NoInput) { spark.Position.Y += 0.125 }

func rename(w *foretick.World, from foretick.PlayerID, m Rename) {
	for id, me := range foretick.All[*Ship](w) {
		if w.OwnerOf(id) == from {
			me.Name = m.Name
			for _, moon := range m.Moons {
				me.Moons = keyed.Put(me.Moons, moon)
			}
			w.Teleport(id)
		}
	}
}

// App returns the game as a program.
func App() host.App {
	return host.App{
		Name:    "orbit",
		Game:    func(host.Options) (*foretick.Game, error) { return New(), nil },
		Scripts: []host.Script{{Name: "roam", Play: Roam}},
	}
}

// Roam is a bot that flies about and fires.
func Roam(b *lab.Bot) func() {
	var in Input
	return func() {
		if b.Rand.IntN(25) == 0 {
			in.X, in.Z = wire.NewAxis(b.Rand.Range(-1, 1)), wire.NewAxis(b.Rand.Range(-1, 1))
			in.Aim, in.Paint.Hue = wire.AimFromAngles(b.Rand.Range(-3, 3), b.Rand.Range(-2, 2)), int32(b.Rand.IntN(360))
		}
		if in.Buttons &= 2; b.Rand.IntN(20) == 0 {
			in.Buttons = uint8(b.Rand.IntN(8))
		}
		err := client.SetInput(b.Client, in)
		if b.Rand.IntN(200) == 0 {
			err = client.Send(b.Client, Rename{Name: "Zoë", Moons: []Moon{{ID: -2, Height: 1.5}, {ID: 3}}})
		}
		if err != nil {
			panic(err)
		}
	}
}
