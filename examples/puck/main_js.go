package main

import "github.com/foretick/foretick/web"

func main() {
	web.Run(newGame(), web.Func("table", tableSizes))
}
