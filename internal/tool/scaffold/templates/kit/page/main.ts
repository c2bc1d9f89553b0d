// The page reads the controls and draws. The rules run in Go, compiled to WebAssembly.
import { Controls, connect, type Pose, type Reading, showOverlay } from "foretick";
import * as rules from "./rules.gen.ts";
import { Stage } from "./stage.ts";

const client = connect({
  kinds: {
    player: { state: rules.Fighter, input: rules.Input },
    monster: { state: rules.Fighter },
    platform: { state: rules.Platform },
    "ability object": { state: rules.KitObject },
  },
});
showOverlay(client, { open: false });
Object.assign(globalThis, { client }); // for the browser's console, and for tests
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const status = document.querySelector("#status") as HTMLElement;

// A touch screen and a gamepad press the same keys as the keyboard and mouse.
const controls = new Controls(canvas, {
  buttons: { Space: "Jump", KeyE: "Haste" },
  gamepad: { A: "Space", X: "KeyE", RT: "Mouse0", LS: "ShiftLeft" },
});

if (!document.createElement("canvas").getContext("webgl2")) {
  status.textContent = "This game needs WebGL 2. Turn on graphics acceleration in the browser's settings.";
  client.close();
}

// The level and the content come from the server, and main_js.go hands them on.
await client.ready();
const stage = new Stage(canvas);
let bindings = enter();
client.onTravel((travel) => {
  if (travel.stage === "arrived") bindings = enter();
});

/** Shows this world's level, and returns the ability that each key casts there. */
function enter() {
  stage.enter(client.call("level", "numbers"));
  return Object.entries({ KeyE: "haste", Mouse0: "bolt" }).map(([code, name]) => ({
    code,
    ability: client.call("ability", "numbers", name)[0],
  }));
}

let yaw = 0;

function steer(own: Pose, { move, aim, pointer, held, pressed }: Reading) {
  if (pointer) yaw = stage.yawTo(pointer, own);
  else if (aim.x || aim.y) yaw = Math.atan2(-aim.x, aim.y);
  // The keys move along the screen, and the kit moves along the aim.
  const { x: right, y: up } = move;
  client.setInput("player", {
    ...rules.Input.zero(),
    aim: { yaw, pitch: 0 },
    forward: up * Math.cos(yaw) - right * Math.sin(yaw),
    right: up * Math.sin(yaw) + right * Math.cos(yaw),
    jump: pressed("Space"),
    sprint: held("ShiftLeft"),
    ability: bindings.find(({ code }) => pressed(code))?.ability ?? 0,
  });
}

function describe({ dead, kills, resources: [health, mana] }: rules.Fighter): string {
  if (dead) return "You will be back in a moment";
  return `Health ${health?.current.toFixed()} · Mana ${mana?.current.toFixed()} · Kills ${kills}`;
}

/** An owner is sent its exact resources, and others only gauges of them. */
function health({ resources, gauges }: rules.Fighter, own: boolean): number {
  const [pool] = own ? resources : gauges;
  return pool?.max ? pool.current / pool.max : 0;
}

const colours = { own: "#5cc8ff", player: "#c792ff", monster: "#ff6b5e" };
let ownPose: Pose | undefined;

function frame() {
  const reading = controls.read();
  if (ownPose) steer(ownPose, reading);
  const view = client.frame();
  const own = view.own("player");
  ownPose = own?.pose;
  if (own) status.textContent = describe(own.state);

  for (const e of view.entities) {
    if (e.kind === "platform") stage.platform(e, () => client.call("platform", "numbers", [e.state.index]));
    else if (e.kind === "ability object") stage.bolt(e);
    else if (!e.state.dead) stage.fighter(e, colours[e === own ? "own" : e.kind], health(e.state, e === own));
  }
  stage.render(ownPose);
  requestAnimationFrame(frame);
}
frame();
