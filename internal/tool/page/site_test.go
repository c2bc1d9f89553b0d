package page

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func get(h http.Handler, path string, headers ...string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	h.ServeHTTP(w, r)
	return w
}

func siteOf(t *testing.T, files folder) http.Handler {
	archive, err := pack(files, nil)
	check(t, err)
	h, err := newSite(archive)
	check(t, err)
	return h
}

func TestFilesHaveTheirTypesAndAreCompressedForThoseWhoAsk(t *testing.T) {
	body := strings.Repeat("tick ", 1000)
	h := siteOf(t, folder{"index.html": []byte(body), "game.wasm": []byte(body), "a/main.js": []byte(body)})
	for path, want := range map[string]string{"/": "text/html", "/game.wasm": "application/wasm", "/a/main.js": "text/javascript"} {
		plain, packed := get(h, path, "Accept-Encoding", "br, gzip;q=0"), get(h, path, "Accept-Encoding", "br, gzip")
		if got := packed.Header().Get("Content-Type"); !strings.HasPrefix(got, want) {
			t.Errorf("%s is a %s", path, got)
		}
		unpacked, _ := inflate(packed.Body.Bytes())
		if plain.Body.String() != body || string(unpacked) != body || packed.Header().Get("Content-Encoding") != "gzip" {
			t.Errorf("%s has the wrong body or encoding", path)
		}
	}
	if got := get(h, "/main.ts").Code; got != http.StatusNotFound {
		t.Errorf("a missing file has the status %d", got)
	}
}

func TestBrotliGoesToThoseWhoTakeItWhereItIsSmaller(t *testing.T) {
	body := []byte(strings.Repeat("tick ", 1000))
	archive, err := pack(folder{"small.js": body, "large.js": body}, folder{"small.js": []byte("br"), "large.js": body})
	check(t, err)
	h, err := newSite(archive)
	check(t, err)
	tags := map[string]bool{}
	for _, c := range []struct{ path, accepted, want string }{
		{"/small.js", "gzip, deflate, br, zstd", "br"},
		{"/small.js", "gzip, br;q=0", "gzip"},
		{"/small.js", "deflate", ""},
		{"/large.js", "gzip, br", "gzip"},
	} {
		got := get(h, c.path, "Accept-Encoding", c.accepted)
		if coding := got.Header().Get("Content-Encoding"); coding != c.want || (got.Body.String() == "br") != (coding == "br") {
			t.Errorf("%s for %q came as %q, in %d bytes", c.path, c.accepted, coding, got.Body.Len())
		}
		tags[got.Header().Get("ETag")] = true
	}
	if len(tags) != 4 {
		t.Errorf("four different bodies have the tags %v", tags)
	}
}

func TestAFileIsInflatedOnce(t *testing.T) {
	file := siteOf(t, folder{"game.wasm": make([]byte, 1<<16)}).(site)["/game.wasm"]
	r := httptest.NewRequest(http.MethodGet, "/game.wasm", nil)
	first, _, err := file.bodyFor(r)
	check(t, err)
	second, _, err := file.bodyFor(r)
	check(t, err)
	if &first[0] != &second[0] {
		t.Error("the second request inflated the file again")
	}
}

func TestAnETagHoldsUntilTheFileChanges(t *testing.T) {
	tag := get(siteOf(t, folder{"main.js": []byte("old")}), "/main.js").Header().Get("ETag")
	for body, want := range map[string]int{"old": http.StatusNotModified, "new": http.StatusOK} {
		if got := get(siteOf(t, folder{"main.js": []byte(body)}), "/main.js", "If-None-Match", tag).Code; got != want {
			t.Errorf("the %s file has the status %d, want %d", body, got, want)
		}
	}
}

func TestWhatIsMissingIsOneClearLine(t *testing.T) {
	t.Setenv("FORETICK_CACHE", t.TempDir())
	whole := fstest.MapFS{"index.html": {}, "main.ts": {}}
	refused := func(want string, s Source) {
		t.Helper()
		if _, err := Open(t.Context(), s, nil); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
	refused("no main.ts", Source{Files: fstest.MapFS{"page/index.html": {}}})
	refused("web.Run", Source{Files: whole, Dir: "../../../dmath"})

	goCommand, err := exec.LookPath("go")
	check(t, err)
	onlyGo := t.TempDir()
	t.Setenv("PATH", onlyGo)
	refused("go is not on the PATH", Source{Files: whole})
	if os.Symlink(goCommand, filepath.Join(onlyGo, filepath.Base(goCommand))) != nil {
		t.Skip("the rest needs symbolic links")
	}
	refused("npm is not on the PATH", Source{Files: whole, Dir: "../../../examples/puck"})
}

func FuzzArchive(f *testing.F) {
	archive, err := pack(folder{"index.html": []byte("hello")}, nil)
	check(f, err)
	f.Add(archive)
	f.Add(archive[:len(archive)-1])
	f.Fuzz(func(t *testing.T, archive []byte) {
		if h, err := newSite(archive); (err == nil) != intact(archive) {
			t.Errorf("intact disagrees with %v", err)
		} else if err == nil {
			get(h, "/")
		}
	})
}
