//go:build e2e && !js

package main

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/browsertest"
)

// watch lets a test run code after each of the page's frames. On a busy machine with no
// GPU a picture takes many ticks, so frames run on a timer, and nothing is painted until
// a test asks.
const watch = `
	globalThis.requestAnimationFrame = (frame) => setTimeout(frame, 15);
	Object.defineProperty(globalThis, "arena", { configurable: true, set(arena) {
		Object.defineProperty(globalThis, "arena", { value: arena });
		document.documentElement.style.display = "none";
		const frame = arena.frame.bind(arena);
		globalThis.draw = arena.stage.draw.bind(arena.stage);
		arena.stage.draw = () => {};
		arena.frame = (dt) => { frame(dt); if (own()) globalThis.afterFrame?.(); };
	} });
	globalThis.own = () => arena.view.own("player");
	globalThis.named = (name) => arena.view.all("player").find(({ owner }) => client.roster.find(({ id }) => id === owner)?.name === name);`

func join(b *browsertest.Browser, server *browsertest.Server, name string) *browsertest.Tab {
	tab := b.Open(server.URL+"?quality=low&name="+name, watch)
	tab.Wait("own()")
	return tab
}

func addLatency(tab *browsertest.Tab) {
	tab.Run("client.conditions.latency = 200")
	tab.Wait(`client.stats.rtt > 195 && client.stats.lead >= 6`)
}

// spectate joins over UDP, and returns how to ask where that client draws an entity.
func spectate(t *testing.T, server *browsertest.Server, id foretick.EntityID) (drawnAt func() dmath.Vec3) {
	game, err := rules.New(rules.Config{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := client.New(game, client.Config{Name: "Bot"})
	if err != nil {
		t.Fatal(err)
	}
	conn, err := native.Dial(t.Context(), server.URL, c, native.Config{Transports: []native.Transport{native.UDP}})
	if err != nil {
		t.Fatal(err)
	}
	places := make(chan dmath.Vec3)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		defer close(places)
		var err error
		for ; err == nil && t.Context().Err() == nil; err = conn.Update() {
			var place dmath.Vec3
			var asker chan dmath.Vec3
			if e := c.View().Find(id); e != nil {
				place, asker = e.Pose.Position, places
			}
			select {
			case asker <- place:
			case <-time.After(time.Until(conn.Next())):
			}
		}
		if err = errors.Join(err, conn.Close()); err != nil {
			t.Error(err)
		}
	})
	return func() dmath.Vec3 { return <-places }
}

// stall is long enough to make an input late. It is a tick.
const stall = time.Second / 30

func TestInChromiumAKeyMovesThePlayerOnTheNextTickAndOthersSeeIt(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."), "--npcs=0")
	browser := browsertest.Launch(t)
	ada := join(browser, server, "Ada")
	addLatency(ada)
	start := browsertest.Eval[dmath.Vec3](ada, "own().verifiedPose.position")

	browser.Try(stall, func() error {
		ada.WaitTicks(30)
		// The first frame after the next tick must show a stride for each tick but the
		// last, while the server shows none. The view is still blending the last one in,
		// its speed too.
		ada.Run(`
			globalThis.first = globalThis.afterFrame = undefined;
			addEventListener("keydown", () => {
				const pressed = client.stats.predictedTick, from = own().verifiedPose.position;
				const gone = ({ position }) => Math.hypot(position.x - from.x, position.z - from.z);
				globalThis.afterFrame = () => {
					const ticks = client.stats.predictedTick - pressed, { velocity } = own().state.motion;
					if (ticks > 0) first ??= { ticks, speed: Math.hypot(velocity.x, velocity.z), drawn: gone(own().pose), verified: gone(own().verifiedPose) };
					if (gone(own().pose) > 1) dispatchEvent(new KeyboardEvent("keyup", { code: "KeyW" }));
				};
			}, { once: true });`)
		ada.Do(`page.keyboard.down("w")`)
		ada.Wait(`first && !arena.controls.isDown("KeyW")`)
		ada.Do(`page.keyboard.up("w")`)
		ada.WaitTicks(30)
		first := browsertest.Eval[struct{ Ticks, Speed, Drawn, Verified float64 }](ada, "first")
		if first.Speed == 0 || first.Drawn < (first.Ticks-1)*4/30-0.01 || first.Verified >= 0.01 {
			return fmt.Errorf("the player waited for the server: %+v", first)
		}
		return nil
	})

	bob := join(browser, server, "Bob")
	drawnAt := spectate(t, server, browsertest.Eval[foretick.EntityID](ada, "own().id"))
	bob.Wait(`named("Ada")`)
	bob.Run(`globalThis.from = named("Ada").pose.position.x`)
	from := drawnAt()
	if from.Dist(start) < 0.5 {
		t.Errorf("the bot has Ada at %v, where she started", from)
	}
	ada.Run(`const { x } = own().pose.position;
		globalThis.afterFrame = () => Math.abs(own().pose.position.x - x) > 3 && dispatchEvent(new KeyboardEvent("keyup", { code: "KeyD" }))`)
	ada.Do(`page.keyboard.down("d")`)
	bob.Wait(`Math.abs(named("Ada").pose.position.x - from) > 2`)
	for waited := time.Now(); drawnAt().Dist(from) < 2; {
		if time.Since(waited) > browsertest.Patience {
			t.Fatal("the bot never saw Ada move")
		}
	}
}

func TestInChromiumAHitOnAMovingTargetShowsAtOnceAndIsSeenOnce(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."), "--npcs=0", "--history=2s")
	browser := browsertest.Launch(t)
	ada, bob := join(browser, server, "Ada"), join(browser, server, "Bob")
	addLatency(ada)
	bob.Run(`
		const key = (type, code) => dispatchEvent(new KeyboardEvent(type, { code }));
		globalThis.numbers = new Set();
		globalThis.reported = 0;
		globalThis.shown = () => [...numbers].map((label) => label.textContent).join();
		client.on("report", ({ value }) => (reported += value.hits));
		key("keydown", "KeyD");
		globalThis.afterFrame = () => {
			for (const label of document.querySelectorAll(".number")) numbers.add(label);
			const { x } = own().pose.position, [go, stop] = x > 0 ? ["KeyA", "KeyD"] : ["KeyD", "KeyA"];
			if (Math.abs(x) > 4) key("keyup", stop), key("keydown", go);
		};`)

	browser.Try(stall, func() error {
		bob.Wait(`!document.querySelector(".number")`)
		bob.Run("numbers.clear(); reported = 0")
		// Ada keeps the crosshair on Bob, and fires one shot when he is at full speed.
		ada.Run(`
			let last, shot, fired = false;
			const stop = client.on("shot", ({ tick }) => { shot = tick; stop(); });
			globalThis.number = undefined;
			globalThis.afterFrame = () => {
				if (!named("Bob")) return;
				const { x, y, z } = named("Bob").pose.position, { time } = arena.view, { controls, stage } = arena;
				for (let i = 0; i < 5; i++) {
					const eye = stage.camera.position;
					controls.yaw = Math.atan2(x - eye.x, z - eye.z);
					controls.pitch = Math.atan2(y + 0.8 - eye.y, Math.hypot(x - eye.x, z - eye.z));
					arena.boom.aim(own().id);
				}
				if (!fired && last && Math.abs(x - last.x) / (time - last.time) > 3 / 30) {
					fired = true;
					document.querySelector("#hotbar [data-key=Mouse0]").dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
					dispatchEvent(new MouseEvent("mouseup"));
				}
				last = { x, time };
				const label = document.querySelector(".number");
				if (shot) number ??= { text: label?.textContent, status: label?.dataset.status, early: client.stats.verifiedTick < shot };
			};`)
		ada.Wait("number")
		ada.WaitTicks(75)
		number := browsertest.Eval[struct {
			Text, Status string
			Early        bool
		}](ada, "number")
		hits := browsertest.Eval[int](bob, "reported")
		if shown := browsertest.Eval[string](bob, "shown()"); hits > 1 || shown != strings.Repeat("8", hits) {
			t.Fatalf("Bob was told of %d hits from one shot, and saw the numbers %q", hits, shown)
		}
		if number.Text != "8" || number.Status != "predicted" || !number.Early || hits != 1 {
			return fmt.Errorf("the shooter saw %+v, and the target was told of %d hits", number, hits)
		}
		return nil
	})
	if drawn := browsertest.Eval[int](ada, "draw(0), arena.stage.renderer.info.render.triangles"); drawn < 1000 {
		t.Errorf("a picture has only %d triangles", drawn)
	}
}

func TestFiftyBotsPlayOverUDPAndWebSocket(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."))
	for _, transport := range []string{"udp", "ws"} {
		got := figures(t, "bots", "--server", server.URL, "--count=50", "--seconds=4", "--script=fight", "--transport", transport)
		if got["client_ticks"] < 50*30 || got["mean_visible"] < 20 || got["disconnects"] != 0 {
			t.Errorf("over %s: %v", transport, got)
		}
	}
}
