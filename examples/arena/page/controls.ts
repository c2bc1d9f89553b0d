import { Controls as Devices, type Reading } from "foretick";
import { MathUtils } from "three";
import type { Aim, Guide } from "./guide";
import type { KitState } from "./kit";
import { Input } from "./rules.gen";

/** Binding ties a key or a mouse button to an ability, or else to a consumable. */
export interface Binding {
  code: string;
  name: string;
  ability: number;
  item: number;
}

/** The usual keys, in the order of the hotbar. */
const usualKeys = new Map([
  ["ray", "Mouse0"],
  ["fireball", "Mouse2"],
  ["charged-shot", "Digit1"],
  ["beam", "Digit2"],
  ["sweep", "Digit3"],
  ["stun", "Digit4"],
  ["poison", "Digit5"],
  ["heal", "KeyQ"],
  ["haste", "KeyE"],
  ["shield", "KeyF"],
  ["potion", "KeyR"],
  ["mount", "KeyX"],
  ["wolf", "KeyV"],
]);

/** bind gives a key to each ability that a character knows, and to each consumable. */
export function bind(guide: Guide, self: KitState, keys = usualKeys): Binding[] {
  const unbound = [
    ...self.abilities.map(({ ability }) => ({ name: guide.abilities.get(ability)?.name ?? "", ability, item: 0 })),
    ...[...guide.items].filter(([, { usable }]) => usable).map(([item, { name }]) => ({ name, ability: 0, item })),
  ];
  const strangers = unbound.filter(({ name }) => !keys.has(name));
  return [...keys, ...[6, 7, 8, 9, 0].map((digit) => ["", `Digit${digit}`] as const)].flatMap(([name, code]) => {
    const action = unbound.find((candidate) => candidate.name === name) ?? strangers.shift();
    return action ? [{ ...action, code }] : [];
  });
}

/** The key that each button of a gamepad presses. */
const gamepad = {
  ...{ RT: "Mouse0", LT: "Mouse2", X: "Digit1", Y: "Digit2", LB: "Digit3", RB: "Digit4", RS: "Digit5" },
  ...{ Up: "KeyQ", Left: "KeyE", Right: "KeyF", Down: "KeyR", Back: "KeyX", Start: "KeyH" },
  ...{ A: "Space", B: "KeyC", LS: "ShiftLeft" },
};

const buttons = { Mouse0: "Attack", Space: "Jump", ShiftLeft: "Sprint", KeyC: "Crouch" };

/** Controls turns what the player does into the game's input. */
export class Controls {
  readonly devices: Devices;
  /** Where the camera looks, and how far back it would like to be. */
  yaw = 0;
  pitch = -0.2;
  distance = 5;
  bindings: Binding[] = [];
  /** Request is something to do with an item or a door, which waits here for the next input. */
  request: { equip?: number; unequip?: number; pickUp?: number; door?: number } = {};

  private reading: Reading;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly guide: Guide,
  ) {
    this.devices = new Devices(canvas, { look: true, buttons, gamepad });
    this.reading = this.devices.read();
    canvas.addEventListener(
      "wheel",
      (event) => {
        this.distance = MathUtils.clamp(this.distance * 1.12 ** Math.sign(event.deltaY), 1.5, 14);
      },
      { passive: true },
    );
  }

  /** read takes in what the player has done, and turns the camera. It comes before aiming. */
  read(): void {
    this.reading = this.devices.read();
    this.yaw -= this.reading.turn.x;
    this.pitch = MathUtils.clamp(this.pitch + this.reading.turn.y, -1.35, 1.2);
  }

  /** Move is how far the player pushes to the right and forwards. */
  get move(): Reading["move"] {
    return this.reading.move;
  }

  isDown(code: string): boolean {
    return this.reading.held(code);
  }

  /** nameOf says what the player presses for a key, on the device in use. */
  nameOf(code: string): string {
    if (this.devices.device === "touch") return "";
    if (this.devices.device === "gamepad") return Object.entries(gamepad).find(([, key]) => key === code)?.[0] ?? "";
    return { Mouse0: "LMB", Mouse2: "RMB" }[code] ?? code.replace(/^(Key|Digit)/, "");
  }

  /** input returns the input that the last reading gives a character. */
  input(self: KitState, aim: Aim): Input {
    const { x: right, y: forward } = this.reading.move;
    // The game moves a character relative to its aim, and the player relative to the camera.
    const [sin, cos] = [Math.sin(aim.yaw - this.yaw), Math.cos(aim.yaw - this.yaw)];
    const scale = 1 / Math.max(Math.hypot(forward, right), 1);
    const input: Input = {
      ...Input.zero(),
      forward: scale * (forward * cos - right * sin),
      right: scale * (forward * sin + right * cos),
      jump: this.reading.pressed("Space"),
      crouch: this.isDown("KeyC"),
      sprint: this.isDown("ShiftLeft") || this.isDown("ShiftRight"),
      aim,
      target: aim.target,
      ...this.request,
    };
    for (const binding of this.bindings) this.use(binding, self, input);
    this.request = {};
    return input;
  }

  /** use presses a binding. One that is held fires again when it is ready, unless it is a mount. */
  private use({ code, ability, item }: Binding, self: KitState, input: Input): void {
    if (!this.isDown(code)) return;
    const tapped = this.reading.pressed(code);
    const cooling = self.globalCooldown.length > 0 || self.cooldowns.some(({ of }) => of === ability);
    if (item) input.consume = item;
    else if (self.casting.ability === ability) input.held = true;
    else if (self.mount === ability) input.dismount = tapped;
    else if (self.casting.ability) return;
    else if (tapped || (!input.ability && !cooling && !this.guide.abilities.get(ability)?.mount)) {
      input.ability = ability;
      input.held = true;
    }
  }
}
