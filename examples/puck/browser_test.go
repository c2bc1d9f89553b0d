//go:build e2e

package main

import (
	"errors"
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// spy keeps the page's latest view, and counts goals and the notes of the horn.
const spy = `
	const frame = client.frame.bind(client);
	client.frame = () => (globalThis.view = frame());
	globalThis.goals = [];
	client.on("goal", (goal) => goals.push(goal));
	globalThis.notes = 0;
	const start = OscillatorNode.prototype.start;
	OscillatorNode.prototype.start = function (at) {
		if (this.type === "square") notes++;
		start.call(this, at);
	};`

func join(b *browsertest.Browser, address string) *browsertest.Tab {
	tab := b.Open(address)
	tab.Wait(`client.status === "playing"`)
	tab.Run(spy)
	tab.Wait(`view.own("paddle")`)
	return tab
}

// point moves the mouse to a place on the table, for the player of side -1.
func point(tab *browsertest.Tab, x, y float64) {
	box := browsertest.Eval[struct{ X, Y, Width, Height float64 }](tab, `document.querySelector("canvas").getBoundingClientRect().toJSON()`)
	scale := box.Width / 2 / (halfLength + 0.13)
	tab.Do(fmt.Sprintf("page.mouse.move(%f, %f)", box.X+box.Width/2+x*scale, box.Y+box.Height/2+y*scale))
}

func TestInChromiumItPlaysAt150MillisecondsAndAGoalSoundsOnce(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."))
	tab := join(browsertest.Launch(t), server.URL+"?name=Ada")
	tab.Do(`page.getByRole("slider", {name: "Latency"}).fill("150")`)
	tab.Do(`page.locator("canvas").first().click({position: {x: 150, y: 280}})`)
	tab.Wait(`client.stats.rtt > 145 && client.stats.lead >= 9`)

	// The paddle moves within one task of the page, so before the server can answer.
	const movesAtOnce = `(() => {
		const from = client.frame().own("paddle").state.position.y, start = performance.now();
		client.setInput("paddle", {target: {x: -0.8, y: from > 0 ? -0.4 : 0.4}, held: true});
		while (performance.now() - start < 140) {
			heartbeat();
			if (Math.abs(client.frame().own("paddle").state.position.y - from) > 0.05) return true;
		}
		return false;
	})()`
	y := -0.4
	tab.Try(3*time.Second/60, func() error { // after a stall of a few ticks the client pauses, to shed its lead
		y = -y
		point(tab, -0.8, y)
		tab.Wait(fmt.Sprintf(`[view.own("paddle").state, view.own("paddle").verified].every((p) => Math.abs(p.position.y - %f) < 0.01)`, y))
		if !browsertest.Eval[bool](tab, movesAtOnce) {
			return errors.New("the paddle waited for the server")
		}
		return nil
	})

	// Play by the mouse until someone scores.
	for hits := 0; !browsertest.Eval[bool](tab, "goals.length > 0"); hits++ {
		if hits == 600 {
			t.Fatal("nobody scored")
		}
		puck := browsertest.Eval[struct{ X, Y float64 }](tab, `view.all("puck")[0].state.position`)
		point(tab, max(puck.X-0.25, -0.9), puck.Y+0.03)
		tab.WaitTicks(6)
		point(tab, puck.X, puck.Y)
		if tab.WaitTicks(6); hits == 1 {
			tab.Screenshot("play")
		}
	}
	tab.Screenshot("goal")
	point(tab, -0.9, 0.5)
	tab.WaitTicks(60)
	heard := browsertest.Eval[struct{ Goals, Ticks, Wins, Notes int }](tab, `({goals: goals.length, notes,
		ticks: new Set(goals.map((goal) => goal.tick)).size, wins: goals.filter((goal) => goal.value.wins).length})`)
	if heard.Goals != heard.Ticks || heard.Notes != 3*heard.Goals+2*heard.Wins {
		t.Errorf("each goal has a tick of its own and 3 notes, or 5 if it wins, but the page had %+v", heard)
	}

	for _, policy := range []string{"Soft", "Relay", "Interpolated", "Full"} {
		tab.Do(fmt.Sprintf(`page.getByRole("combobox").selectOption(%q)`, policy))
		tab.Wait(fmt.Sprintf(`view.all("puck")[0].policy === %q`, policy))
	}
}

func TestInChromiumASecondPlayerReplacesTheBotAndItsNameStaysText(t *testing.T) {
	const name = `<img src=x onerror="window.ran=1"><b>Eve`
	server := browsertest.Serve(t, browsertest.Build(t, "."))
	browser := browsertest.Launch(t)
	first := join(browser, server.URL)
	first.Wait(`document.querySelector("#right").textContent === "Bot"`)
	second := join(browser, server.URL+"?name="+url.QueryEscape(name))
	first.Wait(`document.querySelector("#right").textContent === ` + browsertest.Quote(name))
	for _, tab := range []*browsertest.Tab{first, second} {
		if browsertest.Eval[bool](tab, `Boolean(window.ran || document.querySelector("header img, header b"))`) {
			t.Error("a name became markup")
		}
	}

	// Each sees its own end on the left, so the second's table is turned.
	point(second, -0.5, 0.3)
	first.Wait(`view.all("paddle").some(({state: {position: p}}) => Math.hypot(p.x - 0.5, p.y + 0.3) < 0.01)`)
	first.Screenshot("two")
	second.Do(`page.goto("about:blank")`)
	first.Wait(`document.querySelector("#right").textContent === "Bot"`)
}

func TestInChromiumAFingerAndAGamepadMoveThePaddle(t *testing.T) {
	server := browsertest.Serve(t, browsertest.Build(t, "."))
	tab := join(browsertest.Launch(t), server.URL)
	tab.Resize(390, 720)
	hands := tab.Touch()
	hands.Tap(".panel summary") // it opened in a larger window
	tab.ExpectApart(".panel", "header", "body > canvas", "footer")
	const paddle = `view.own("paddle").verified.position`
	hands.Down(1, 100, 360)
	hands.Move(1, 100, 600)
	tab.Wait(paddle + ".y > 0.3")
	tab.Screenshot("touch")
	hands.Lift()

	tab.Run(browsertest.Gamepad + "pad.axes[1] = -1")
	tab.Wait(paddle + ".y < -0.3")
}
