package protocol

import "github.com/foretick/foretick/wire"

const (
	// MaxAsset is the size of the largest asset that a client takes.
	MaxAsset = 256 << 20
	// MaxChunk is the most bytes of an asset that one message holds.
	MaxChunk = 4 << 10
)

// AssetInfo describes one asset to a client, which may have it already.
type AssetInfo struct {
	// Hash is the data's SHA-256, under which it is served over HTTP and cached. Sum is
	// its sim.Sum, which a page can check without carrying the code for SHA-256.
	Hash [32]byte
	Sum  uint64
	// Size is that of the data, and PackedSize that of its gzip.
	Size, PackedSize int
}

func (a *AssetInfo) write(w *wire.Writer) {
	writeBytes(w, a.Hash[:])
	w.Bits(a.Sum, 64)
	w.Uint(uint64(a.Size))
	w.Uint(uint64(a.PackedSize))
}

func (a *AssetInfo) read(r *wire.Reader) {
	readBytes(r, a.Hash[:])
	a.Sum, a.Size, a.PackedSize = r.Bits(64), ReadUpTo(r, MaxAsset), ReadUpTo(r, 2*MaxAsset)
}

func writeBytes(w *wire.Writer, data []byte) {
	for _, b := range data {
		w.Bits(uint64(b), 8)
	}
}

func readBytes(r *wire.Reader, data []byte) {
	for i := range data {
		data[i] = byte(r.Bits(8))
	}
}

// Fetch asks for an asset over the connection itself.
type Fetch struct {
	// Index is the asset's place in the Welcome.
	Index int
	// Packed asks for its gzip.
	Packed bool
}

// Write makes w the whole message.
func (f *Fetch) Write(w *wire.Writer) {
	StartMessage(w, SubjectFetch)
	w.Uint(uint64(f.Index))
	w.Bool(f.Packed)
}

// Read takes the number of assets in the Welcome.
func (f *Fetch) Read(r *wire.Reader, assets int) error {
	f.Index, f.Packed = ReadUpTo(r, assets-1), r.Bool()
	return r.Err()
}

// Chunk is the next part of an asset that was asked for.
type Chunk struct {
	Index int
	Data  []byte
}

// Write makes w the whole message.
func (c *Chunk) Write(w *wire.Writer) {
	StartMessage(w, SubjectChunk)
	w.Uint(uint64(c.Index))
	w.Blob(c.Data)
}

// Read takes the number of assets in the Welcome.
func (c *Chunk) Read(r *wire.Reader, assets int) error {
	c.Index, c.Data = ReadUpTo(r, assets-1), r.Blob(MaxChunk)
	return r.Err()
}
