package record

import (
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/internal/format/version1"
	"github.com/foretick/foretick/wire"
)

// asRecorded returns a type that knows which of its fields a recording has.
func (h *Header) asRecorded(t *sim.Type, prefix string) *sim.Type {
	recorded := *t
	recorded.Recorded = flat.ShapeOf(flat.Prune(t.Schema, func(path string, _ *wire.Schema) bool {
		return slices.ContainsFunc(h.Facts, func(f Fact) bool { return f.Subject == prefix+path })
	}))
	now, coder := flat.ShapeOf(t.Schema), version1.New(recorded.Recorded)
	narrow, widen := flat.NewConverter(now, recorded.Recorded), flat.NewConverter(recorded.Recorded, now)
	then := func(v sim.Value) []float64 {
		if v == nil {
			return nil
		}
		return narrow.Append(nil, v.Flatten(nil))
	}
	recorded.ReadRecorded = func(r *wire.Reader, v sim.Value, base sim.Baseline) {
		numbers := coder.Read(r, nil, version1.Baseline{Last: then(base.Last), Older: then(base.Older)})
		v.Zero()
		_, err := v.Unflatten(widen.Append(nil, numbers))
		r.Fail(err)
	}
	return &recorded
}

func widen(r *wire.Reader, t *sim.Type, numbers []float64) []float64 {
	if _, rest, err := t.Recorded.Format(numbers); err != nil || len(rest) > 0 {
		r.Fail(errRange)
		return nil
	}
	return flat.NewConverter(t.Recorded, flat.ShapeOf(t.Schema)).Append(nil, numbers)
}
