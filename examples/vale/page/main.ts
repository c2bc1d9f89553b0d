// The address may give ?name=, ?class=knight, cleric or mage, and ?quality=high or ?quality=low.

import { connect, showOverlay } from "foretick";
import { byId } from "./arena/page/hud/dom";
import { Stage } from "./arena/page/scene/stage";
import { Chat } from "./chat";
import { schema } from "./game";
import { Vale } from "./vale";

const address = new URLSearchParams(location.search);
// Software rendering can take longer to start than a server waits, so it starts first.
const stage = new Stage(byId("scene") as HTMLCanvasElement, address.get("quality"));
const client = connect(schema, { payload: address.get("class") ?? "" });
showOverlay(client, { open: false });
const chat = new Chat(client);

const loading = byId("loading") as HTMLProgressElement;
client.onTravel(({ stage }) => (loading.hidden = stage !== "started"));
client.onProgress(({ loaded, total }) => (loading.value = total ? loaded / total : 1));

// The first arrival can come before the client is ready.
let arrival: string | undefined;
client.onMessage("arrived", ({ world }) => (arrival = world));
await client.ready();

const vale = new Vale(client, stage, chat);
Object.assign(globalThis, { client, vale }); // to try things in the browser's console

let last = performance.now();
requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  const now = performance.now();
  if (client.status === "playing") {
    if (arrival !== undefined) vale.enter(arrival);
    arrival = undefined;
    vale.frame(Math.max(now - last, 1) / 1000);
  }
  last = now;
});
