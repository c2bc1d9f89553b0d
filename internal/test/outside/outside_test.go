//go:build e2e

package outside

import (
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/browsertest"
)

const (
	module = "github.com/foretick/foretick"
	// maxWasm bounds the arena's WebAssembly in a release.
	maxWasm = 1_750_000
)

// user has a clone of HEAD, and the programs that were installed from it.
type user struct{ clone, commit, bin string }

// install shares Go's caches. What it adds to them is named by the commit, so no
// later run can take it for other code.
func install(t *testing.T) user {
	u := user{clone: filepath.Join(t.TempDir(), "foretick"), bin: t.TempDir()}
	browsertest.Command(t, "", "git", "clone", "--quiet", browsertest.Workspace(t), u.clone)
	u.commit = strings.TrimSpace(browsertest.Command(t, u.clone, "git", "rev-parse", "HEAD"))
	for name, value := range map[string]string{
		"GOPRIVATE":          module,
		"GIT_CONFIG_COUNT":   "1",
		"GIT_CONFIG_KEY_0":   "url.file://" + filepath.ToSlash(u.clone) + ".insteadOf",
		"GIT_CONFIG_VALUE_0": "https://" + module,
		"GIT_ALLOW_PROTOCOL": "file",
		"GOBIN":              u.bin,
		"GOWORK":             "off",
		"FORETICK_CACHE":     t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	browsertest.Command(t, t.TempDir(), "go", "install", module+"/cmd/foretick@"+u.commit, module+"/examples/arena@"+u.commit)

	// Once installed, nothing may need the repository or the settings that reach it.
	t.Setenv("GOPRIVATE", "")
	t.Setenv("GIT_CONFIG_COUNT", "0")
	t.Setenv("GONOPROXY", module) // tidying may fetch other modules, but git may not fetch this one
	return u
}

func (u user) program(name string) string { return filepath.Join(u.bin, name) }

func TestOutsideTheCheckout(t *testing.T) {
	u := install(t)
	t.Run("versions", u.versions)
	t.Run("tutorial", u.tutorial)
	t.Run("kit", u.kit)
	t.Run("installed_arena", u.installedArena)
	t.Run("released_arena", u.releasedArena)
}

func (u user) versions(t *testing.T) {
	for _, name := range []string{"foretick", "arena"} {
		if got := browsertest.Command(t, "", u.program(name), "--version"); !strings.HasPrefix(got, name+" v") {
			t.Errorf("%s --version printed %q", name, got)
		}
	}
}

// tutorial starts from the installed version of the library.
func (u user) tutorial(t *testing.T) {
	home := t.TempDir()
	game := filepath.Join(home, "stars")
	followTutorial(t, game, func(command string) {
		switch words := strings.Fields(command); {
		case words[0] == "foretick":
			browsertest.Command(t, home, u.program("foretick"), words[1:]...)
			browsertest.Command(t, game, "go", "mod", "tidy", "-diff")
			browsertest.Command(t, game, "go", "test", "./...")
		case command == "cd stars":
		case command == "go run .": // only the finished game is played
			compile(t, game)
		default:
			browsertest.Command(t, game, words[0], words[1:]...)
		}
	})

	tab := play(t, browsertest.Serve(t, browsertest.Build(t, game)), "runner")
	tab.Run(`client.onConfirm("shot", () => (globalThis.shot = true))`)
	for effect, press := range map[string]string{
		`client.frame().own("mine")?.verified`: `new KeyboardEvent("keydown", {code: "Space", bubbles: true})`,
		`globalThis.shot`:                      `new MouseEvent("mousedown", {bubbles: true})`,
	} {
		tab.Try(100*time.Millisecond, func() error { // a stall can make a press too late to count
			tab.Wait(`client.frame().own("runner").verified.rest === 0`) // after the other action
			tab.Run(`document.querySelector("canvas").dispatchEvent(` + press + ")")
			tab.Wait(fmt.Sprint(effect, " || client.stats.verifiedTick > ", browsertest.Eval[int](tab, "client.stats.predictedTick")+30))
			if !browsertest.Eval[bool](tab, "Boolean("+effect+")") {
				return fmt.Errorf("%s had no effect", press)
			}
			return nil
		})
	}
	tab.Screenshot("played")
	playByTouch(tab, "runner")
}

// kit starts from a local copy of the library.
func (u user) kit(t *testing.T) {
	game := filepath.Join(t.TempDir(), "brawl")
	browsertest.Command(t, "", u.program("foretick"), "new", "--kit", "--foretick", browsertest.Workspace(t), game)
	browsertest.Command(t, game, "go", "mod", "tidy", "-diff")
	applyHunk(t, filepath.Join(game, "rules", "rules.go"), " \tKills uint16 `lasting:\"\"`\n+\tGold  uint32 `lasting:\"\" foretick:\"owner\"`\n")
	browsertest.Command(t, game, "go", "generate", "./...")
	browsertest.Command(t, game, "go", "test", "./...")
	browsertest.Command(t, game, u.program("foretick"), "vet")

	tab := play(t, browsertest.Serve(t, browsertest.Build(t, game), "--npcs=0"), "player")
	tab.Wait(`client.frame().own("player").verified.gold === 0`)
	tab.Screenshot("played")
	playByTouch(tab, "player")
}

func (u user) installedArena(t *testing.T) {
	server := browsertest.Serve(t, u.program("arena"), "--npcs=0")
	play(t, server, "player")
	checkDownload(t, server.URL+"game.wasm")
}

func (u user) releasedArena(t *testing.T) {
	out := t.TempDir()
	browsertest.Command(t, u.clone, u.program("foretick"), "release", "./examples/arena", "--client=./examples/arena/foreign",
		"--tag=v1.2.3", "--target="+runtime.GOOS+"/"+runtime.GOARCH, "--out="+out)
	name := "arena_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	archive, err := os.ReadFile(filepath.Join(out, name+".tar.gz"))
	check(t, err)
	sums, err := os.ReadFile(filepath.Join(out, "arena_v1.2.3.sha256"))
	if want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name); !strings.HasPrefix(string(sums), want) {
		t.Errorf("the sums are %q (%v), want %q first", sums, err, want)
	}
	engines, err := zip.OpenReader(filepath.Join(out, "arena_v1.2.3_client.zip"))
	check(t, err)
	defer func() { check(t, engines.Close()) }()
	target := runtime.GOOS + "_" + runtime.GOARCH
	for _, part := range []string{"c/foretick.h", "csharp/Client.cs", target + "/foretick_client", target + "/libforetick_client.so"} {
		_, err := fs.Stat(engines, "arena_v1.2.3_client/"+part)
		check(t, err)
	}
	browsertest.Command(t, out, "tar", "-xzf", name+".tar.gz")

	program := filepath.Join(out, name, "arena")
	if got := browsertest.Command(t, "", program, "--version"); got != "arena v1.2.3\n" {
		t.Errorf("--version printed %q", got)
	}
	cmd := exec.Command(program, "--http=127.0.0.1:0", "--npcs=0")
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=" + cmd.Dir, "HOME=" + cmd.Dir} // no Go, no Node and no cached page
	server := browsertest.Start(t, cmd)
	play(t, server, "player")
	checkDownload(t, server.URL+"game.wasm")

	// The page that has just played was sent this too, since Chromium asks for Brotli.
	_, header, body := get(t, server.URL+"game.wasm", http.Header{"Accept-Encoding": {"gzip, br"}})
	t.Logf("game.wasm is %d bytes in Brotli", len(body))
	if coding := header.Get("Content-Encoding"); coding != "br" || len(body) > maxWasm {
		t.Errorf("its coding is %q, want Brotli of at most %d bytes", coding, maxWasm)
	}
}

// compile checks a game's rules, and the types of its page.
func compile(t *testing.T, game string) {
	browsertest.Command(t, game, "go", "build", "./rules")
	browsertest.Command(t, game, filepath.Join(browsertest.Workspace(t), "node_modules", ".bin", "tsc"))
}

// noDrawing spares a machine with no GPU the work that would starve the page. All
// of the page's own code still runs.
const noDrawing = `
	for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "clear"]) {
		WebGL2RenderingContext.prototype[name] = () => {};
	}
	// Frames do not wait for the compositor either.
	globalThis.requestAnimationFrame = (frame) => setTimeout(() => frame(performance.now()), 50);`

// play joins in Chromium, and walks until the server has seen the player's entity move.
func play(t *testing.T, server *browsertest.Server, kind string) *browsertest.Tab {
	var scripts []string
	if os.Getenv("FORETICK_SCREENSHOTS") == "" {
		scripts = append(scripts, noDrawing)
	}
	tab := browsertest.Launch(t).Open(server.URL+"?quality=low&transport=websocket", scripts...)
	tab.Resize(480, 270)
	position := fmt.Sprintf("client.frame().own(%q).verifiedPose.position", kind)
	tab.Wait(`client.status === "ended" || (globalThis.start = ` + position + `)`)
	if browsertest.Eval[bool](tab, `client.status === "ended"`) {
		t.Fatal("the client ended:", browsertest.Eval[string](tab, "client.disconnect.message"))
	}

	// A wall may block one way, so it turns round every 3 s.
	tab.Run(`
		globalThis.hold = (code) => {
			for (const key of ["KeyW", "KeyS"]) {
				document.body.dispatchEvent(new KeyboardEvent(key === code ? "keydown" : "keyup", { code: key, bubbles: true }));
			}
		};`)
	tab.Wait(`hold(client.stats.verifiedTick % 180 < 90 ? "KeyW" : "KeyS") ?? ` +
		`((p) => Math.hypot(p.x - start.x, p.z - start.z) > 1)(` + position + `)`)
	tab.Run("hold()")
	return tab
}

// playByTouch walks across a phone's screen by the stick.
func playByTouch(tab *browsertest.Tab, kind string) {
	x := fmt.Sprintf("client.frame().own(%q).verifiedPose.position.x", kind)
	tab.Resize(390, 720)
	tab.Run("start.x = " + x)
	hands := tab.Touch()
	hands.Down(1, 80, 560)
	hands.Move(1, 140, 560)
	tab.Wait("Math.abs(" + x + " - start.x) > 0.3")
	tab.Screenshot("touch")
	hands.Lift()
}

// checkDownload checks that WebAssembly is compressed, and not sent twice.
func checkDownload(t *testing.T, url string) {
	header := http.Header{"Accept-Encoding": {"gzip"}}
	status, got, body := get(t, url, header)
	t.Logf("game.wasm is %d bytes gzipped", len(body))
	if status != http.StatusOK || got.Get("Content-Encoding") != "gzip" {
		t.Fatalf("got status %d with %v, want it gzipped", status, got)
	}
	plain, err := gzip.NewReader(strings.NewReader(body))
	check(t, err)
	if wasm, err := io.ReadAll(plain); err != nil || !strings.HasPrefix(string(wasm), "\x00asm") {
		t.Errorf("it is not WebAssembly (%v)", err)
	}

	header.Set("If-None-Match", got.Get("ETag"))
	if status, _, _ := get(t, url, header); status != http.StatusNotModified || strings.Contains(got.Get("Cache-Control"), "no-store") {
		t.Errorf("it cannot be cached: after %v, a second request got status %d", got, status)
	}
}

func get(t *testing.T, url string, header http.Header) (status int, _ http.Header, body string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	data, err := io.ReadAll(response.Body)
	check(t, err)
	check(t, response.Body.Close())
	return response.StatusCode, response.Header, string(data)
}
