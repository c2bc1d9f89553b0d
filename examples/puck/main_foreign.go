//go:build foreign

package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/foreign"
	"github.com/foretick/foretick/web"
)

func init() {
	foreign.Offer(func() (*foretick.Game, error) { return newGame(), nil }, web.Func("table", tableSizes))
}

func main() { foreign.Serve() }
