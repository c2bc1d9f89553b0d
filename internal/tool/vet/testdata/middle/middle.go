package middle

import "game/library"

func Relay() { library.Stamp() }
