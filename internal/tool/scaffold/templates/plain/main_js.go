package main

import (
	"github.com/foretick/foretick/web"

	"github.com/foretick/foretick/internal/tool/scaffold/templates/plain/rules"
)

// main runs in the browser, where the same rules predict the player's runner.
func main() { web.Run(rules.New()) }
