package foretick

import (
	"fmt"
	"reflect"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Asset declares data that the rules need and that never changes, such as a
// level. The server sends it to each client that lacks it, so that both run on
// the same bits. It may hold up to 256 MB.
//
// The worlds and clients that are made from one [Game] share what it decodes to.
type Asset[T any] struct {
	Name string
	// Data is required on the server. A client may leave it out.
	Data []byte
	// Decode turns the data into what the rules read, which worlds may share.
	Decode func(data []byte) (T, error)
	// ServerOnly keeps it from clients, which need not declare it. Rules may then
	// ask for it only on the server.
	ServerOnly bool
}

func (a Asset[T]) declare(d *sim.Definition) {
	asset := &sim.Asset{Name: a.Name, Data: a.Data, ServerOnly: a.ServerOnly}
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
	if w.engine().Setup().Self != 0 {
		panic(fmt.Errorf("%[1]v is not an asset on this client: add foretick.Asset[%[1]v] to Game.Declares, or if it is ServerOnly, ask IsServer first", reflect.TypeFor[T]()))
	}
	panic(fmt.Errorf("%[1]v is not an asset of this game: add foretick.Asset[%[1]v] to Game.Declares", reflect.TypeFor[T]()))
}
