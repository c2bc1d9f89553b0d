package host

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/engine/assetpack"
)

const (
	// assetsPath is followed by an asset's SHA-256. It lies under /join so that it cannot
	// hide a file of the game's page.
	assetsPath = "/join/assets/"
	// assetStall is how long a download may take over one piece, of assetPiece bytes.
	assetStall = time.Minute
	assetPiece = 32 << 10
)

// serveAsset serves an asset of any world by its hash, which only admitted clients are told.
// The content under a hash never changes, so browsers and CDNs may keep it for good.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", "*")
	var pack *assetpack.Pack
	if hash, err := hex.DecodeString(r.PathValue("hash")); err == nil && len(hash) == len(pack.Hash) {
		pack = assetpack.Find([32]byte(hash))
	}
	if pack == nil {
		header.Set("Cache-Control", "no-store")
		http.Error(w, "the server has no asset with that hash", http.StatusNotFound)
		return
	}
	data := pack.Data
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		data = pack.Gzip
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Vary", "Accept-Encoding")
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Length", strconv.Itoa(len(data)))

	// The server's usual deadlines are for a whole request, and a slow link may need an hour.
	deadlines := http.NewResponseController(w)
	_ = deadlines.SetReadDeadline(time.Time{}) // a writer without deadlines has none to lift
	for piece := range slices.Chunk(data, assetPiece) {
		_ = deadlines.SetWriteDeadline(time.Now().Add(assetStall))
		if _, err := w.Write(piece); err != nil {
			return
		}
	}
}

func checkAssetsURL(address string) error {
	u, err := url.Parse(address)
	if address != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.RawQuery != "") {
		return fmt.Errorf("--assets-url must look like https://cdn.example.com, not %q", address)
	}
	return nil
}
