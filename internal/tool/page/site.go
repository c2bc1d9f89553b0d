package page

import (
	"bytes"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

// site serves a built page from memory. A browser may keep each file, and asks by
// its ETag whether it is still good, so it never mixes files of two builds.
type site map[string]resource

type resource struct {
	contentType, hash string
	// gzip is the file in that coding, and brotli is too unless it is nil.
	gzip, brotli []byte
	// plain inflates the file for the first client that takes neither, and keeps it.
	plain func() ([]byte, error)
}

func newSite(archive []byte) (http.Handler, error) {
	streams, err := unpack(archive)
	if err != nil {
		return nil, err
	}
	s := site{}
	for entry, stream := range streams {
		if name, ok := strings.CutPrefix(entry, gzipCoding+"/"); ok {
			s["/"+name] = resource{
				contentType: contentType(name),
				hash:        folder{name: stream}.hash(),
				gzip:        stream,
				brotli:      streams[brotliCoding+"/"+name],
				plain:       sync.OnceValues(func() ([]byte, error) { return inflate(stream) }),
			}
		}
	}
	return s, nil
}

// bodyFor returns the smallest form of the file that a request takes, and its coding.
func (f resource) bodyFor(r *http.Request) (body []byte, coding string, err error) {
	switch {
	case f.brotli != nil && accepts(r, brotliCoding):
		return f.brotli, brotliCoding, nil
	case accepts(r, gzipCoding):
		return f.gzip, gzipCoding, nil
	}
	body, err = f.plain()
	return body, "", err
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

	body, coding, err := file.bodyFor(r)
	if err != nil {
		http.Error(w, "The page's archive is damaged.", http.StatusInternalServerError)
		return
	}
	tag := file.hash
	if coding != "" {
		header.Set("Content-Encoding", coding)
		tag += "-" + coding
	}
	header.Set("Content-Type", file.contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", strconv.Quote(tag))
	header.Add("Vary", "Accept-Encoding")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func accepts(r *http.Request, wanted string) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if coding, options, err := mime.ParseMediaType(offer); err == nil && coding == wanted {
			weight, err := strconv.ParseFloat(options["q"], 64)
			return err != nil || weight > 0
		}
	}
	return false
}
