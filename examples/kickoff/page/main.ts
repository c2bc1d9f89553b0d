import { connect, showOverlay } from "foretick";
import { Controls } from "./controls.js";
import { readSizes, schema } from "./game.js";
import { Hud } from "./hud.js";
import { thump } from "./sound.js";
import { Stadium } from "./stadium.js";

const client = connect(schema);
Object.assign(globalThis, { client }); // to try things in the browser's console
if (!matchMedia("(pointer: coarse)").matches) showOverlay(client);

const controls = new Controls(document.getElementById("touch") as HTMLElement);
const hud = new Hud(client);
// The event is predicted, so the sound comes with the frame that draws the hit.
client.on("impact", ({ value }) => thump(value.speed));

const canvas = document.querySelector("body > canvas") as HTMLCanvasElement;
const plain = new URLSearchParams(location.search).get("quality") === "low";
let stadium: Stadium | undefined;
let last = performance.now();

function frame(now: number): void {
  requestAnimationFrame(frame);
  client.setInput("car", controls.read());
  const view = client.frame();
  hud.draw(view);
  if (client.status === "playing") {
    stadium ??= new Stadium(canvas, readSizes(client), plain);
    stadium.draw(view, Math.min(Math.max(now - last, 0) / 1000, 0.1));
  }
  last = now;
}
requestAnimationFrame(frame);
