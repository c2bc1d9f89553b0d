package movement

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// Order is the place of movement among a character's controllers.
const Order = 80

// Mover moves the characters that share a [Config]. It never changes, so any
// number of worlds may share it.
type Mover struct {
	config Config
}

// New returns a Mover, or an error that names the first field out of range.
func New(config Config) (*Mover, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	return &Mover{config}, nil
}

// Config returns the mover's measures.
func (m *Mover) Config() Config { return m.config }

// Resized returns a mover for a body of another radius, height and running speed. Each
// that is not positive stays as it is, as far as it fits the others. Crouching and the
// other gaits keep in proportion.
func (m *Mover) Resized(radius, height, speed float64) Mover {
	was, c := &m.config, m.config
	if height > 0 {
		c.Height, c.Radius = height, min(c.Radius, height/2)
	}
	if radius > 0 {
		c.Radius, c.Height = radius, max(c.Height, 2*radius)
	}
	c.CrouchHeight = dmath.Clamp(was.CrouchHeight*(c.Height/was.Height), 2*c.Radius, c.Height)
	c.Overhang = was.Overhang * (c.Radius / was.Radius)
	c.AimDrop, c.StepHeight = min(c.AimDrop, c.CrouchHeight), min(c.StepHeight, c.Height)
	if speed > 0 && was.RunSpeed > 0 {
		scale := speed / was.RunSpeed
		c.RunSpeed, c.SprintSpeed, c.CrouchSpeed, c.WalkSpeed = speed, c.SprintSpeed*scale, c.CrouchSpeed*scale, c.WalkSpeed*scale
		c.MaxSpeed = max(c.MaxSpeed, c.RunSpeed, c.SprintSpeed)
	}
	return Mover{c}
}

// Controller returns a controller that moves a character under [Normal]
// conditions. Parts picks movement's share out of the kind's structs.
func Controller[S, I any](m *Mover, parts func(*S, *I) (*State, *Input)) foretick.Controller[S, I] {
	return foretick.Controller[S, I]{
		Name:  "movement",
		Order: Order,
		Step: func(s foretick.Step, state *S, input *I) {
			st, in := parts(state, input)
			m.Step(s, st, in, Normal())
		},
	}
}

// LevelAsset declares the compiled level that characters move in. A client may
// pass nil, and is then sent the server's.
func LevelAsset(l *level.Level) foretick.Asset[*level.Level] {
	asset := foretick.Asset[*level.Level]{Name: "level", Decode: level.Decode}
	if l != nil {
		asset.Data = l.Encode()
	}
	return asset
}

// Scenery returns the level's mesh, for [foretick.Game.Scenery].
func Scenery(w *foretick.World) *collide.Mesh { return levelOf(w).Mesh }

// Bounds returns the space that holds the level's triangles, its spawn points and its
// platforms, wherever on their routes they are.
func Bounds(w *foretick.World) collide.Bounds {
	known := foretick.Local[levelBounds](w)
	if known.of != levelOf(w) {
		known.of = levelOf(w)
		known.Bounds = known.of.Mesh.Bounds()
		for _, at := range known.of.Spawns {
			known.Bounds = known.Union(collide.Bounds{Min: at.Position, Max: at.Position})
		}
		for i := range known.of.Platforms {
			known.Bounds = known.Union(spanOf(&known.of.Platforms[i]))
		}
	}
	return known.Bounds
}

type levelBounds struct {
	collide.Bounds
	of *level.Level
}

func levelOf(w *foretick.World) *level.Level { return foretick.Loaded[*level.Level](w) }

// Hitboxes appends the character's capsule, for [foretick.Kind.Hitboxes].
func (m *Mover) Hitboxes(dst []collide.Shape, st *State) []collide.Shape {
	radius := m.config.Radius
	return append(dst, collide.Capsule(up(radius), up(m.Height(st)-radius), radius))
}

// Height returns the height of the character's capsule.
func (m *Mover) Height(st *State) float64 {
	if st.Crouched {
		return m.config.CrouchHeight
	}
	return m.config.Height
}

// Aim returns where the character's aim starts in the world, and its direction
// at length 1. Call it after [Mover.Step]. It fails when [State.Feet] does.
func (m *Mover) Aim(w *foretick.World, st *State, in *Input) (origin, direction dmath.Vec3, ok bool) {
	feet, ok := st.Feet(w)
	return feet.Add(up(m.Height(st) - m.config.AimDrop)), in.Aim.Direction(), ok
}

// Place returns the state of a new character at rest. It is moved out of any
// overlap, and set down on ground that lies within a step below its feet.
func (m *Mover) Place(w *foretick.World, feet dmath.Vec3, yaw float64) State {
	config := m.measures(w)
	world := m.surroundings(w, feet, 0)
	var st State
	st.store(w, board(world, motor.Place(config, world, feet)), yaw)
	return st
}

// Spawn returns the state of a new character at the level's spawn point n,
// counting round and round. A level with none has one at the origin.
func (m *Mover) Spawn(w *foretick.World, n uint32) State {
	at := spawnPoint(w, n)
	return m.Place(w, at.Position, at.Yaw)
}

// Teleport places a character anew, with a jump that no view blends across.
func (m *Mover) Teleport(w *foretick.World, id foretick.EntityID, st *State, feet dmath.Vec3, yaw float64) {
	teleports := st.teleports + 1
	*st = m.Place(w, feet, yaw)
	st.teleports = teleports
	w.Teleport(id)
}

// Respawn teleports a character to a spawn point. The character's own generator
// picks it, so its client predicts which.
func (m *Mover) Respawn(w *foretick.World, id foretick.EntityID, st *State) {
	if random := w.RandOf(id); random != nil {
		at := spawnPoint(w, random.Uint32())
		m.Teleport(w, id, st, at.Position, at.Yaw)
	}
}

// measures returns the motor's configuration at a world's tick rate. It is kept
// in the world to spare an allocation, and is good until the next call.
func (m *Mover) measures(w *foretick.World) *motor.Config {
	config := foretick.Local[motor.Config](w)
	*config = m.config.motor(w.Dt())
	return config
}

func spawnPoint(w *foretick.World, n uint32) level.Spawn {
	spawns := levelOf(w).Spawns
	if len(spawns) == 0 {
		return level.Spawn{}
	}
	return spawns[n%uint32(len(spawns))]
}

func up(y float64) dmath.Vec3 { return dmath.Vec3{Y: y} }
