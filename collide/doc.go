// Package collide answers geometric questions: what a ray or a moving shape
// hits first, whether two shapes overlap, and how to part them.
//
// A [Shape] is a sphere, capsule, box or triangle, held by value. [Ray],
// [Sweep], [Overlaps], [Penetration] and [Distance] work on any pair:
//
//	bolt := collide.Sphere(position, 0.1)
//	if hit, ok := collide.Sweep(bolt, velocity.Scale(dt), body); ok {
//		explodeAt(hit.Point)
//	}
//
// A [Mesh] is the static geometry of a level, and has the same queries as
// methods. Build it once and share it between worlds and goroutines.
//
// # Rules that hold for every query
//
//   - Spheres, capsules and boxes are solid. Triangles have two sides and no
//     thickness, so a mesh has no inside.
//   - Touching counts as overlapping, and a sweep that starts in overlap hits at
//     distance 0, whichever way it moves.
//   - Points lie on the target, and normals point from the target towards the
//     shape that was asked about.
//   - Input that is not finite, or lies beyond 10¹² m, touches nothing.
//   - Queries allocate nothing and give the same bits on every CPU.
package collide
