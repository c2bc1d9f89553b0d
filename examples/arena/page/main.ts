// The address may give ?name=, ?spectate, and ?quality=high or ?quality=low.

import { connect, showOverlay } from "foretick";
import { Arena } from "./arena";
import { schema } from "./game";
import { byId } from "./hud/dom";
import { Stage } from "./scene/stage";
import { announceDelay } from "./spectator";

// Software rendering can take longer to start than a server waits, so it starts first.
const stage = new Stage(byId("scene") as HTMLCanvasElement, new URLSearchParams(location.search).get("quality"));
const client = connect(schema, { payload: "newcomer" }); // monsters wait until the player leaves its gate
const overlay = showOverlay(client);
announceDelay(client);
await client.ready();

const arena = new Arena(client, stage);
Object.assign(globalThis, { client, arena }); // to try things in the browser's console

const { xray } = arena;
overlay.addSwitch("Ghost at the server's position", xray.showGhost, (on) => (xray.showGhost = on));
overlay.addSwitch("Targets: seen (blue), rewound (red)", xray.showShots, (on) => (xray.showShots = on));

let last = performance.now();
requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  const now = performance.now();
  if (client.status === "playing") arena.frame(Math.max(now - last, 1) / 1000);
  last = now;
});
