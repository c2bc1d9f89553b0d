package protocol

import (
	"math"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// StandIn is the pose in the world of a parent that a client is not sent, so that it can
// still draw the parent's children. It tells nothing that their own poses do not.
//
// A datagram of TypeStandIns holds a whole tick, and then stand-ins, each after a one.
// It is neither numbered nor acknowledged, since the next tick's replaces it.
type StandIn struct {
	ID        sim.EntityID
	Teleports uint8
	Pose      sim.Pose
}

// MaxStandIns is the most that one datagram holds.
const MaxStandIns = 20

func (s *StandIn) Write(w *wire.Writer) {
	WriteID(w, s.ID)
	w.Bits(uint64(s.Teleports), 8)
	p, q := s.Pose.Position, s.Pose.Rotation
	for _, x := range [...]float64{p.X, p.Y, p.Z} {
		w.Bits(math.Float64bits(x), 64)
	}
	for _, x := range [...]float64{q.X, q.Y, q.Z, q.W} {
		w.Bits(uint64(math.Float32bits(float32(x))), 32)
	}
}

func (s *StandIn) Read(r *wire.Reader) {
	s.ID, s.Teleports = ReadID(r), uint8(r.Bits(8))
	p, q := &s.Pose.Position, &s.Pose.Rotation
	for _, x := range [...]*float64{&p.X, &p.Y, &p.Z} {
		*x = math.Float64frombits(r.Bits(64))
	}
	for _, x := range [...]*float64{&q.X, &q.Y, &q.Z, &q.W} {
		*x = float64(math.Float32frombits(uint32(r.Bits(32))))
	}
}
