/** The buttons of the browser's standard layout, in its order. LS and RS are the sticks, pushed in. */
const buttons = [
  ...["A", "B", "X", "Y", "LB", "RB", "LT", "RT"],
  ...["Back", "Start", "LS", "RS", "Up", "Down", "Left", "Right"],
] as const;

/** PadButton is a gamepad's button, by its name on an Xbox's. */
export type PadButton = (typeof buttons)[number];

/** Axes go from -1 to 1, to the right and up. */
export interface Axes {
  x: number;
  y: number;
}

/** Pad is what all the gamepads hold. */
export interface Pad {
  left: Axes;
  right: Axes;
  down: Set<PadButton>;
}

/** A stick at rest may stray this far from its middle. */
const slack = 0.2;

/** Reads the gamepads with the standard layout. The axes of others, such as pedals, may rest anywhere. */
export function readPads(): Pad {
  const all: Pad = { left: { x: 0, y: 0 }, right: { x: 0, y: 0 }, down: new Set() };
  for (const pad of connected()) {
    if (pad?.mapping !== "standard") continue;
    const [leftX = 0, leftY = 0, rightX = 0, rightY = 0] = pad.axes;
    all.left = add(all.left, tilt(leftX, -leftY));
    all.right = add(all.right, tilt(rightX, -rightY));
    for (const [i, name] of buttons.entries()) {
      if (pad.buttons[i]?.pressed) all.down.add(name);
    }
  }
  return all;
}

function connected(): (Gamepad | null)[] {
  try {
    return navigator.getGamepads();
  } catch {
    return []; // a frame or a page without HTTPS may be refused them
  }
}

/** Takes the slack out of a stick's position, and keeps it within a circle. */
export function tilt(x: number, y: number): Axes {
  const length = Math.hypot(x, y);
  if (length <= slack) return { x: 0, y: 0 };
  const scale = (Math.min(length, 1) - slack) / (1 - slack) / length;
  return { x: x * scale, y: y * scale };
}

export function add(a: Axes, b: Axes): Axes {
  const limit = (value: number) => Math.min(Math.max(value, -1), 1);
  return { x: limit(a.x + b.x), y: limit(a.y + b.y) };
}
