// The page reads the controls and draws. The rules run in Go, compiled to WebAssembly.
import { connect, showOverlay } from "foretick";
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
const field = new Field(document.querySelector("canvas") as HTMLCanvasElement);

const held = new Set<string>();
addEventListener("keydown", (event) => held.add(event.code));
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());
const key = (...codes: string[]) => Number(codes.some((code) => held.has(code)));

const colourOf = (player: number) => `hsl(${60 + player * 137} 85% 65%)`;

function frame() {
  client.setInput("runner", {
    x: key("KeyD", "ArrowRight") - key("KeyA", "ArrowLeft"),
    z: key("KeyS", "ArrowDown") - key("KeyW", "ArrowUp"),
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
