// The page reads the controls and draws. The rules run in Go, compiled to WebAssembly.
import { Controls, connect, showOverlay } from "foretick";
import { Field } from "./field.ts";
import * as rules from "./rules.gen.ts";

const client = connect({
  kinds: {
    runner: { state: rules.Runner, input: rules.Input },
    star: { state: rules.Star },
  },
});
showOverlay(client, { open: false });
Object.assign(globalThis, { client }); // for the browser's console, and for tests
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const field = new Field(canvas);
// It reads the keyboard and mouse, a touch screen and gamepads.
const controls = new Controls(canvas, {
  stick: true,
});

const colourOf = (player: number) => `hsl(${60 + player * 137} 85% 65%)`;

function frame() {
  const reading = controls.read();
  client.setInput("runner", {
    x: reading.move.x,
    z: -reading.move.y,
  });
  const view = client.frame();

  field.clear();
  for (const star of view.all("star")) field.star(star.pose.position);
  for (const { pose, state, owner } of view.all("runner")) {
    field.disc(pose.position, 0.5, colourOf(owner));
    field.text(pose.position, `${state.score}`);
    if (owner === client.player) field.ring(pose.position, 0.65, "white");
  }
  requestAnimationFrame(frame);
}
frame();
