// Package page lends the arena's drawing code to other games with the kit.
package page

import "embed"

// Shared holds the scene, the HUD and the controls, which know the game only through kit.ts.
//
//go:embed *.css *.ts hud scene
var Shared embed.FS
