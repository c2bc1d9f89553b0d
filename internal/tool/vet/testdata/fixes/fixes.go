package fixes

import (
	"math"

	"github.com/foretick/foretick"
)

type metres float32

func step(_ foretick.Step, a, b float64, far metres, scores map[string]float64) (float64, metres) {
	a += math.Sin(a)*b - (a*b+1)*math.Cos(b)
	b *= a + a*b
	b -= (a * a)
	for name, score := range scores {
		a += score / float64(len(name))
	}
	for _, score := range scores {
		b += score
	}
	return a, far*far + 1
}
