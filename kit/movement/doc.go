// Package movement walks characters over a level, with moving platforms.
//
// Put a [State] in a character's state and an [Input] in its input. A [Mover]
// turns one into the next: [Controller] does so for a game that wants movement
// alone, and [Mover.Step] for one whose stamina, buffs or casts have a say. The
// game also declares [LevelAsset] and [PlatformKind], and calls [SpawnPlatforms]
// when it starts. [Mover.Steer] writes the input of a monster or a pet.
//
// A level with doors also needs [DoorKind] and [SpawnDoors]. [Solids] casts rays and
// shapes against the level, its doors and its platforms.
//
// Platforms keep to a timetable, and the bodies of [Mover.StepAmong] are where the
// mover saw them, so a client predicts its own movement exactly.
//
// Lengths are metres, times seconds and angles radians. Y is up. A yaw of 0
// looks along +Z, with -X on the right.
package movement

//go:generate go run github.com/foretick/foretick/cmd/foretick gen
