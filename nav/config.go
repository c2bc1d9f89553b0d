package nav

import (
	"fmt"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav/internal/survey"
)

// Body is the upright capsule that walks, in metres and radians.
type Body struct {
	Radius, Height float64
	// StepHeight is the highest step that it walks up.
	StepHeight float64
	// MaxSlope is the angle of the steepest ground that it stands on.
	MaxSlope float64
	// MaxDrop is the highest ledge that it walks off.
	MaxDrop float64
}

// Config says what a mesh is built for.
type Config struct {
	Body Body
	// Gates are the places where something can come to block the way, such as doors.
	// [Finder.SetClosed] names one by its index. All start open.
	Gates []collide.Shape
}

func (b Body) check() error {
	const large = 1000
	for _, field := range []struct {
		name             string
		value, low, high float64
	}{
		{"Radius", b.Radius, 0.05, large},
		{"Height", b.Height, 2 * b.Radius, large},
		{"StepHeight", b.StepHeight, 0, b.Height},
		{"MaxSlope", b.MaxSlope, 0, 1.5},
		{"MaxDrop", b.MaxDrop, 0, large},
	} {
		if !(field.value >= field.low && field.value <= field.high) {
			return fmt.Errorf("nav: the body's %s is %g, but must be from %g to %g", field.name, field.value, field.low, field.high)
		}
	}
	return nil
}

func (b Body) surveyed() survey.Body {
	const slack = 1e-9 // so that a slope of exactly MaxSlope is walkable
	return survey.Body{
		Radius: b.Radius, Height: b.Height, StepHeight: b.StepHeight, MaxDrop: b.MaxDrop,
		MinNormalY: dmath.Cos(b.MaxSlope) - slack,
	}
}
