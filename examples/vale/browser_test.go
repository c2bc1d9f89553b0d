//go:build e2e && !js

package main

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// watch runs the page's frames on a timer and paints only when a test asks, since a picture takes
// many ticks on a machine with no GPU. It also turns the camera to a goal, as a hand on the mouse would.
const watch = `
	globalThis.requestAnimationFrame = (frame) => setTimeout(frame, 20);
	Object.defineProperty(globalThis, "vale", { configurable: true, set(vale) {
		Object.defineProperty(globalThis, "vale", { value: vale });
		const frame = vale.frame.bind(vale);
		globalThis.draw = vale.stage.draw.bind(vale.stage);
		vale.stage.draw = (_, fog) => (globalThis.fog = fog);
		vale.frame = (dt) => {
			frame(dt);
			const to = own() && globalThis.goal?.();
			if (to) vale.controls.yaw = Math.atan2(to.x - own().pose.position.x, to.z - own().pose.position.z);
		};
	} });
	globalThis.own = () => client.status === "playing" ? vale.view.own("player") : undefined;
	globalThis.away = (to) => Math.hypot(to.x - own().pose.position.x, to.z - own().pose.position.z);
	globalThis.nearest = (kind) => vale.view.all(kind).sort((a, b) => away(a.pose.position) - away(b.pose.position))[0];
	globalThis.belongings = () => JSON.stringify([own().state.gold, own().state.items.inventory.map(({ item, seed }) => [item, seed])]);`

var (
	photographs = os.Getenv("FORETICK_SCREENSHOTS") != ""
	raid        = flag.Bool("raid", false, "fight the boss in the browser, which takes a minute")
)

type player struct{ *browsertest.Tab }

func join(b *browsertest.Browser, server *browsertest.Server, query string) player {
	quality := "low"
	if photographs {
		quality = "high"
	}
	tab := b.Open(server.URL+"?quality="+quality+"&"+query, watch)
	tab.Wait(`own() && vale.world === "town"`)
	return player{tab}
}

// walk runs towards a point until a condition holds.
func (p player) walk(point, until string) {
	p.Run("globalThis.goal = () => (" + point + ")")
	p.Do(`page.keyboard.down("w")`)
	p.Run(`globalThis.stop = setInterval(() => own() && (` + until + `) && dispatchEvent(new KeyboardEvent("keyup", { code: "KeyW" })), 10)`)
	p.Wait("own() && (" + until + ")")
	p.Do(`page.keyboard.up("w")`)
	p.Run("clearInterval(stop)")
}

func (p player) takeMouse() {
	p.Do("page.mouse.click(640, 300)")
	p.Wait("document.pointerLockElement")
}

func (p player) say(text string) {
	p.Do(`page.keyboard.press("Enter")`)
	p.Do("page.keyboard.insertText(" + browsertest.Quote(text) + ")")
	p.Do(`page.keyboard.press("Enter")`)
}

func (p player) photograph(name string) {
	if photographs {
		p.Run("draw(5, fog)")
		p.Screenshot(name)
		p.Wait("own()")
	}
}

func TestInChromiumLootIsTradedAndOutlivesAKill(t *testing.T) {
	program, store := browsertest.Build(t, "."), "--store="+filepath.Join(t.TempDir(), "vale.db")
	server := browsertest.Serve(t, program, store)
	browser := browsertest.Launch(t)
	ada, bo := join(browser, server, "name=Ada&class=knight"), join(browser, server, "name=<i>Bo</i>&class=mage")

	// Ada kills a rat, and picks up its dagger.
	ada.takeMouse()
	ada.walk(`nearest("monster").pose.position`, `away(nearest("monster").pose.position) < 1.5`)
	ada.Do("page.mouse.down()")
	ada.Wait(`nearest("loot")`)
	ada.Do("page.mouse.up()")
	ada.walk(`nearest("loot")?.pose.position`, `away(nearest("loot").pose.position) < 2`)
	ada.photograph("loot")
	ada.Do(`page.keyboard.press("f")`)
	ada.Wait("own().state.items.inventory.length === 5")
	seed := browsertest.Eval[uint32](ada.Tab, "own().state.items.inventory[4].seed")

	// She sells it to Bo.
	ada.walk("{ x: 0, z: 0 }", "away({ x: 0, z: 0 }) < 3")
	ada.Do(`page.keyboard.press("t")`)
	ada.Do(`page.click("#mine [data-name=dagger]")`)
	bo.Wait(`document.querySelector("#prompt").textContent === "T · Ada wants to trade"`)
	bo.Do(`page.keyboard.press("t")`)
	bo.Do(`page.fill("#my-gold", "25")`)
	bo.Do(`page.locator("#my-gold").blur()`)
	ada.Wait(`document.querySelector("#their-gold").textContent === "25 gold"`)
	ada.Do(`page.click("#accept")`)
	bo.Wait(`document.querySelector("#their-gold").textContent.endsWith("has accepted")`)
	bo.photograph("trade")
	bo.Do(`page.click("#accept")`)
	bo.Wait(fmt.Sprintf("own().state.gold === 75 && own().state.items.inventory[4]?.seed === %d", seed))
	ada.Wait("own().state.gold > 125 && own().state.items.inventory.length === 4")

	// They go to the same dungeon, and what they write stays text.
	for _, p := range []player{ada, bo} {
		p.say("/party owls")
		p.Wait(`own().state.password === "owls"`)
	}
	bo.walk("{ x: -7, z: 0 }", "away({ x: -7, z: 0 }) < 1")
	ada.walk("{ x: -12, z: 0 }", `vale.world.startsWith("dungeon/") || away({ x: -12, z: 0 }) < 0.8`)
	ada.Run("globalThis.goal = undefined")
	bo.Run("globalThis.goal = undefined")
	bo.Wait(`own() && vale.world.startsWith("dungeon/") && vale.view.all("player").length === 2`)
	bo.say("<img src=x> here")
	ada.Wait(`document.querySelector("#log").textContent.endsWith("<i>Bo</i><img src=x> here") && !document.querySelector("#log :is(i, img)")`)
	ada.photograph("dungeon")

	// Travelling has committed both. Ada's page finds its way back, and Bo reloads his.
	had := []string{browsertest.Eval[string](ada.Tab, "belongings()"), browsertest.Eval[string](bo.Tab, "belongings()")}
	address, _ := url.Parse(server.URL)
	server.Kill()
	ada.Wait(`client.status !== "playing"`)
	browsertest.Serve(t, program, store, "--http="+address.Host)
	bo.Do("page.reload()")
	for i, p := range []player{ada, bo} {
		p.Wait("own()")
		if has := browsertest.Eval[string](p.Tab, "belongings()"); has != had[i] {
			t.Errorf("player %d had %s, and has %s", i, had[i], has)
		}
	}
}

func TestInChromiumAKnightLeadsTwoBotsToTheBoss(t *testing.T) {
	if !*raid {
		t.Skip("pass -raid")
	}
	program := browsertest.Build(t, ".")
	server := browsertest.Serve(t, program)
	ada := join(browsertest.Launch(t), server, "name=Ada&class=knight")
	ada.say("/party bots 0")
	ada.Wait("own().state.password")
	ada.takeMouse()

	// The second and third to join are a cleric and a mage.
	bots := exec.CommandContext(t.Context(), program, "bots", "--script=raid", "--server="+server.URL, "--count=2", "--seconds=0")
	if err := bots.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bots.Wait() }) // the end of the test kills them
	ada.Wait(`vale.view.all("player").length === 3 || vale.world.startsWith("dungeon/")`)
	ada.walk("vale.world === 'town' && { x: -12, z: 0 }", `vale.world.startsWith("dungeon/")`)
	ada.walk("{ x: 0, z: 14.5 }", `document.querySelector("#prompt").textContent === "E · Door"`)
	ada.photograph("door")
	ada.Do(`page.keyboard.press("e")`)
	ada.Wait(`nearest("door").state.open`)

	ada.walk(`nearest("monster")?.pose.position`, `away(nearest("monster").pose.position) < 2.5`)
	ada.Do("page.mouse.down()")
	ada.Wait(`nearest("monster").state.gauges[0].current < 1000`)
	ada.photograph("boss")
	ada.Wait(`nearest("monster").state.gauges[0].current < 500`)
	ada.Wait(`nearest("monster").state.dead && !own().state.dead`)
}
