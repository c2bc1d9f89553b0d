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

const radiansPerPixel = 0.0024;

/** Controls turns the keyboard and mouse into the game's input. */
export class Controls {
  /** Where the camera looks, and how far back it would like to be. */
  yaw = 0;
  pitch = -0.2;
  distance = 5;
  bindings: Binding[] = [];
  /** Request is something to do with an item or a door, which waits here for the next input. */
  request: { equip?: number; unequip?: number; pickUp?: number; door?: number } = {};

  private readonly down = new Set<string>();
  /** Taps holds what went down since the last input, even if it is up again. */
  private readonly taps = new Set<string>();

  constructor(
    canvas: HTMLCanvasElement,
    private readonly guide: Guide,
  ) {
    const locked = () => document.pointerLockElement === canvas;
    addEventListener("keydown", (event) => {
      if (event.code === "Space") event.preventDefault();
      if (!event.repeat && !event.ctrlKey && !event.metaKey) this.press(event.code);
    });
    addEventListener("keyup", (event) => this.down.delete(event.code));
    canvas.addEventListener("mousedown", (event) => {
      if (locked()) this.press(`Mouse${event.button}`);
      // A browser refuses for a moment after Escape, and the next click asks again.
      else canvas.requestPointerLock()?.catch(() => {});
    });
    addEventListener("mouseup", (event) => this.down.delete(`Mouse${event.button}`));
    addEventListener("blur", () => this.down.clear());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("mousemove", (event) => {
      if (!locked()) return;
      this.yaw -= event.movementX * radiansPerPixel;
      this.pitch = MathUtils.clamp(this.pitch - event.movementY * radiansPerPixel, -1.35, 1.2);
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        this.distance = MathUtils.clamp(this.distance * 1.12 ** Math.sign(event.deltaY), 1.5, 14);
      },
      { passive: true },
    );
  }

  isDown(code: string): boolean {
    return this.down.has(code) || this.taps.has(code);
  }

  /** input returns this frame's input for a character. */
  input(self: KitState, aim: Aim): Input {
    const axis = (plus: string, minus: string) => Number(this.isDown(plus)) - Number(this.isDown(minus));
    const [forward, right] = [axis("KeyW", "KeyS"), axis("KeyD", "KeyA")];
    // The game moves a character relative to its aim, and the player relative to the camera.
    const [sin, cos] = [Math.sin(aim.yaw - this.yaw), Math.cos(aim.yaw - this.yaw)];
    const scale = 1 / Math.max(Math.hypot(forward, right), 1);
    const input: Input = {
      ...Input.zero(),
      forward: scale * (forward * cos - right * sin),
      right: scale * (forward * sin + right * cos),
      jump: this.taps.has("Space"),
      crouch: this.isDown("KeyC"),
      sprint: this.isDown("ShiftLeft") || this.isDown("ShiftRight"),
      aim,
      target: aim.target,
      ...this.request,
    };
    for (const binding of this.bindings) this.use(binding, self, input);
    this.taps.clear();
    this.request = {};
    return input;
  }

  private press(code: string): void {
    this.down.add(code);
    this.taps.add(code);
  }

  /** use presses a binding. One that is held fires again when it is ready, unless it is a mount. */
  private use({ code, ability, item }: Binding, self: KitState, input: Input): void {
    if (!this.isDown(code)) return;
    const tapped = this.taps.has(code);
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
