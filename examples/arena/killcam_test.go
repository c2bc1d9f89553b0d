//go:build e2e && !js

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/browsertest"
)

// paint draws the present frame of a page that [join] opened, and saves a picture of it.
func paint(tab *browsertest.Tab, name string) {
	tab.Run(`document.documentElement.style.display = ""; draw(0)`)
	tab.Screenshot(name)
	tab.Run(`document.documentElement.style.display = "none"`)
}

// strafe keeps a player running to and fro across the middle, from whichever gate it has come.
const strafe = `
	let goal = 6;
	dispatchEvent(new KeyboardEvent("keydown", { code: "KeyW" }));
	globalThis.strafe = () => {
		const { x, z } = own().pose.position;
		if (Math.abs(x) > 4) goal = -6 * Math.sign(x);
		arena.controls.yaw = Math.atan2(goal - x, -z);
	};`

// snipe fires at Bob's head whenever he runs at full speed, and keeps where he was drawn by the tick of each shot.
const snipe = `
	let last, aimedAt, ready = 0;
	globalThis.sightings = {};
	client.on("shot", ({ tick }) => (sightings[tick] = aimedAt));
	document.querySelector("#head-shot").animate = () => (document.querySelector("#head-shot").style.opacity = 1);
	globalThis.afterFrame = () => {
		const bob = named("Bob"), { time } = arena.view, { controls, stage } = arena;
		if (!bob || bob.state.dead) return;
		const { x, y, z } = bob.pose.position;
		for (let i = 0; i < 5; i++) {
			const eye = stage.camera.position;
			controls.yaw = Math.atan2(x - eye.x, z - eye.z);
			controls.pitch = Math.atan2(y + 1.44 - eye.y, Math.hypot(x - eye.x, z - eye.z));
			arena.boom.aim(own().id);
		}
		const cool = own().state.cooldowns.length + own().state.globalCooldown.length === 0;
		if (cool && time > ready && last && Math.abs(x) < 3 && Math.abs(x - last.x) / (time - last.time) > 3 / 30) {
			[aimedAt, ready] = [bob.pose.position, time + 5];
			document.querySelector("#hotbar [data-key=Mouse0]").dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
			dispatchEvent(new MouseEvent("mouseup"));
		}
		last = { x, time };
	};`

// deadlyContent returns a folder with the arena's content, in which one ray kills.
func deadlyContent(t *testing.T) string {
	dir := t.TempDir()
	abilities, err := os.ReadFile("content/abilities.toml")
	deadly := bytes.Replace(abilities, []byte("amount = 8,"), []byte("amount = 800,"), 1)
	err = errors.Join(err, os.CopyFS(dir, os.DirFS("content")), os.WriteFile(filepath.Join(dir, "abilities.toml"), deadly, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestInChromiumAKillCamShowsTheHitWhereTheKillerSawIt(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."), "--npcs=0", "--history=2s", "--teams", "--content", deadlyContent(t))
	browser := browsertest.Launch(t)
	ada, bob := join(browser, server, "Ada"), join(browser, server, "Bob")
	addLatency(ada)
	bob.Run(strafe + `
		client.onKillCam("shot", ({ tick, value: { target, from, path } }) => {
			globalThis.shot = { tick, target, end: { x: from.x + path.x, y: from.y + path.y, z: from.z + path.z } };
		});
		const frame = arena.frame;
		globalThis.resume = () => { arena.frame = frame; globalThis.held = undefined; };
		globalThis.afterFrame = () => {
			const cam = arena.view.killCam, figure = arena.killCam.battle.figure(own().id);
			strafe();
			if (!cam?.holding || cam.moment === globalThis.moment) return;
			const { x, y } = figure.position.clone().copy(shot.end).project(arena.stage.camera);
			globalThis.moment = cam.moment;
			globalThis.held = {
				moment, hit: shot.tick === moment && shot.target === own().id, end: shot.end, drawn: figure.position, died: own().pose.position,
				offCentre: Math.hypot(x, y), caption: document.querySelector("#killer").textContent,
			};
			arena.frame = () => {}; // for the picture
		};`)
	ada.Run(snipe)

	browser.Try(stall, func() error {
		bob.Run("resume()")
		bob.Wait("held")
		held := browsertest.Eval[struct {
			Moment           int
			Hit              bool
			End, Drawn, Died dmath.Vec3
			OffCentre        float64
			Caption          string
		}](bob, "held")
		seen := browsertest.Eval[dmath.Vec3](ada, fmt.Sprintf("sightings[%d] ?? {}", held.Moment))
		t.Logf("Ada saw Bob at %v, and his kill cam has %+v", seen, held)
		switch off := held.End.Sub(held.Drawn); {
		case held.Drawn.Dist(seen) > 0.02:
			return fmt.Errorf("the kill cam has Bob %.3f m from where Ada saw him", held.Drawn.Dist(seen))
		case held.Died.Dist(seen) < 0.5:
			return fmt.Errorf("Bob died only %.2f m from there, which proves nothing", held.Died.Dist(seen))
		case !held.Hit || off.X*off.X+off.Z*off.Z > 0.45*0.45 || held.OffCentre > 0.01:
			t.Errorf("the shot does not end on Bob, under the crosshair")
		case held.Caption != "Head shot by Ada":
			t.Errorf("the caption is %q", held.Caption)
		}
		return nil
	})
	paint(bob, "victim")
	ada.Run("globalThis.afterFrame = undefined")
	paint(ada, "killer")
	ada.Wait(`document.querySelector("#head-shot").style.opacity === "1"`)
	bob.Run("resume()")
	bob.Wait(`!own().state.dead && document.querySelector("#kill-cam").hidden && document.querySelector("#match").textContent.match(/^Blue [1-9]\d*Red 0$/)`)
}

func TestInChromiumASpectatorFollowsPlayersAndFlies(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."), "--npcs=2", "--spectator-delay=2s")
	browser := browsertest.Launch(t)
	ada, _ := join(browser, server, "Ada"), join(browser, server, "Bob")
	fan := browser.Open(server.URL+"?quality=low&spectate", watch)
	watching := func(text string) {
		t.Helper()
		fan.Wait(`document.querySelector("#watching").textContent === ` + browsertest.Quote(text) + ` && named("Bob")`)
	}
	watching("Watching Ada")
	fan.Do(`page.keyboard.press("e")`)
	watching("Watching Bob")
	fan.Wait(`arena.view.viewpoint === named("Bob").id && named("Bob").state.resources[0].max > 0 && !named("Ada").state.resources[0]?.max`)
	paint(fan, "following")
	live := browsertest.Eval[float64](ada, "client.stats.verifiedTick")
	fan.Wait(fmt.Sprintf("client.stats.predictedTick > %v - 60", live))
	if shown, players := browsertest.Eval[float64](fan, "client.stats.predictedTick"), browsertest.Eval[int](ada, "client.roster.length"); players != 2 ||
		shown > browsertest.Eval[float64](ada, "client.stats.predictedTick")-60 {
		t.Errorf("the spectator has reached tick %v too soon, or counts among the %d players", shown, players)
	}

	fan.Do(`page.keyboard.press("f")`)
	watching("Free camera")
	fan.Do(`page.keyboard.down("Space")`)
	fan.Wait(`arena.stage.camera.position.y > 10 && arena.view.following === 0 && arena.view.all("monster").length === 2`)
	fan.Do(`page.keyboard.up("Space")`)
	paint(fan, "flying")
}
