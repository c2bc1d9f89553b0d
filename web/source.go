package web

import "embed"

// Naming the TypeScript here keeps it with the package wherever the go command
// takes that, a vendor folder included. The linker leaves it out of programs.
//
//go:embed src
var _ embed.FS
