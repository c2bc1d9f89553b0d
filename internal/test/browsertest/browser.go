//go:build e2e

package browsertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

// Patience bounds each wait. Only a test that fails uses it up.
const Patience = 90 * time.Second

// Browser is one Chromium or Firefox, which ends with its test.
type Browser struct {
	t        testing.TB
	requests *json.Encoder
	answers  *json.Decoder
	tabs     []*Tab
}

// Launch starts Chromium.
func Launch(t testing.TB) *Browser {
	t.Helper()
	return launch(t, "chromium.mjs", find(t, "FORETICK_CHROMIUM", "chromium", "chromium-browser", "google-chrome"))
}

// LaunchFirefox starts Firefox under Xvfb. Its `page` is Puppeteer's, and only its newest
// tab is visible. It cannot hide, resize or touch one.
func LaunchFirefox(t testing.TB) *Browser {
	t.Helper()
	return launch(t, "firefox.mjs", find(t, "FORETICK_FIREFOX", "firefox-esr", "firefox"), "xvfb-run", "--auto-servernum")
}

// launch runs a browser's script in Node, under a wrapper if one is given.
func launch(t testing.TB, script, browser string, wrapper ...string) *Browser {
	t.Helper()
	script = filepath.Join(Workspace(t), "internal", "test", "browsertest", script)
	// A browser's children may still write here as it ends, which would fail t.TempDir.
	profile, err := os.MkdirTemp("", "browser")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })

	command := slices.Concat(wrapper, []string{"node", script, browser, profile, strconv.FormatInt(Patience.Milliseconds(), 10)})
	driver := exec.Command(command[0], command[1:]...)
	driver.Stderr = t.Output()
	in, err := driver.StdinPipe()
	check(t, err)
	out, err := driver.StdoutPipe()
	check(t, err)
	check(t, driver.Start())
	t.Cleanup(func() { check(t, errors.Join(in.Close(), driver.Wait())) })
	return &Browser{t: t, requests: json.NewEncoder(in), answers: json.NewDecoder(out)}
}

// find returns the program that a variable names, or else the first that is on the PATH.
func find(t testing.TB, variable string, names ...string) string {
	if path := os.Getenv(variable); path != "" {
		return path
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not on the PATH: install it, or set %s", names[0], variable)
	return ""
}

func (b *Browser) ask(request string, tab int, argument string) (json.RawMessage, error) {
	var answer struct {
		Value json.RawMessage
		Error string
	}
	err := b.requests.Encode(struct {
		Request  string
		Tab      int
		Argument string
	}{request, tab, argument})
	if err == nil {
		err = b.answers.Decode(&answer)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the browser's driver has stopped: %w", err)
	case answer.Error != "":
		return nil, fmt.Errorf("%s: %s", argument, answer.Error)
	}
	return answer.Value, nil
}

// Tab is a page in a window of its own. An error that the page does not catch
// fails the test.
type Tab struct {
	*Browser
	index int
}

// Open loads a page. The scripts run before the page's own.
func (b *Browser) Open(url string, scripts ...string) *Tab {
	b.t.Helper()
	tab := &Tab{Browser: b}
	tab.index = decode[int](tab, "open", "")
	b.t.Cleanup(func() {
		for _, uncaught := range decode[[]string](tab, "errors", "") {
			b.t.Errorf("the page threw %s", uncaught)
		}
	})
	b.tabs = append(b.tabs, tab)
	for _, script := range append([]string{heartbeat}, scripts...) {
		decode[bool](tab, "script", script)
	}
	tab.Do("page.goto(" + Quote(url) + ")")
	return tab
}

func decode[T any](tab *Tab, request, argument string) (value T) {
	tab.t.Helper()
	raw, err := tab.ask(request, tab.index, argument)
	check(tab.t, err)
	check(tab.t, json.Unmarshal(raw, &value))
	return value
}

// Do awaits a Playwright call on `page`, such as page.mouse.move(10, 20).
func (tab *Tab) Do(call string) {
	tab.t.Helper()
	decode[bool](tab, "do", "Promise.resolve("+call+").then(() => true)")
}

// Run runs statements in the page.
func (tab *Tab) Run(statements string) {
	tab.t.Helper()
	tab.Do("page.evaluate(" + Quote("(async () => {"+statements+"})()") + ")")
}

// Eval returns the value of an expression in the page, by way of JSON.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return decode[T](tab, "do", "page.evaluate("+Quote(expression)+")")
}

// Wait returns when an expression in the page is true. One that throws is not yet.
// It asks from outside, so it works in a hidden tab.
func (tab *Tab) Wait(condition string) {
	tab.t.Helper()
	poll := time.NewTicker(50 * time.Millisecond)
	defer poll.Stop()
	for start := time.Now(); ; <-poll.C {
		answer, err := tab.ask("do", tab.index, "page.evaluate("+Quote("Boolean("+condition+")")+")")
		if string(answer) == "true" {
			return
		}
		if time.Since(start) > Patience {
			tab.Screenshot("failure")
			tab.t.Fatalf("the page never reached %s (last error: %v)", condition, err)
		}
	}
}

// WaitTicks returns when the server has run that many more ticks. The page must
// keep its client in the global `client`.
func (tab *Tab) WaitTicks(n int) {
	tab.t.Helper()
	tab.Wait(fmt.Sprint("client.stats.verifiedTick >= ", Eval[int](tab, "client.stats.verifiedTick")+n))
}

// Hide minimises the window, which stops its frames and slows its timers.
func (tab *Tab) Hide() {
	tab.t.Helper()
	decode[bool](tab, "window", "minimized")
	tab.Wait("document.hidden")
}

// Show undoes Hide.
func (tab *Tab) Show() {
	tab.t.Helper()
	decode[bool](tab, "window", "normal")
	tab.Wait("!document.hidden")
}

// Screenshot saves a picture under the test's name and its own, if any are wanted.
func (tab *Tab) Screenshot(name string) {
	tab.t.Helper()
	if dir := os.Getenv("FORETICK_SCREENSHOTS"); dir != "" {
		path := filepath.Join(dir, tab.t.Name()+"-"+name+".png")
		if _, err := tab.ask("do", tab.index, "page.screenshot({path: "+Quote(path)+"}).then(() => true)"); err != nil {
			tab.t.Log(err)
		}
	}
}

// Quote returns text as a JavaScript string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
