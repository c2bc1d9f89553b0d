package foretick

import (
	"fmt"
	"reflect"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Asset declares data that the rules need and that never changes, such as a
// level. The server sends it to each client that lacks it, so that both run on
// the same bits.
type Asset[T any] struct {
	Name string
	// Data is required on the server. A client may leave it out.
	Data []byte
	// Decode turns the data into what the rules read, which worlds may share.
	Decode func(data []byte) (T, error)
}

func (a Asset[T]) declare(d *sim.Definition) {
	asset := &sim.Asset{Name: a.Name, Data: a.Data}
	if a.Decode != nil {
		asset.Decode = func(data []byte) (any, error) { return a.Decode(data) }
	}
	d.Assets = append(d.Assets, asset)
}

// Loaded returns the asset of type T.
func Loaded[T any](w *World) T {
	for _, a := range w.engine().Game().Assets {
		if loaded, ok := a.Loaded.(T); ok {
			return loaded
		}
	}
	panic(fmt.Errorf("%[1]v is not an asset of this game: add foretick.Asset[%[1]v] to Game.Declares", reflect.TypeFor[T]()))
}
