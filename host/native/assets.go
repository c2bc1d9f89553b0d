package native

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/handshake"
)

// NoCache is the [Config.AssetCache] that keeps nothing on disk.
const NoCache = "off"

// cacheLimit is the size to which the cache is trimmed, in bytes.
const cacheLimit = 1 << 30

// assetCache is a folder of assets, each named by its SHA-256, or empty for none. It only
// saves time, so its errors are ignored.
type assetCache string

func newAssetCache(folder string) assetCache {
	if folder == NoCache {
		return ""
	}
	if base, err := os.UserCacheDir(); folder == "" && err == nil {
		folder = filepath.Join(base, "foretick", "assets")
	}
	return assetCache(folder)
}

// fetch finishes or fails a download, from the cache if it can.
func (c assetCache) fetch(ctx context.Context, web *http.Client, base *url.URL, d *handshake.Download) {
	name := hex.EncodeToString(d.Hash[:])
	data := c.read(name)
	if sha256.Sum256(data) != d.Hash {
		data = download(ctx, web, base.JoinPath(name), d)
		if sha256.Sum256(data) != d.Hash {
			d.Fail()
			return
		}
		c.write(name, data)
	}
	d.Finish(data)
}

// download returns as much of an asset as it can get.
func download(ctx context.Context, web *http.Client, from *url.URL, d *handshake.Download) []byte {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, from.String(), nil)
	if err != nil {
		return nil
	}
	response, err := web.Do(request)
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil
	}
	data := make([]byte, d.Size)
	loaded := 0
	for n := 0; d.Advance(loaded) && err == nil && loaded < len(data); loaded += n {
		n, err = response.Body.Read(data[loaded:])
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil
	}
	return data[:loaded]
}

func (c assetCache) read(name string) []byte {
	if c == "" {
		return nil
	}
	path := filepath.Join(string(c), name)
	_ = os.Chtimes(path, time.Time{}, time.Now())
	data, _ := os.ReadFile(path)
	return data
}

// write stores an asset in such a way that another process never reads a part of it.
func (c assetCache) write(name string, data []byte) {
	if c == "" || os.MkdirAll(string(c), 0o700) != nil {
		return
	}
	path := filepath.Join(string(c), name)
	draft := path + "." + rand.Text()
	if os.WriteFile(draft, data, 0o600) != nil || os.Rename(draft, path) != nil {
		_ = os.Remove(draft)
	}
	c.trim(cacheLimit)
}

// trim removes the assets that were used longest ago, down to a size. It leaves other files alone.
func (c assetCache) trim(limit int64) {
	entries, _ := os.ReadDir(string(c))
	var files []fs.FileInfo
	for _, entry := range entries {
		const digits = 2 * sha256.Size
		name := entry.Name()
		hash, _ := hex.DecodeString(name[:min(len(name), digits)])
		if info, err := entry.Info(); err == nil && len(hash) == sha256.Size {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return cmp.Compare(b.ModTime().UnixNano(), a.ModTime().UnixNano()) })
	for _, file := range files {
		limit -= file.Size()
		if limit < 0 {
			_ = os.Remove(filepath.Join(string(c), file.Name()))
		}
	}
}
