package client

import (
	"maps"
	"slices"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// standInTicks is how many poses are kept of a stand-in, which is more than the view trails by.
const standInTicks = 32

// standIns holds the recent poses of parents that the server withholds, oldest first.
type standIns map[sim.EntityID][]standInPose

type standInPose struct {
	tick sim.Tick
	protocol.StandIn
}

func (c *Client) readStandIns(r *wire.Reader) error {
	if c.standIns == nil {
		c.standIns = standIns{}
	}
	tick := protocol.ReadTick(r, 0, 32)
	for r.Bool() && len(c.standIns) < maxEntities {
		pose := standInPose{tick: tick}
		pose.Read(r)
		if r.Err() == nil {
			c.standIns.add(pose)
		}
	}
	return r.Err()
}

func (s standIns) add(pose standInPose) {
	poses := s[pose.ID]
	if at, known := findPose(poses, pose.tick); !known {
		poses = slices.Insert(poses, at, pose)
		s[pose.ID] = slices.Delete(poses, 0, max(len(poses)-standInTicks, 0))
	}
}

func findPose(poses []standInPose, t sim.Tick) (int, bool) {
	return slices.BinarySearchFunc(poses, t, func(p standInPose, t sim.Tick) int { return int(p.tick.Sub(t)) })
}

// forgetOld drops the stand-ins that are no longer sent, given the newest frame's tick.
func (s standIns) forgetOld(newest sim.Tick) {
	maps.DeleteFunc(s, func(_ sim.EntityID, poses []standInPose) bool {
		return newest.Sub(poses[len(poses)-1].tick) > standInTicks
	})
}

// at returns a stand-in's pose at a time, or the nearest that it has.
func (s standIns) at(id sim.EntityID, t sim.Time) (sim.Pose, bool) {
	poses := s[id]
	if len(poses) == 0 {
		return sim.Pose{}, false
	}
	next, _ := findPose(poses, t.Tick.Add(1))
	from, to := poses[max(next-1, 0)], poses[min(next, len(poses)-1)]
	if from.tick == to.tick || from.Teleports != to.Teleports {
		return from.Pose, true
	}
	part := t.Since(from.tick) / float64(to.tick.Sub(from.tick))
	return sim.Pose{
		Position: from.Pose.Position.Lerp(to.Pose.Position, part),
		Rotation: from.Pose.Rotation.Nlerp(to.Pose.Rotation, part),
	}, true
}
