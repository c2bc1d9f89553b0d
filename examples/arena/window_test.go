//go:build e2e && !js

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// visit opens the page in a window of some size, with its HUD shown.
func visit(b *browsertest.Browser, server *browsertest.Server, width, height int) *browsertest.Tab {
	quality := "low"
	if photographs {
		quality = "high"
	}
	tab := b.Open(server.URL+"?name=Ada&quality="+quality, watch, browsertest.Gamepad)
	tab.Wait("own()")
	tab.Resize(width, height)
	tab.Run(`document.documentElement.style.display = ""`)
	return tab
}

var photographs = os.Getenv("FORETICK_SCREENSHOTS") != ""

func photograph(tab *browsertest.Tab, name string) {
	if photographs {
		tab.Run("draw(0)")
		tab.Screenshot(name)
	}
}

func TestInChromiumThePageSuitsEachDevice(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."), "--npcs=0")
	for name, test := range map[string]func(*testing.T, *browsertest.Browser, *browsertest.Server){
		"Phone": onAPhone, "Laptop": onALaptop, "WithoutWebGL": withoutWebGL,
	} {
		t.Run(name, func(t *testing.T) { test(t, browsertest.Launch(t), server) })
	}
}

func onAPhone(_ *testing.T, browser *browsertest.Browser, server *browsertest.Server) {
	tab := visit(browser, server, 390, 720)
	hands := tab.Touch()
	hands.Tap(".panel summary") // it opened in a larger window
	hands.Tap("nav [data-key=KeyH]")
	hands.Tap("nav [data-key=KeyH]")
	tab.Wait(`document.querySelector("#help h2.touch").checkVisibility()`)
	parts := []string{"aside", ".panel", "#resources", "#hotbar", ".stick", ".buttons"}
	tab.ExpectApart(append(parts, "#help")...)
	photograph(tab, "help")

	// One thumb runs while the other looks.
	tab.Run(`globalThis.from = { ...own().verifiedPose.position, yaw: arena.controls.yaw }`)
	hands.Down(1, 90, 470)
	hands.Move(1, 90, 410)
	hands.Down(2, 300, 300)
	hands.Move(2, 250, 300)
	tab.Wait(`Math.hypot(own().verifiedPose.position.x - from.x, own().verifiedPose.position.z - from.z) > 2`)
	tab.Wait(`Math.abs(arena.controls.yaw - from.yaw - 0.3) < 0.01 && Math.cos(own().verified.motion.yaw - from.yaw - 0.3) > 0.98`)
	photograph(tab, "running")
	hands.Lift()
	tab.Wait(`Math.hypot(own().verified.motion.velocity.x, own().verified.motion.velocity.z) === 0`)

	hands.Tap("#hotbar [data-name=haste]")
	tab.Wait(`own().verified.buffs.length === 1 && document.querySelector("#buffs [data-name=haste]")`)
	hands.DownOn(1, ".buttons [data-key=KeyC]")
	tab.Wait("own().verified.motion.crouched")
	hands.Lift()
	hands.Tap("nav [data-key=KeyI]")
	hands.Tap("#bag [data-name=helm]")
	tab.Wait("own().verified.items.equipment.length === 2")
	tab.ExpectApart("aside", ".panel", "#equipment", "#resources", "#hotbar")
	photograph(tab, "equipment")

	hands.Tap("nav [data-key=KeyI]")
	tab.Resize(720, 390)
	tab.ExpectApart(parts...)
	photograph(tab, "sideways")
}

func onALaptop(t *testing.T, browser *browsertest.Browser, server *browsertest.Server) {
	tab := visit(browser, server, 960, 600)
	tab.ExpectApart("aside", ".panel", "#help", "#resources", "#hotbar")
	photograph(tab, "help")
	if tip := browsertest.Eval[string](tab, `document.querySelector("[data-name=fireball]").title`); !strings.Contains(tip, "Costs 20 mana") {
		t.Errorf("the fireball's tooltip is %q", tip)
	}

	// The second click comes when another item has moved up.
	tab.Do(`page.keyboard.press("i")`)
	tab.ExpectApart("aside", ".panel", "#equipment", "#resources", "#hotbar")
	tab.Do(`page.click("#bag [data-name=helm]")`)
	tab.Wait("own().verified.items.equipment.length === 2")
	tab.Do(`page.mouse.down({ clickCount: 2 }).then(() => page.mouse.up({ clickCount: 2 }))`)
	tab.WaitTicks(15)
	if worn := browsertest.Eval[int](tab, "own().state.items.equipment.length"); worn != 2 {
		t.Errorf("after a double click on one item %d are worn", worn)
	}
	photograph(tab, "equipment")

	tab.Run(`globalThis.yaw = arena.controls.yaw; pad.axes = [0, -1, 1, 0]; pad.buttons[14].pressed = true`)
	tab.Wait(`arena.controls.yaw < yaw - 0.2 && own().verified.motion.velocity.x && own().verified.buffs.length === 1`)
	tab.Wait(`document.querySelector("#hotbar [data-name=haste] kbd").textContent === "Left"`)

	// Hits on every tick, as a beam's, count up in one number.
	tab.Run(`const hit = { source: own().id, target: own().id, amount: 1 };
		arena.guide.numbers = () => Array.from({ length: 30 }, (_, i) => ({ ...hit, serial: i + 1, progress: (30 - i) / 60 }))`)
	tab.Wait(`[...document.querySelectorAll(".number")].map((label) => label.textContent).join() === "30"`)

	tab.Do("page.mouse.click(200, 400)")
	tab.Wait("document.pointerLockElement")
	tab.Run("client.close()")
	tab.Wait("!document.pointerLockElement")
}

func withoutWebGL(_ *testing.T, browser *browsertest.Browser, server *browsertest.Server) {
	tab := browser.Open(server.URL, `
		HTMLCanvasElement.prototype.getContext = () => null;
		addEventListener("error", (event) => event.preventDefault());`)
	tab.Wait(`document.body.innerText.includes("needs WebGL") && !/to play/i.test(document.body.innerText)`)
}
