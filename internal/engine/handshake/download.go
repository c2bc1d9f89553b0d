package handshake

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// source is where a download's data is coming from.
type source uint8

const (
	overHTTP source = iota
	httpFailed
	overConn
	arrived // it is being decoded, or has been
)

// Download is one asset that a client lacks. The driver fetches it over HTTP, and if that
// fails or stalls it comes over the game's own connection.
//
// Any goroutine may call its exported methods.
type Download struct {
	protocol.AssetInfo
	declared *sim.Asset

	mu     sync.Mutex
	source source
	loaded int
	asset  *sim.Asset
	err    error

	// seen is the progress that was last noticed, at movedAt.
	seen    int
	movedAt time.Duration
	chunks  []byte
}

// Advance notes how many bytes of the data have come over HTTP. It reports whether the
// rest is still wanted.
func (d *Download) Advance(loaded int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.source == overHTTP {
		d.loaded = min(loaded, d.Size)
	}
	return d.source == overHTTP
}

// Fail gives up on HTTP.
func (d *Download) Fail() { d.change(overHTTP, httpFailed) }

// Finish takes the data that came over HTTP, and decodes it before it returns. Data that
// is not the asset's counts as a failure.
func (d *Download) Finish(data []byte) {
	if !d.matches(data) {
		d.Fail()
	} else if d.change(overHTTP, arrived) {
		d.decode(data)
	}
}

func (d *Download) matches(data []byte) bool { return len(data) == d.Size && sim.Sum(data) == d.Sum }

// change moves the download on from one source, and reports whether it was there.
func (d *Download) change(from, to source) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.source != from {
		return false
	}
	d.source, d.loaded = to, 0
	if to == arrived {
		d.loaded = d.Size
	}
	return true
}

func (d *Download) decode(data []byte) {
	asset, err := d.load(data)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.asset, d.err = asset, err
}

func (d *Download) load(data []byte) (_ *sim.Asset, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("asset %q: Decode panicked: %v", d.declared.Name, cause)
		}
	}()
	return d.declared.With(data, d.Sum)
}

func (d *Download) result() (*sim.Asset, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.asset, d.err
}

func (d *Download) progress() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.loaded
}

// fallBack reports, once, that HTTP has failed or has been stalled for a time.
func (d *Download) fallBack(now, patience time.Duration) bool {
	// Data that has all come may take long to be checked and stored, which is no stall.
	if loaded := d.progress(); loaded != d.seen || loaded == d.Size {
		d.seen, d.movedAt = loaded, now
	}
	if now-d.movedAt > patience {
		d.Fail()
	}
	return d.change(httpFailed, overConn)
}

// add takes the next chunk from the connection. The download may be nil.
func (d *Download) add(chunk []byte) error {
	if d == nil || !d.change(overConn, overConn) {
		return errors.New("it holds an asset that was not asked for")
	}
	size := d.Size
	if canUnpack {
		size = d.PackedSize
	}
	d.chunks = append(d.chunks, chunk...)
	if len(d.chunks) < size {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.loaded = int(int64(d.Size) * int64(len(d.chunks)) / int64(size))
		return nil
	}
	data, err := unpack(d.chunks, d.Size)
	d.chunks = nil
	if err != nil || !d.matches(data) {
		return fmt.Errorf("asset %q is damaged", d.declared.Name)
	}
	d.change(overConn, arrived)
	d.decode(data)
	return nil
}
