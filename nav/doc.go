// Package nav finds ways for characters to walk through a level.
//
// [Build] makes a [Mesh] from a level's triangles, for one size of body. The mesh has
// floors above floors, steps, slopes, and drops that can be taken one way only. It never
// changes, so all the worlds on a level share it, and a [Cache] keeps it between runs.
//
// Each world has a [Finder], which searches within a budget for each tick and knows
// which doors are closed. Each walker has a [Route]:
//
//	finder.Update() // once a tick
//	toward, status := route.Steer(finder, feet, goal)
//
// Meshes and paths have the same bits on every platform. They are for the server: a
// client is sent what monsters do, and needs none of this.
package nav
