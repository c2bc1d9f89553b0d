// Package assetpack hashes and compresses an asset once, for all the worlds and clients
// of a process.
package assetpack

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"runtime"
	"sync"
	"weak"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Pack is an asset's data, ready to send. It never changes.
type Pack struct {
	protocol.AssetInfo
	Data, Gzip []byte
}

// entry is one content's pack, and the number of assets that have that content.
type entry struct {
	pack  func() *Pack
	users int
}

// packs holds a pack for as long as some asset with its content is reachable. So a world
// that is made on demand finds it ready, and a level that is dropped is freed.
var packs = struct {
	sync.Mutex
	byHash  map[[32]byte]*entry
	byAsset map[weak.Pointer[sim.Asset]]*entry
}{byHash: map[[32]byte]*entry{}, byAsset: map[weak.Pointer[sim.Asset]]*entry{}}

// Of returns the pack of an asset. The first call for some content compresses it.
func Of(a *sim.Asset) *Pack {
	key := weak.Make(a)
	packs.Lock()
	e := packs.byAsset[key]
	packs.Unlock()
	if e == nil {
		e = register(a, key, sha256.Sum256(a.Data))
	}
	return e.pack()
}

func register(a *sim.Asset, key weak.Pointer[sim.Asset], hash [32]byte) *entry {
	packs.Lock()
	defer packs.Unlock()
	e := packs.byHash[hash]
	if e == nil {
		data, info := a.Data, protocol.AssetInfo{Hash: hash, Sum: a.Sum, Size: len(a.Data)}
		e = &entry{pack: sync.OnceValue(func() *Pack { return compress(data, info) })}
		packs.byHash[hash] = e
	}
	e.users++
	packs.byAsset[key] = e
	runtime.AddCleanup(a, func(e *entry) {
		packs.Lock()
		defer packs.Unlock()
		delete(packs.byAsset, key)
		e.users--
		if e.users == 0 {
			delete(packs.byHash, hash)
		}
	}, e)
	return e
}

// compress uses gzip, since every browser and CDN takes that as a content encoding.
func compress(data []byte, info protocol.AssetInfo) *Pack {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer takes all that it is given
	_ = w.Close()
	info.PackedSize = packed.Len()
	return &Pack{info, data, bytes.Clone(packed.Bytes())}
}

// Find returns the pack whose data has a SHA-256, or nil.
func Find(hash [32]byte) *Pack {
	packs.Lock()
	e := packs.byHash[hash]
	packs.Unlock()
	if e == nil {
		return nil
	}
	return e.pack()
}
