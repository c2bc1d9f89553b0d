package playback

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/internal/format/recording"
	"github.com/foretick/foretick/wire"
)

// WithAssets returns a game that runs on a recording's assets. It keeps its own for any
// that the recording lacks, or has in a form that the game no longer decodes.
func WithAssets(game *sim.Definition, h *recording.Header) (*sim.Definition, error) {
	var data [][]byte
	for _, a := range game.Assets {
		chosen := a.Data
		if at := slices.IndexFunc(h.Assets, func(then recording.Asset) bool { return then.Name == a.Name }); at >= 0 {
			recorded := h.Assets[at].Data
			if a.Data == nil || slices.Equal(a.Data, recorded) || decodes(a, recorded) {
				chosen = recorded
			}
		}
		data = append(data, chosen)
	}
	return game.WithAssets(data)
}

func decodes(a *sim.Asset, data []byte) bool {
	_, err := a.Decode(data)
	return err == nil
}

// binding matches what a recording declares with what a game does, by name. Its lists
// are in the recording's order, and hold nil for what the game no longer has.
type binding struct {
	kinds    []*boundKind
	messages []*bound[sim.Message]
	events   []*bound[sim.Event]
	// recordedKinds is in the game's order, and holds nil for a kind that is new.
	recordedKinds []*boundKind
}

type bound[T any] struct {
	now *T
	loader
}

type boundKind struct {
	now          *sim.Kind
	then         *recording.Kind
	index        int // in the recording
	state, input loader
}

func bind(game *sim.Definition, h *recording.Header) *binding {
	b := &binding{
		kinds: make([]*boundKind, len(h.Kinds)), recordedKinds: make([]*boundKind, len(game.Kinds)),
		messages: bindEach(h.Messages, game.Messages, func(m *sim.Message) (string, *sim.Type) { return m.Name, m.Type }),
		events:   bindEach(h.Events, game.Events, func(e *sim.Event) (string, *sim.Type) { return e.Name, e.Type }),
	}
	for _, now := range game.Kinds {
		if i := slices.IndexFunc(h.Kinds, func(k recording.Kind) bool { return k.Name == now.Name }); i >= 0 {
			then := &h.Kinds[i]
			b.kinds[i] = &boundKind{now, then, i, newLoader(then.State, now.State), newLoader(then.Input, now.Input)}
			b.recordedKinds[now.Index] = b.kinds[i]
		}
	}
	return b
}

func bindEach[T any](then []recording.Struct, now []*T, describe func(*T) (string, *sim.Type)) []*bound[T] {
	all := make([]*bound[T], len(then))
	for _, declared := range now {
		name, t := describe(declared)
		if i := slices.IndexFunc(then, func(s recording.Struct) bool { return s.Name == name }); i >= 0 {
			all[i] = &bound[T]{declared, newLoader(then[i].Schema, t)}
		}
	}
	return all
}

// recordedState is for [sim.Hasher.Recorded].
func (b *binding) recordedState(k *sim.Kind) *wire.Schema {
	if bound := b.recordedKinds[k.Index]; bound != nil {
		return bound.then.State
	}
	return nil
}

// outside returns what a kind's controllers had saved, in their present order.
func (k *boundKind) outside(saved [][]byte) [][]byte {
	if saved == nil {
		return nil
	}
	now := make([][]byte, len(k.now.Controllers))
	for i, c := range k.now.Controllers {
		if at := slices.Index(k.then.Controllers, c.Name); at >= 0 && at < len(saved) {
			now[i] = saved[at]
		}
	}
	return now
}

// loader puts recorded numbers into a struct as it is now.
type loader struct {
	upgrade *flat.Converter
	numbers []float64
}

func newLoader(then *wire.Schema, now *sim.Type) loader {
	return loader{upgrade: flat.NewConverter(flat.ShapeOf(then), flat.ShapeOf(now.Schema))}
}

// load keeps the numbers unrounded, and leaves alone the fields that are not coded.
func (l *loader) load(v sim.Value, recorded []float64) error {
	l.numbers = l.upgrade.Append(l.numbers[:0], recorded)
	_, err := v.Unflatten(l.numbers)
	return err
}

// receive sets all of v to something that could have come over the network.
func (l *loader) receive(v sim.Value, recorded []float64) error {
	v.Zero()
	return cmp.Or(l.load(v, recorded), v.Quantize(nil))
}
