//go:build !js

package handshake

import (
	"bytes"
	"compress/gzip"
	"io"
)

// canUnpack says whether assets are asked for compressed over the game's connection.
const canUnpack = true

func unpack(packed []byte, size int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(r, data)
	return data, err
}
