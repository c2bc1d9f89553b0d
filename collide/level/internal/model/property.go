package model

import "github.com/foretick/foretick/collide/level"

// Property returns the property for a value as JSON or TOML decodes it. It fails for
// anything but text, a number, a truth value, or a list of texts or of numbers.
func Property(name string, value any) (level.Property, bool) {
	p := level.Property{Name: name}
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	for _, v := range values {
		switch v := v.(type) {
		case string:
			p.Texts = append(p.Texts, v)
		case float64:
			p.Numbers = append(p.Numbers, v)
		case int64:
			p.Numbers = append(p.Numbers, float64(v))
		case bool:
			p.Numbers = append(p.Numbers, map[bool]float64{true: 1}[v])
		default:
			return p, false
		}
	}
	return p, len(p.Texts) == 0 || len(p.Numbers) == 0
}

// PropertyTypes says what [Property] takes.
const PropertyTypes = "text, a number, true or false, or a list of texts or of numbers"
