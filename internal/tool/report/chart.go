package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The plotted area of a chart, in the units of its SVG.
const (
	left, right = 44.0, 470.0
	top, bottom = 8.0, 140.0
)

// chart is one plot over time, ready for the template.
type chart struct {
	Title, Unit, Note string
	// Empty, if set, is shown in place of the plot.
	Empty  string
	Series []series
	X, Y   []mark
}

// series is one line, or one layer of stacked bars.
type series struct {
	Name, Class string
	// values has one for each sample, and NaN where there is none.
	values []float64
	Path   string
}

// mark is a label on an axis.
type mark struct {
	At   float64
	Text string
}

// scale maps a run onto the plotted area.
type scale struct{ span, seconds, ceiling float64 }

func (s scale) x(seconds float64) float64 { return left + (right-left)*seconds/s.seconds }
func (s scale) y(value float64) float64   { return bottom - (bottom-top)*max(value, 0)/s.ceiling }

// frame gives a chart axes that reach a value.
func (c *chart) frame(span, highest float64) scale {
	s := scale{span: span, seconds: span * float64(max(len(c.Series[0].values), 1))}
	step := roundStep(highest / 4)
	s.ceiling = step * max(math.Ceil(highest/step), 1)
	for i := 0.0; i*step <= s.ceiling*1.001; i++ {
		c.Y = append(c.Y, mark{tenths(s.y(i * step)), number(i * step)})
	}
	step = roundStep(s.seconds / 7)
	for i := 0.0; i*step <= s.seconds*1.001; i++ {
		c.X = append(c.X, mark{tenths(s.x(i * step)), number(i*step) + " s"})
	}
	return s
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that reaches a size.
func roundStep(size float64) float64 {
	if !(size > 0) || math.IsInf(size, 0) {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(size)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= size {
			return factor * power
		}
	}
	return 10 * power
}

// drawLines draws each series as a line, on which a lone value is a dot.
func (c chart) drawLines(span float64) chart {
	highest := 0.0
	for _, line := range c.Series {
		for _, v := range line.values {
			if v > highest {
				highest = v
			}
		}
	}
	s := c.frame(span, highest)
	for i := range c.Series {
		var path strings.Builder
		joined := false
		for at, v := range c.Series[i].values {
			switch x, y := s.x((float64(at)+0.5)*s.span), s.y(v); {
			case math.IsNaN(v):
			case joined:
				fmt.Fprintf(&path, "L%.1f %.1f", x, y)
			default:
				fmt.Fprintf(&path, "M%.1f %.1fh1", x, y)
			}
			joined = !math.IsNaN(v)
		}
		c.Series[i].Path = path.String()
	}
	return c
}

// drawBars stacks the series.
func (c chart) drawBars(span float64) chart {
	heights := make([]float64, len(c.Series[0].values)+1)
	for _, layer := range c.Series {
		for at, v := range layer.values {
			heights[at] += v
		}
	}
	s := c.frame(span, slices.Max(heights))
	clear(heights)
	for i := range c.Series {
		var path strings.Builder
		for at, v := range c.Series[i].values {
			if from := float64(at) * s.span; v > 0 {
				fmt.Fprintf(&path, "M%.1f %.1fV%.1fH%.1fV%.1[2]fz", s.x(from+0.1*s.span), s.y(heights[at]), s.y(heights[at]+v), s.x(from+0.9*s.span))
				heights[at] += v
			}
		}
		c.Series[i].Path = path.String()
	}
	return c
}

func tenths(v float64) float64 { return math.Round(10*v) / 10 }

// number shows about three digits.
func number(v float64) string {
	if math.Abs(v) >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}
