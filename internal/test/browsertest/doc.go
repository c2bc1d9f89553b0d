// Package browsertest plays games in Chromium and Firefox, for tests behind the build tag e2e.
//
//	server := browsertest.Serve(t, browsertest.Build(t, "."))
//	tab := browsertest.Launch(t).Open(server.URL)
//	tab.Wait(`client.status === "playing"`)
//	tab.Do(`page.keyboard.down("w")`)
//
// The browser is the one in FORETICK_CHROMIUM or FORETICK_FIREFOX, or else on the PATH.
// Screenshots go to the folder in FORETICK_SCREENSHOTS. The machine may be slow, so a test
// waits for conditions, and counts ticks rather than seconds. What a stall can spoil goes
// through [Browser.Try], and nothing else is tried twice.
package browsertest
