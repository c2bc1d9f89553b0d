package library

import (
	"math/rand"
	"time"
)

var Hook = Stamp

func Pure() {}

func Stamp() { stamp() }

func stamp() { _ = time.Now() }

func Excused() {
	_ = time.Now() //foretick:ignore only logged
}

type Dice struct{}

func (Dice) Roll() int { return rand.Int() }
