package sim

import "github.com/foretick/foretick/dmath"

// Pose is where an entity is and how it is turned.
type Pose struct {
	Position dmath.Vec3
	// Rotation may be left zero for none.
	Rotation dmath.Quat
	// Parent, if set, is the entity that Position and Rotation are relative to,
	// such as the platform that this one rides.
	Parent EntityID
}

// MaxPoseDepth bounds a chain of parents, so that a cycle ends.
const MaxPoseDepth = 4

// Locator returns the pose of a parent in the world.
type Locator func(parent EntityID) (Pose, bool)

// InWorld resolves a pose against its parent. It fails if that is unknown.
func InWorld(p Pose, locate Locator) (Pose, bool) {
	if p.Parent == 0 {
		return p, true
	}
	parent, ok := locate(p.Parent)
	return Pose{
		Position: parent.Position.Add(parent.Rotation.Rotate(p.Position)),
		Rotation: parent.Rotation.Mul(p.Rotation),
	}, ok
}

// BlendPose returns an entity's pose in the world at a time within a span. The
// view and the rewound view both use it, which is why they agree.
func (k *Kind) BlendPose(s Span, at Time, locate Locator) (Pose, bool) {
	from, ok := InWorld(k.Pose(s.From.State, at), locate)
	if !ok || s.Part == 0 {
		return from, ok
	}
	to, ok := InWorld(k.Pose(s.To.State, at), locate)
	return Pose{
		Position: from.Position.Lerp(to.Position, s.Part),
		Rotation: from.Rotation.Nlerp(to.Rotation, s.Part),
	}, ok
}

// PoseOf returns an entity's present pose in the world.
func (w *World) PoseOf(e *Entity) (Pose, bool) { return w.poseOf(e, MaxPoseDepth) }

func (w *World) poseOf(e *Entity, depth int) (Pose, bool) {
	if e == nil || e.Kind.Pose == nil || depth == 0 {
		return Pose{}, false
	}
	return InWorld(e.Kind.Pose(e.State, Time{Tick: w.tick}), func(parent EntityID) (Pose, bool) {
		return w.poseOf(w.Find(parent), depth-1)
	})
}
