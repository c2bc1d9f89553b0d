import { Controls, connect, type Policy, showOverlay, type View } from "foretick";
import { Goal, Input, Paddle, Puck } from "./rules.gen.ts";
import { click, horn } from "./sound.js";
import { Table } from "./table.js";

const schema = {
  kinds: { paddle: { state: Paddle, input: Input }, puck: { state: Puck } },
  events: { goal: Goal },
};
const client = connect(schema);
Object.assign(globalThis, { client }); // to try things in the browser's console

const policies = {
  Full: "The puck is predicted, and replayed when that was wrong. It leaves your paddle at once.",
  Soft: "The puck is predicted but never replayed. It drifts back to the truth.",
  Relay: "The puck moves only on ticks that the server has confirmed. Your hits land late.",
  Interpolated: "The puck is drawn between the server's states: smooth, and latest of all.",
} satisfies Partial<Record<Policy, string>>;
let policy: keyof typeof policies = "Full";
let showGhosts = false;

const overlay = showOverlay(client);
overlay.addMenu("Puck's policy", Object.keys(policies) as (typeof policy)[], (choice) => {
  policy = choice;
});
overlay.addSwitch("Show the server's positions", showGhosts, (on) => {
  showGhosts = on;
});

await client.ready();
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const table = new Table(canvas, client.call("table", "numbers"));
const controls = new Controls(canvas, { stick: false });

/** The paddle goes to the mouse or a finger. A stick pulls it from the middle of its half. */
function steer(): Input {
  const { pointer, move } = controls.read();
  const target = controls.device === "gamepad" ? table.pointFor(move) : pointer && table.pointAt(pointer);
  return { target: target ?? { x: 0, y: 0 }, held: target !== undefined };
}

client.on("goal", ({ value: { scorer, wins } }) => {
  if (document.hidden) return;
  horn(scorer === table.nearSide, wins);
  table.celebrate(scorer, wins ? "MATCH" : "GOAL");
});

let bounces: number | undefined;

function frame(): void {
  requestAnimationFrame(frame);
  client.setInput("paddle", steer());
  const view = client.frame();
  const [puck] = view.all("puck");
  if (!puck) return;

  // An override lasts for one connection, so it is kept up and not set once.
  if (client.predicting && puck.policy !== policy) client.setPolicy(puck.id, policy);
  const speed = Math.hypot(puck.state.velocity.x, puck.state.velocity.y);
  if (puck.state.bounces !== (bounces ?? puck.state.bounces) && speed > 0.1) {
    click(speed);
    table.spark(puck.state.position);
  }
  bounces = puck.state.bounces;

  table.nearSide = view.own("paddle")?.state.side ?? -1;
  table.draw(view.all("paddle"), puck, showGhosts);
  showText(view, puck.verified ?? puck.state);
}

const invitations = {
  keyboard: "Move the mouse to play, and click for sound.",
  touch: "Drag your paddle to play.",
  gamepad: "Tilt the left stick to play.",
};

function showText(view: View<typeof schema>, { score }: Puck): void {
  for (const { owner, state } of view.all("paddle")) {
    const name = client.roster.find((player) => player.id === owner)?.name || `Player ${owner}`;
    setText(state.side === table.nearSide ? "left" : "right", owner === 0 ? "Bot" : name);
  }
  setText("score", (table.nearSide < 0 ? score : score.toReversed()).join(" : "));
  const advice = view.own("paddle")
    ? `${invitations[controls.device]} First to 7. A second window takes the bot's place.`
    : "Both paddles are taken. You get the next one that is free.";
  setText("hint", `${advice}\n${client.predicting ? policies[policy] : "Nothing is predicted."}`);
}

function setText(id: string, text: string): void {
  const target = document.getElementById(id);
  if (target && target.textContent !== text) target.textContent = text;
}

frame();
