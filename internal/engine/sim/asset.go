package sim

import (
	"fmt"
	"hash/fnv"
	"slices"
	"sync"
	"weak"
)

// Asset is data that the rules need, and that the server sends to each client before it plays.
type Asset struct {
	Name   string
	Data   []byte
	Decode func([]byte) (any, error)
	// ServerOnly keeps it from clients.
	ServerOnly bool

	// Loaded is what Decode made of Data, and Sum is the [Sum] of Data.
	Loaded any
	Sum    uint64

	// versions is shared by a declaration and all that is loaded for it.
	versions *versions
}

// versions finds the data that is in use for one declared asset, so that the clients
// of a process decode a download once between them.
type versions struct {
	sync.Mutex
	inUse []weak.Pointer[Asset]
}

// Sum is a quick check of an asset's data. It catches accidents, and not forgery.
func Sum(data []byte) uint64 {
	h := fnv.New64a()
	h.Write(data)
	return h.Sum64()
}

// Holds reports whether the asset has been loaded from data of a size and sum.
func (a *Asset) Holds(size int, sum uint64) bool {
	return a.Data != nil && len(a.Data) == size && a.Sum == sum
}

// With returns the asset as loaded from other data, which it may keep and whose [Sum] the caller
// has. Any goroutine may call it.
func (a *Asset) With(data []byte, sum uint64) (*Asset, error) {
	v := a.versions
	v.Lock()
	defer v.Unlock()
	v.inUse = slices.DeleteFunc(v.inUse, func(p weak.Pointer[Asset]) bool { return p.Value() == nil })
	for _, p := range v.inUse {
		if known := p.Value(); known != nil && known.Holds(len(data), sum) {
			return known, nil
		}
	}
	loaded := &Asset{Name: a.Name, Data: data, Decode: a.Decode, ServerOnly: a.ServerOnly, Sum: sum, versions: v}
	if data == nil {
		loaded.Data = []byte{}
	}
	if err := loaded.decode(); err != nil {
		return nil, err
	}
	v.inUse = append(v.inUse, weak.Make(loaded))
	return loaded, nil
}

func (a *Asset) decode() (err error) {
	if a.Loaded, err = a.Decode(a.Data); err != nil {
		return fmt.Errorf("asset %q: %w", a.Name, err)
	}
	return nil
}

// loadAssets decodes the declared assets that have data.
func (d *Definition) loadAssets() error {
	for _, a := range d.Assets {
		a.versions = new(versions)
		if a.Decode == nil {
			return fmt.Errorf("asset %q: set Decode", a.Name)
		}
		if a.Data == nil {
			continue
		}
		a.Sum = Sum(a.Data)
		if err := a.decode(); err != nil {
			return err
		}
	}
	return nil
}

// SentAssets returns the assets that clients get, in the order of their declarations.
func (d *Definition) SentAssets() []*Asset {
	return slices.DeleteFunc(slices.Clone(d.Assets), func(a *Asset) bool { return a.ServerOnly })
}

// WithLoaded returns a copy of d that has other assets.
func (d *Definition) WithLoaded(assets []*Asset) *Definition {
	loaded := *d
	loaded.Assets = assets
	return &loaded
}

// WithAssets returns a copy of d that has loaded the data, one for each asset.
func (d *Definition) WithAssets(data [][]byte) (*Definition, error) {
	if len(data) != len(d.Assets) {
		return nil, fmt.Errorf("got %d assets for a game that has %d", len(data), len(d.Assets))
	}
	assets := make([]*Asset, len(data))
	for i, a := range d.Assets {
		var err error
		if assets[i], err = a.With(slices.Clone(data[i]), Sum(data[i])); err != nil {
			return nil, err
		}
	}
	return d.WithLoaded(assets), nil
}
