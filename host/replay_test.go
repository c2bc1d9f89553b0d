package host_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// appWithNPCs builds its game from the options, which a replay has to get right.
func appWithNPCs() host.App {
	return appOf(func(game *foretick.Game, options host.Options) {
		game.Update = func(w *foretick.World) {
			if int(w.Tick()) <= options.NPCs {
				foretick.Spawn(w, testgame.Walker{}, foretick.SpawnOptions{})
			}
		}
	})
}

func recordLab(t *testing.T) (path string, ran map[string]any) {
	path = filepath.Join(t.TempDir(), "game.rec")
	return path, figures(t, appWithNPCs(), "lab", "--players", "2", "--npcs", "3", "--seconds", "9", "--rtt", "100ms", "--loss", "0.1", "--record", path)
}

func wantFailure(t *testing.T, words string, args ...string) {
	t.Helper()
	if _, err := run(t, appWithNPCs(), args...); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%v: got %v, want %q", args, err, words)
	}
}

func TestReplayHasTheLabsHash(t *testing.T) {
	t.Parallel()
	path, ran := recordLab(t)
	if got := figures(t, appWithNPCs(), "replay", path); got["state_hash"] != ran["state_hash"] || got["cut_short"] != false || got["ticks"] != 360.0 {
		t.Errorf("the lab had %v, and its replay %v", ran["state_hash"], got)
	}
	shown, err := run(t, appWithNPCs(), "replay", path, "--tick", "2", "--entity", "2")
	if want := "walker 2, owner 0, driver 0\n  state {Position: (0, 0, 0),"; err != nil || !strings.Contains(shown, want) || strings.Contains(shown, "walker 1") {
		t.Errorf("got %v and\n%s", err, shown)
	}
	wantFailure(t, "holds ticks 1 to 360", "replay", path, "--tick", "361")
	wantFailure(t, "no entity 2 on tick 1", "replay", path, "--tick", "1", "--entity", "2")
	wantFailure(t, "not a Foretick recording", "replay", writeFile(t, "notes.txt", "hello"))
	wantFailure(t, "already exists", "lab", "--record", path)
	wantFailure(t, "already exists", "lab", "--report", path)
}

func TestCodesLearntFromARecordingShortenAnotherRun(t *testing.T) {
	t.Parallel()
	path, ran := recordLab(t)
	file := filepath.Join(t.TempDir(), "codes.txt")
	figures(t, appWithNPCs(), "replay", path, "--learn-codes", file)
	codes, err := os.ReadFile(file)
	must(t, err)
	withCodes := func(codes string) host.App {
		app := appWithNPCs()
		build := app.Game
		app.Game = func(options host.Options) (*foretick.Game, error) {
			game, err := build(options)
			game.Codes = codes
			return game, err
		}
		return app
	}
	args := []string{"lab", "--players", "12", "--seconds", "2", "--rtt", "100ms", "--seed", "5"}
	usual, learnt := figures(t, appWithNPCs(), args...), figures(t, withCodes(string(codes)), args...)
	if learnt["bytes_per_update"].(float64) >= usual["bytes_per_update"].(float64) || learnt["wrong_states"] != 0.0 || learnt["state_hash"] != usual["state_hash"] {
		t.Errorf("with learnt codes it gave %v, and without %v", learnt, usual)
	}
	if got := figures(t, withCodes(string(codes)), "replay", path); got["state_hash"] != ran["state_hash"] {
		t.Errorf("the lab had %v, and its replay with codes %v", ran["state_hash"], got)
	}
	if _, err := run(t, withCodes("foretick codes 1\nkind 0:x\n"), "check"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("damaged codes gave %v", err)
	}
	wantFailure(t, "neither --watch nor --tick", "replay", path, "--learn-codes", file, "--tick", "2")
}

func TestReplaySaysWhereChangedRulesDifferAndGoesOn(t *testing.T) {
	t.Parallel()
	path, ran := recordLab(t)
	changed := appOf(func(*foretick.Game, host.Options) {}) // it spawns no characters
	shown, err := run(t, changed, "replay", path, "--json")
	var got struct {
		Ticks     int
		StateHash string `json:"state_hash"`
		DiffersAt []int  `json:"differs_at"`
	}
	must(t, json.Unmarshal([]byte(shown), &got))
	if err == nil || !strings.Contains(err.Error(), "at tick 1:") || !strings.Contains(err.Error(), "walker 1 is only in the recording") {
		t.Errorf("got %v", err)
	}
	if got.Ticks != 360 || got.StateHash != ran["state_hash"] || !slices.Equal(got.DiffersAt, []int{1}) {
		t.Errorf("got %+v, and the lab had %v", got, ran["state_hash"])
	}
	if shown, err := run(t, changed, "replay", path, "--tick", "200", "--entity", "3"); err != nil || !strings.Contains(shown, "walker 3, owner 0") {
		t.Errorf("got %v and\n%s", err, shown)
	}
}

func TestAKilledServerLeavesNearlyAllOfItsRecording(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "game.rec")
	command, stdout, _ := program(t, "--http", "127.0.0.1:0", "--record", path)
	must(t, command.Start())
	p := dial(t, stdout.await(t, `running at (\S+)\n`), client.Config{}, native.Config{})
	must(t, p.join(t))
	testgame.Steer(p.client, testgame.Input{X: 100})
	must(t, p.playUntil(t, "two seconds of play", func() bool { return p.client.Stats().Verified > 60 }))
	must(t, command.Process.Kill())
	_ = command.Wait() // it reports the kill
	_ = p.Update()     // it takes in the last frames, and may find the server gone

	got, heard := figures(t, savingApp(io.Discard), "replay", path), float64(p.client.Stats().Verified)
	if last, _ := got["last_tick"].(float64); got["cut_short"] != true || last < heard-30 {
		t.Errorf("the client heard of tick %v, and the recording has %v", heard, got)
	}
}

type playback struct {
	Tick, First, Last, Rate int
	Paused                  bool
}

func order(t *testing.T, url, body string) (state playback, status int) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	must(t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	if response.StatusCode == http.StatusOK {
		err = json.NewDecoder(response.Body).Decode(&state)
	}
	must(t, errors.Join(err, response.Body.Close()))
	return state, response.StatusCode
}

func TestWatchPausesStepsAndSeeks(t *testing.T) {
	t.Parallel()
	path, _ := recordLab(t)
	s := start(t, appWithNPCs(), "replay", path, "--watch", "--tick", "100", "--http", "127.0.0.1:0")
	if offer := get(t, s.url+"join").body; !strings.Contains(offer, `"playback":"/playback"`) {
		t.Fatal(offer)
	}
	url := s.url + "playback"
	spectator := dial(t, s.url, client.Config{}, native.Config{})
	for _, c := range []struct {
		order string
		tick  int
	}{{`{}`, 100}, {`{"step":2}`, 102}, {`{"step":-1}`, 101}, {`{"seek":330}`, 330}, {`{"seek":9999}`, 360}, {`{"seek":0}`, 1}} {
		if got, _ := order(t, url, c.order); got != (playback{c.tick, 1, 360, 30, true}) {
			t.Fatalf("%s gave %+v", c.order, got)
		}
		sees := func() bool { return spectator.client.Stats().Verified == foretick.Tick(c.tick) }
		if spectator.playUntil(t, fmt.Sprint("tick ", c.tick), sees) != nil {
			spectator = dial(t, s.url, client.Config{}, native.Config{})
			must(t, spectator.playUntil(t, fmt.Sprint("tick ", c.tick), sees))
		}
	}
	order(t, url, `{"paused":false}`)
	must(t, spectator.playUntil(t, "five walkers", func() bool { return spectator.client.Stats().Visible == 5 }))

	if _, status := order(t, url, `{"rewind":1}`); status != http.StatusBadRequest {
		t.Errorf("an unknown order got %d", status)
	}
	if status := get(t, url, "Origin", "https://elsewhere.example").status; status != http.StatusForbidden {
		t.Errorf("a page from elsewhere got %d", status)
	}
	must(t, s.stop())
}

func TestReportPlotsTheRun(t *testing.T) {
	t.Parallel()
	app, path := appWithNPCs(), filepath.Join(t.TempDir(), "run.html")
	app.Scripts[0].Measure = func(l *lab.Lab) error {
		l.OnTick(func() {
			if w := l.Server.World(); w.Tick()%30 == 0 {
				_, walker := testgame.Own(w, 1)
				walker.Secret++
				l.Add("shots", 4)
				l.Add("shots_agreed", 3)
			}
		})
		return nil
	}
	figures(t, app, "lab", "--seconds", "0.01", "--report", path) // the next takes its place
	got := figures(t, app, "lab", "--players", "2", "--seconds", "45", "--rtt", "100ms", "--explain", "--report", path)
	if got["explained_by_world"] != got["corrections"] || got["corrections"] != 45.0 || got["explained_by_rules"] != 0.0 {
		t.Errorf("got %v", got)
	}
	text, err := os.ReadFile(path)
	must(t, err)
	page := string(text)
	for _, want := range []string{"<b>75%</b>", "the first 10 of 45", "<b>Secret</b> 2 → 3", "<td>walker</td>", "<td>Position</td>"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, unwanted := range []string{"NaN", "Inf", "ZgotmplZ", "http", "<script"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page has %q", unwanted)
		}
	}
	if plots := strings.Count(page, "<svg"); plots != 7 {
		t.Errorf("the page has %d plots", plots)
	}
}
