import { Controls, connect, showOverlay } from "foretick";
import { readSizes, schema } from "./game.js";
import { Hud } from "./hud.js";
import { thump } from "./sound.js";
import { Stadium } from "./stadium.js";

if (!document.createElement("canvas").getContext("webgl2")) {
  document.body.textContent = "This game needs WebGL 2. Turn on graphics acceleration in the browser's settings.";
  throw new Error("there is no WebGL 2");
}

const client = connect(schema);
Object.assign(globalThis, { client }); // to try things in the browser's console
if (!matchMedia("(pointer: coarse)").matches) showOverlay(client);

const canvas = document.querySelector("body > canvas") as HTMLCanvasElement;
const controls = new Controls(canvas, {
  buttons: { ShiftLeft: "Boost", Space: "Jump" },
  gamepad: { RT: "KeyW", LT: "KeyS", B: "ShiftLeft", A: "Space" },
});
const hud = new Hud(client);
// The event is predicted, so the sound comes with the frame that draws the hit.
client.on("impact", ({ value }) => thump(value.speed));

const plain = new URLSearchParams(location.search).get("quality") === "low";
let stadium: Stadium | undefined;
let last = performance.now();

function frame(now: number): void {
  requestAnimationFrame(frame);
  const { move, held, pressed } = controls.read();
  const boost = held("ShiftLeft") || held("ShiftRight");
  client.setInput("car", { throttle: move.y, steer: -move.x, boost, jump: pressed("Space") });
  const view = client.frame();
  hud.draw(view);
  if (client.status === "playing") {
    stadium ??= new Stadium(canvas, readSizes(client), plain);
    stadium.draw(view, Math.min(Math.max(now - last, 0) / 1000, 0.1));
  }
  last = now;
}
requestAnimationFrame(frame);
