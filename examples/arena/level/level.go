// Package level embeds the arena's own level: 70 by 70 metres around the
// origin, with the ground at y = 0. The square within 15 m of the origin along
// both axes is open and flat.
//
// Each of these walks is a straight line, given as the (x, y, z) of the feet:
//
//	stairs, 0.2 m risers   (0, 0, 20)    to (0, 2, 28)
//	ramp, 14°              (-14, 0, 16)  to (-14, 2, 28)
//	ramp, 45°              (8, 0, 22)    to (8, 2, 28)
//	ramp, upper terrace    (0, 2, 32)    to (-12, 4, 32)
//	too steep, 68°         (14, 0, 22)   towards +Z, stopped near z = 25
//	tunnel, 1.1 m high     (-20, 0, 0)   to (-32, 0, 0), roofed from x = -22 to -30
//	open edge              (17, 0, 7)    towards +X, falling at x = 20
//
// The platforms, by the middle of their tops at the start:
//
//	lift       (0, 0, -26.5)     rises 5.4 m beside a tower whose top is (0, 5, -31)
//	shuttle    (25, 0, 0)        plies between the rim at x = 20 and an island at x = 30
//	turntable  (-23, 0.2, -23)   6 m across, low enough to step onto
//
// The region "grove" holds "spring" at (-27, 0, 19), which restores health, mana
// and stamina. The region "ashes" holds "lava" at (26, 0, -25), which burns.
//
// The program in internal/mason writes arena.obj. All else is in arena.toml.
package level

import (
	"embed"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/collide/level/levelfile"
)

//go:generate go run ./internal/mason arena.obj

//go:embed arena.obj arena.toml
var files embed.FS

// Load compiles the arena's level.
func Load() (*level.Level, levelfile.Summary, error) {
	return levelfile.LoadFS(files, "arena.obj")
}
