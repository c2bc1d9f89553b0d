package gen

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick/wire"
)

const (
	maxEntries   = 4096
	maxElements  = 1 << 16
	defaultText  = 256
	defaultBytes = 4096
	maxBytes     = 1 << 20
)

// tag holds the options of a field's tag that no node has taken yet.
type tag struct {
	model   *model
	at      site
	options map[string]string
}

// audiences lists the options that set a scope, in the order of wire.Scope.
func audiences() []string { return []string{"owner", "server", "observers", "team"} }

func splitTag(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

func (m *model) parseTag(text string, at site) *tag {
	bare := append(audiences(), "angle", "added", "plain")
	valued := []string{"step", "coarse", "min", "max", "bits", "coarsebits", "cap", "tolerance", "blend", "codec"}
	t := &tag{m, at, map[string]string{}}
	for _, option := range splitTag(text) {
		name, value, hasValue := strings.Cut(option, "=")
		_, repeated := t.options[name]
		switch {
		case name == "-":
			t.fault(`"-" ignores the field: remove it or the other options`)
		case repeated:
			t.fault("%s is given twice: keep one", name)
		case slices.Contains(bare, name) && hasValue:
			t.fault("%s takes no value: write just %s", name, name)
		case slices.Contains(valued, name) && value == "":
			t.fault("%s needs a value: write %s=...", name, name)
		case name != "once" && !slices.Contains(bare, name) && !slices.Contains(valued, name):
			t.fault("unknown option %q: use %s, once, %s=", name, strings.Join(bare, ", "), strings.Join(valued, "=, "))
		default:
			t.options[name] = value
		}
	}
	return t
}

func (t *tag) fault(format string, args ...any) { t.model.fault(t.at, format, args...) }

func (t *tag) take(name string) (value string, ok bool) {
	value, ok = t.options[name]
	delete(t.options, name)
	return value, ok
}

func (t *tag) scope() (scope wire.Scope) {
	for i, name := range audiences() {
		if _, ok := t.take(name); ok {
			if scope != wire.Everyone {
				t.fault("there is more than one audience: keep one, or none for everyone")
			}
			scope = wire.OwnerOnly + wire.Scope(i)
		}
	}
	return scope
}

func (t *tag) number(name string) (float64, bool) {
	text, ok := t.take(name)
	if !ok {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(x, 0) || math.IsNaN(x) {
		t.fault("%s=%s is not a number: write it like %s=0.5", name, text, name)
		return 0, false
	}
	return x, true
}

// positive returns 0 if the option is absent or at fault.
func (t *tag) positive(name string) float64 {
	x, ok := t.number(name)
	if ok && x < 1e-30 {
		t.fault("%s=%v is too small: give a number above zero", name, x)
		return 0
	}
	return x
}

// count returns 0 if the option is absent or at fault.
func (t *tag) count(name string, low, high int) int {
	text, ok := t.take(name)
	n, err := strconv.Atoi(text)
	if ok && (err != nil || n < low || n > high) {
		t.fault("%s=%s is out of range: give a whole number from %d to %d", name, text, low, high)
		return 0
	}
	return n
}

func (t *tag) capacity(fallback, most int) int {
	if n := t.count("cap", 1, most); n > 0 {
		return n
	}
	return fallback
}

func (t *tag) readPrecision(n *node) {
	if n.kind == kindFloat {
		if _, ok := t.take("angle"); ok {
			n.kind = kindAngle
		}
	}
	p := &n.precision
	switch n.kind {
	case kindInt:
		p.Bits = t.count("bits", 1, widthOf(n.typ))
		t.readRange(p)
		t.checkIntRange(n)
	case kindAxis:
	case kindFloat, kindVec2, kindVec3:
		p.Blend, p.Step, p.Coarse = true, t.positive("step"), t.positive("coarse")
		t.readRange(p)
		t.checkGrid(n)
	case kindAngle:
		t.readBits(p, 2, min(widthOf(n.typ)-12, 32))
	case kindRotation:
		t.readBits(p, 4, 30)
	case kindAim:
		t.readBits(p, 2, 16)
	default:
		return
	}
	p.Tolerance = t.positive("tolerance")
	if blend, ok := t.take("blend"); ok {
		if p.Blend = blend == "linear"; !p.Blend && blend != "none" {
			t.fault("blend=%s is unknown: use blend=none or blend=linear", blend)
		}
	}
}

func (t *tag) readBits(p *wire.Precision, low, high int) {
	p.Blend, p.Bits, p.CoarseBits = true, t.count("bits", low, high), t.count("coarsebits", low, high)
	if p.Bits > 0 && p.CoarseBits > p.Bits {
		t.fault("coarsebits is finer than bits: lower it, or remove it")
	}
}

func (t *tag) readRange(p *wire.Precision) {
	p.Min, p.HasMin = t.number("min")
	p.Max, p.HasMax = t.number("max")
	if p.HasMin && p.HasMax && p.Min > p.Max {
		t.fault("min is above max: swap them")
		p.Min, p.Max = p.Max, p.Min
	}
}

func (t *tag) checkGrid(n *node) {
	p := &n.precision
	if p.Coarse > 0 && p.Coarse < p.Step {
		t.fault("coarse is finer than step: raise it, or remove it")
	}
	if n.kind == kindFloat && widthOf(n.typ) == 32 && max(-p.Min, p.Min, -p.Max, p.Max, p.Step, p.Coarse) > math.MaxFloat32 {
		t.fault("the tag's numbers do not fit a float32: use float64")
	}
	const slack = 1e-9 // for quotients such as 0.3/0.1
	for _, step := range []float64{p.Step, p.Coarse} {
		if step > 0 && p.HasMin && p.HasMax && math.Ceil(p.Min/step-slack) > math.Floor(p.Max/step+slack) {
			t.fault("no multiple of %v lies between min and max: widen the range, or use a smaller step", step)
		}
	}
}

func (t *tag) checkIntRange(n *node) {
	p, size := &n.precision, widthOf(n.typ)
	if p.Bits > 0 && !p.HasMin {
		size = p.Bits
	}
	low, high := 0.0, math.Ldexp(1, size)-1
	if isSigned(n.typ) {
		low, high = -math.Ldexp(1, size-1), math.Ldexp(1, size-1)-1
	}
	low, high = max(low, 1-1<<53), min(high, 1<<53-1)
	for _, bound := range []float64{p.Min, p.Max} {
		if bound != math.Trunc(bound) || bound < low || bound > high {
			t.fault("the bound %v does not fit the field: give a whole number from %.0f to %.0f", bound, low, high)
		}
	}
	if p.Bits > 0 && p.HasMin && p.HasMax && p.Max-p.Min >= math.Ldexp(1, p.Bits) {
		t.fault("bits=%d cannot hold %v to %v: raise it, or remove it", p.Bits, p.Min, p.Max)
	}
}

func (t *tag) readOnce(n *node) {
	text, ok := t.take("once")
	if !ok {
		return
	}
	if p := n.precision; p.Min > 0 || p.Max < 0 {
		t.fault("once clears the field to zero, which min and max exclude: widen the range")
	}
	if text == "" {
		n.once = true
		return
	}
	if n.kind != kindInt {
		t.fault("once=%s picks bits, which needs an integer: write just once", text)
		return
	}
	size := widthOf(n.typ)
	if isSigned(n.typ) {
		size--
	}
	if n.precision.Bits > 0 {
		size = min(size, n.precision.Bits)
	}
	var err error
	if n.onceBits, err = strconv.ParseUint(text, 0, size); err != nil || n.onceBits == 0 {
		t.fault("once=%s is not a mask of the field's %d bits: write it like once=0x5", text, size)
	}
}

// rejectRest reports the options that mean nothing for n.
func (t *tag) rejectRest(n *node) {
	for n.kind == kindArray || n.plain {
		n = n.element
	}
	for _, name := range slices.Sorted(maps.Keys(t.options)) {
		t.fault("%s does not apply to %s: %s", name, t.model.spell(n.typ), remedyFor(n.kind))
	}
}

func remedyFor(k kind) string {
	switch k {
	case kindInt:
		return "an integer takes bits, min, max, tolerance and blend"
	case kindFloat, kindVec2, kindVec3:
		return "floats and vectors take step, coarse, min, max, tolerance and blend"
	case kindAngle, kindRotation, kindAim:
		return "angles, rotations and aims take bits, coarsebits, tolerance and blend"
	case kindStruct, kindCoded, kindList:
		return "tag the fields inside it instead"
	default:
		return "remove it"
	}
}
