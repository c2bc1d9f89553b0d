// Package movement walks characters over a level, with moving platforms.
//
// Put a [State] in a character's state and an [Input] in its input. A [Mover]
// turns one into the next: [Controller] does so for a game that wants movement
// alone, and [Mover.Step] for one whose stamina, buffs or casts have a say. The
// game also declares [LevelAsset] and [PlatformKind], and calls [SpawnPlatforms]
// when it starts. [Mover.Steer] writes the input of a monster or a pet.
//
// Characters do not block each other, and platforms keep to a timetable, so a
// client predicts its own movement exactly.
//
// Lengths are metres, times seconds and angles radians. Y is up. A yaw of 0
// looks along +Z, with -X on the right.
package movement

//go:generate go run github.com/foretick/foretick/cmd/foretick gen
