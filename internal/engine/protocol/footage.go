package protocol

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Footage is the past as a spectator or a kill cam is sent it. A Screening begins it. Then
// comes a message of SubjectFootage for each tick that has events or a picture:
//
//	a Still
//	each event, after a one; then a zero
//	if it has a picture:
//	    each Change to the entities of the last picture, after a one; then a zero
//	    each Entrance, after a one; then a zero
//
// A state follows each entrance, and each change but an exit. See [Chain].

// Show is what a screening is of.
type Show uint8

// The shows.
const (
	ShowNothing Show = iota // it ends a kill cam early
	ShowMatch
	ShowKillCam
)

// Screening begins footage, in place of any before it.
type Screening struct {
	Show Show
	// Start is the tick that the first Still counts from.
	Start sim.Tick

	// A match is shown with a Delay, and FreeCamera says whether that may be asked for.
	Delay      sim.Ticks
	FreeCamera bool

	// A kill cam stands still on the tick Moment for the time Hold, and ends with Last.
	Moment, Last sim.Tick
	Hold         sim.Ticks
}

// mostTicks bounds the spans of time in footage, at over two hours.
const mostTicks = 1 << 20

// Write makes w the whole message.
func (s *Screening) Write(w *wire.Writer) {
	StartMessage(w, SubjectScreening)
	w.Uint(uint64(s.Show))
	WriteTick(w, s.Start, 32)
	switch s.Show {
	case ShowMatch:
		w.Uint(uint64(s.Delay))
		w.Bool(s.FreeCamera)
	case ShowKillCam:
		w.Uint(uint64(s.Moment.Sub(s.Start)))
		w.Uint(uint64(s.Last.Sub(s.Moment)))
		w.Uint(uint64(s.Hold))
	}
}

func (s *Screening) Read(r *wire.Reader) {
	*s = Screening{Show: Show(ReadUpTo(r, int(ShowKillCam))), Start: sim.Tick(r.Bits(32))}
	switch s.Show {
	case ShowMatch:
		s.Delay, s.FreeCamera = readTicks(r), r.Bool()
	case ShowKillCam:
		s.Moment = s.Start.Add(readTicks(r))
		s.Last, s.Hold = s.Moment.Add(readTicks(r)), readTicks(r)
	}
}

func readTicks(r *wire.Reader) sim.Ticks { return sim.Ticks(ReadUpTo(r, mostTicks)) }

// Still heads the footage of one tick.
type Still struct {
	Tick    sim.Tick
	Picture bool
	// Player is whose view it is, and Viewpoint the entity that it saw from. Lag is how far
	// behind its own entities it drew the others. All are zero for a free camera.
	Player    sim.PlayerID
	Viewpoint sim.EntityID
	Lag       sim.Offset
}

// Write begins a message, with a still that comes after another.
func (s *Still) Write(w *wire.Writer, last *Still) {
	StartMessage(w, SubjectFootage)
	w.Uint(uint64(s.Tick.Sub(last.Tick) - 1))
	w.Bool(s.Picture)
	if changed(w, s.Player != last.Player || s.Viewpoint != last.Viewpoint) {
		writeNumber(w, uint64(s.Player))
		WriteID(w, s.Viewpoint)
	}
	w.Int(int64(s.Lag) - int64(last.Lag))
}

// Read replaces a still with the next.
func (s *Still) Read(r *wire.Reader) {
	s.Tick, s.Picture = s.Tick.Add(readTicks(r)+1), r.Bool()
	if r.Bool() {
		s.Player, s.Viewpoint = sim.PlayerID(readNumber(r)), ReadID(r)
	}
	s.Lag += sim.Offset(r.Int())
}

// Change heads what a picture says of one entity of the last. Those that it skips stay as they were.
type Change struct {
	Skipped int
	Exit    bool
}

func (c Change) Write(w *wire.Writer) {
	w.Uint(uint64(c.Skipped))
	w.Bool(c.Exit)
}

// Read takes the number of entities that the changes have not reached yet.
func (c *Change) Read(r *wire.Reader, left int) { c.Skipped, c.Exit = ReadUpTo(r, left-1), r.Bool() }

// Entrance adds an entity to a picture, after those that it has.
type Entrance struct {
	ID   sim.EntityID
	Kind *sim.Kind
	Form wire.Audience
	// Predicted means that the player drew it without the lag.
	Predicted bool
}

func (e *Entrance) Write(w *wire.Writer) {
	WriteID(w, e.ID)
	w.Uint(uint64(e.Kind.Index))
	w.Bool(e.Form == wire.Owner)
	w.Bool(e.Predicted)
}

func (e *Entrance) Read(r *wire.Reader, game *sim.Definition) {
	*e = Entrance{ID: ReadID(r), Kind: game.Kinds[ReadUpTo(r, len(game.Kinds)-1)], Form: wire.Observers}
	if r.Bool() {
		e.Form = wire.Owner
	}
	e.Predicted = r.Bool()
	if e.ID == 0 {
		r.Fail(errRange)
	}
}

// Camera is where a spectator asks to look from.
type Camera struct {
	// Player is the one to follow, or zero for any.
	Player sim.PlayerID
	// Free asks for a free camera at Eye instead.
	Free bool
	Eye  dmath.Vec3
}

// Write makes w the whole message.
func (c *Camera) Write(w *wire.Writer) {
	StartMessage(w, SubjectCamera)
	writeNumber(w, uint64(c.Player))
	w.Bool(c.Free)
	for _, v := range [...]float64{c.Eye.X, c.Eye.Y, c.Eye.Z} {
		w.Bits(math.Float64bits(v), 64)
	}
}

func (c *Camera) Read(r *wire.Reader) {
	c.Player, c.Free = sim.PlayerID(readNumber(r)), r.Bool()
	for _, v := range [...]*float64{&c.Eye.X, &c.Eye.Y, &c.Eye.Z} {
		*v = math.Float64frombits(r.Bits(64))
	}
	if !c.Eye.IsFinite() {
		r.Fail(errRange)
	}
}
