package level

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick/dmath"
)

// Properties are what a level's author has written on a marker or a region. Each
// getter reports whether there is a property with that name and type.
type Properties []Property

// Property is a name with texts or numbers. A single value is a list of one, and true
// and false are 1 and 0.
type Property struct {
	Name    string
	Texts   []string
	Numbers []float64
}

func (p Properties) named(name string) (Property, bool) {
	for _, property := range p {
		if property.Name == name {
			return property, true
		}
	}
	return Property{}, false
}

// Texts returns a list of texts, which must not be changed.
func (p Properties) Texts(name string) ([]string, bool) {
	property, ok := p.named(name)
	return property.Texts, ok && len(property.Numbers) == 0
}

// Numbers returns a list of numbers, which must not be changed.
func (p Properties) Numbers(name string) ([]float64, bool) {
	property, ok := p.named(name)
	return property.Numbers, ok && len(property.Texts) == 0
}

// Text returns one text.
func (p Properties) Text(name string) (string, bool) {
	if texts, _ := p.Texts(name); len(texts) == 1 {
		return texts[0], true
	}
	return "", false
}

// Number returns one number.
func (p Properties) Number(name string) (float64, bool) {
	if numbers, _ := p.Numbers(name); len(numbers) == 1 {
		return numbers[0], true
	}
	return 0, false
}

// Bool returns a truth value.
func (p Properties) Bool(name string) (value, ok bool) {
	n, ok := p.Number(name)
	return n == 1, ok && (n == 0 || n == 1)
}

// Vec3 returns a list of three numbers.
func (p Properties) Vec3(name string) (dmath.Vec3, bool) {
	if n, _ := p.Numbers(name); len(n) == 3 {
		return dmath.Vec3{X: n[0], Y: n[1], Z: n[2]}, true
	}
	return dmath.Vec3{}, false
}

func (p Properties) check() error {
	seen := make(map[string]bool)
	for _, property := range p {
		switch name := property.Name; {
		case seen[name]:
			return fmt.Errorf("two properties are named %q", name)
		case len(property.Texts) > 0 && len(property.Numbers) > 0:
			return fmt.Errorf("property %q mixes text and numbers", name)
		case slices.ContainsFunc(property.Numbers, func(x float64) bool { return !isFinite(x) }):
			return fmt.Errorf("property %q is not finite", name)
		}
		seen[property.Name] = true
	}
	return nil
}
