//go:build e2e && !js

package main

import (
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

func TestInChromiumAPhonePlaysByTouchAlone(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."))
	ada := join(browsertest.Launch(t), server, "name=Ada&class=knight")
	ada.Resize(960, 600)
	ada.ExpectApart("aside", ".panel", "#help", "#dock", "#line")
	ada.Resize(390, 720)
	hands := ada.Touch()
	hands.Tap("nav [data-key=KeyH]")
	hands.Tap("nav [data-key=KeyH]")
	parts := []string{"aside", ".panel", "#dock", "#line", ".stick", ".buttons"}
	ada.ExpectApart(append(parts, "#help")...)
	ada.photograph("help")

	ada.Run(`globalThis.from = { ...own().verifiedPose.position, yaw: vale.controls.yaw }`)
	hands.Down(1, 300, 400)
	hands.Move(1, 250, 400)
	hands.Lift()
	ada.Wait(`Math.abs(vale.controls.yaw - from.yaw - 0.3) < 0.01`)

	// She runs to a rat, kills it from the hotbar, and picks up its dagger.
	approach := func(kind string) {
		ada.Run(`globalThis.goal = () => nearest("` + kind + `")?.pose.position`)
		hands.Down(1, 90, 540)
		hands.Move(1, 90, 505)
		ada.Wait("away(goal()) < 1.5")
		hands.Lift()
	}
	approach("monster")
	hands.DownOn(1, "#hotbar [data-name=strike]")
	ada.Wait(`nearest("loot")`)
	hands.Lift()
	approach("loot")
	ada.Wait(`document.querySelector("#prompt").textContent.startsWith("Pick up")`)
	ada.photograph("loot")
	hands.Tap("#prompt")
	ada.Wait("own().verified.items.inventory.length === 5")

	hands.Tap("nav [data-key=KeyI]")
	ada.ExpectApart("aside", ".panel", "#dock", "#equipment")
	ada.photograph("bag")
	hands.Tap("nav [data-key=KeyI]")
	ada.Resize(720, 390)
	ada.ExpectApart(parts...)
	ada.photograph("sideways")
}
