package page

import (
	"bytes"
	"compress/gzip"
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

// site serves a built page from memory. A browser may keep each file, and asks by
// its ETag whether it is still good, so it never mixes files of two builds.
type site map[string]resource

type resource struct {
	gzipped           []byte
	contentType, hash string
}

func newSite(archive []byte) (http.Handler, error) {
	files, err := unpack(archive)
	if err != nil {
		return nil, err
	}
	s := site{}
	for name, data := range files {
		s["/"+name] = resource{data, contentType(name), folder{name: data}.hash()}
	}
	return s, nil
}

// contentType does not leave the types that browsers insist on to the system's table.
func contentType(name string) string {
	switch ext := path.Ext(name); ext {
	case ".wasm":
		return "application/wasm"
	case ".js", ".mjs":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".map":
		return "application/json"
	default:
		if known := mime.TypeByExtension(ext); known != "" {
			return known
		}
		return "application/octet-stream"
	}
}

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	file, ok := s[name]
	header := w.Header()
	switch {
	case !ok:
		http.NotFound(w, r)
		return
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "The page can only be read.", http.StatusMethodNotAllowed)
		return
	}

	body, tag := file.gzipped, file.hash
	if acceptsGzip(r) {
		header.Set("Content-Encoding", "gzip")
		tag += "-gzip"
	} else if body, ok = gunzip(body); !ok {
		http.Error(w, "The page's archive is damaged.", http.StatusInternalServerError)
		return
	}
	header.Set("Content-Type", file.contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", strconv.Quote(tag))
	header.Add("Vary", "Accept-Encoding")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if coding, options, err := mime.ParseMediaType(offer); err == nil && coding == "gzip" {
			weight, err := strconv.ParseFloat(options["q"], 64)
			return err != nil || weight > 0
		}
	}
	return false
}

func gunzip(compressed []byte) (data []byte, ok bool) {
	r, err := gzip.NewReader(bytes.NewReader(compressed))
	if err == nil {
		data, err = io.ReadAll(r)
	}
	return data, err == nil
}
