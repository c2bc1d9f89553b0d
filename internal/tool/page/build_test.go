//go:build e2e

package page

import (
	"bytes"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// copyPuck makes puck a module of its own, which can be edited.
func copyPuck(t *testing.T) Source {
	root, dir := browsertest.Workspace(t), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", "puck"))))
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		check(t, errors.Join(err, folder{name: data}.write(dir)))
	}
	const library = "github.com/foretick/foretick"
	browsertest.Command(t, dir, "go", "mod", "edit", "-module=example.com/puck", "-require="+library+"@v0.0.0", "-replace="+library+"="+root)
	return Source{Name: "puck", Files: os.DirFS(filepath.Join(dir, "page")), Package: "example.com/puck", Dir: dir}
}

func appendTo(t *testing.T, path, text string) {
	data, err := os.ReadFile(path)
	check(t, errors.Join(err, os.WriteFile(path, append(data, text...), 0o666)))
}

func TestBuildingAndCaching(t *testing.T) {
	cache, s := t.TempDir(), copyPuck(t)
	t.Setenv("FORETICK_CACHE", cache)
	t.Chdir(t.TempDir())
	open := func() (h http.Handler, built bool) {
		t.Helper()
		var progress bytes.Buffer
		h, err := Open(t.Context(), s, &progress)
		check(t, err)
		return h, progress.Len() > 0
	}

	var racers sync.WaitGroup
	for range 2 {
		racers.Go(func() {
			if _, err := Open(t.Context(), s, nil); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	h, built := open()
	if built {
		t.Error("a second start built the page again")
	}
	if got := get(h, "/game.wasm", "Accept-Encoding", "gzip, br").Header().Get("Content-Encoding"); got != "gzip" {
		t.Errorf("a development build has the coding %q", got)
	}
	if get(h, "/wasm_exec.js").Code != http.StatusOK || get(h, "/main.ts").Code != http.StatusNotFound {
		t.Error("want the loader, and no TypeScript")
	}

	pages, err := fs.Glob(os.DirFS(cache), "pages/*.zip")
	check(t, errors.Join(err, os.Truncate(filepath.Join(cache, pages[0]), 1000)))
	if _, built := open(); !built {
		t.Error("a damaged archive was used")
	}

	appendTo(t, filepath.Join(s.Dir, "page", "sound.ts"), `console.log("edited script");`)
	if h, _ := open(); !strings.Contains(get(h, "/main.js").Body.String(), "edited script") {
		t.Error("an edit to the page was missed")
	}
	appendTo(t, filepath.Join(s.Dir, "main_js.go"), `func init() { println("edited rules") }`)
	if h, _ := open(); !strings.Contains(get(h, "/game.wasm").Body.String(), "edited rules") {
		t.Error("an edit to the Go code was missed")
	}
	appendTo(t, filepath.Join(s.Dir, "page", "sound.ts"), "\nlet = ;")
	if _, err := Open(t.Context(), s, nil); err == nil || !strings.Contains(err.Error(), "page/sound.ts:") {
		t.Errorf("a syntax error gave %v", err)
	}
}

func TestCSSNamesFilesAndPackagesComeFromTheLockFile(t *testing.T) {
	root, above := browsertest.Workspace(t), t.TempDir()
	check(t, folder{"node_modules/three/index.js": []byte(`export const REVISION = "stray"`)}.write(above))
	page, err := readFolder(os.DirFS(filepath.Join(root, "examples", "arena", "page")))
	check(t, err)
	page = page.manifest()
	page["main.ts"] = []byte(`import "./looks/style.css"; import { REVISION } from "three"; console.log(REVISION)`)
	page["looks/style.css"] = []byte(`a { background: url(bg.png), url(../top.webp?v=2), url(/root.png), url(https://example.com/far.png) }`)

	b := builder{cache: filepath.Join(above, "cache"), program: &program{webDir: filepath.Join(root, "web")}, files: page, progress: t.Output()}
	out, err := b.bundle(t.Context())
	check(t, err)
	if want := "url(looks/bg.png),url(top.webp?v=2),url(/root.png),url(https://example.com/far.png)"; !bytes.Contains(out["main.css"], []byte(want)) {
		t.Errorf("the styles are %s", out["main.css"])
	}
	if bytes.Contains(out["main.js"], []byte("stray")) {
		t.Error("a node_modules in a parent folder was used")
	}
}

func TestAReleaseNeedsNeitherGoNorNode(t *testing.T) {
	s := copyPuck(t)
	s.Brotli = true
	archive, err := Archive(t.Context(), s, nil)
	check(t, err)
	streams, err := unpack(archive)
	check(t, err)
	wasm := len(streams["br/game.wasm"])
	t.Logf("the WebAssembly has %d bytes in Brotli", wasm)
	if wasm < 100_000 || wasm > 1_500_000 {
		t.Error("that is not within the budget")
	}
	overlay, err := Overlay(archive, s.Dir, t.TempDir())
	check(t, err)
	cmd := exec.Command(browsertest.Build(t, s.Dir, "-overlay", overlay), "serve", "--http=127.0.0.1:0")
	check(t, os.RemoveAll(s.Dir))
	cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH="}
	browsertest.Launch(t).Open(browsertest.Start(t, cmd).URL).Wait(`client.frame().own("paddle")`)
}
