import { type Axes, add, type Pad, type PadButton, readPads } from "./gamepad.js";
import { Listeners } from "./listeners.js";
import { Thumbs } from "./thumbs.js";

/**
 * ControlsOptions say what stands in for the keyboard. A key is a `KeyboardEvent.code` such as "KeyE",
 * a mouse button from "Mouse0" on, or a name that the game makes up.
 */
export interface ControlsOptions {
  /** Whether the player turns a camera. A click then captures the mouse, and a finger drags the view. */
  look?: boolean;
  /** Whether a finger on the left half is a stick. The default is true. */
  stick?: boolean;
  /** The keys that a touch screen has buttons for, each with its label. The first is nearest to the thumb. */
  buttons?: Record<string, string>;
  /** The key that each button of a gamepad presses. */
  gamepad?: Partial<Record<PadButton, string>>;
}

export type Device = "keyboard" | "touch" | "gamepad";

/** Reading is what the player is doing, and has done since the last one. */
export interface Reading {
  /** From WASD, the arrows, the stick on the screen and a gamepad's left stick. Each axis has its full range. */
  move: Axes;
  /** A gamepad's right stick. */
  aim: Axes;
  /** With `look`, the radians turned to the right and up. */
  turn: { x: number; y: number };
  /** Without `look`, where in the window the mouse or a finger last pointed. It is undefined with a gamepad. */
  pointer: { x: number; y: number } | undefined;
  /** Whether a key is down, or has been since the last reading. */
  held(key: string): boolean;
  /** Whether it has gone down since the last reading. Use it for inputs tagged once. */
  pressed(key: string): boolean;
}

/** Radians for each pixel, and for each second of a stick at its edge. */
const turnRates = { mouse: 0.0024, finger: 0.006, stick: 3 };

/** Hold is a key that something keeps down, perhaps by an element. */
interface Hold {
  key: string;
  button: HTMLElement | undefined;
}

/**
 * Controls reads the keyboard, the mouse, a touch screen and gamepads as one. Any element with
 * `data-key="KeyE"` presses that key when it is touched or clicked, and has `data-held` meanwhile.
 */
export class Controls {
  readonly #surface: HTMLElement;
  readonly #options: ControlsOptions;
  readonly #thumbs: Thumbs;
  readonly #listeners = new Listeners();
  readonly #stop = new AbortController();
  /** By what holds them: a key, a mouse button, a finger or a gamepad's button. */
  readonly #holds = new Map<string, Hold>();
  /** Where each finger is that looks or points, by its id. */
  readonly #fingers = new Map<number, PointerEvent>();
  #stickFinger: number | undefined;
  #device: Device = "keyboard";
  #pressed = new Set<string>();
  #turn = { x: 0, y: 0 };
  #pointer: Reading["pointer"];
  #padDown: Pad["down"] = new Set();
  #readAt = performance.now();

  /** The surface is what the game is drawn on. */
  constructor(surface: HTMLElement, options: ControlsOptions = {}) {
    this.#surface = surface;
    this.#options = { stick: true, ...options };
    this.#thumbs = new Thumbs(options.stick ?? true, options.buttons ?? {});
    surface.style.touchAction = "none";
    document.body.append(this.#thumbs.root);
    this.#use(matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard");
    this.#listenToKeys();
    this.#listenToMouse();
    this.#listenToFingers();
    this.#on("blur", () => this.#releaseAll()); // no keyup comes to a page without the focus
  }

  /** What the player used last. For CSS it is also the `data-device` of the html element. */
  get device(): Device {
    return this.#device;
  }

  /** Returns what the player is doing. Call it on every frame, since gamepads are read only then. */
  read(): Reading {
    const pad = this.#readPads();
    const [pressed, turn] = [this.#pressed, this.#turn];
    [this.#pressed, this.#turn] = [new Set(), { x: 0, y: 0 }];
    const down = new Set([...pressed, ...[...this.#holds.values()].map(({ key }) => key)]);
    const any = (...keys: string[]) => Number(keys.some((key) => down.has(key)));
    const keys = {
      x: any("KeyD", "ArrowRight") - any("KeyA", "ArrowLeft"),
      y: any("KeyW", "ArrowUp") - any("KeyS", "ArrowDown"),
    };
    return {
      move: add(keys, add(this.#thumbs.axes, pad.left)),
      aim: pad.right,
      turn,
      pointer: this.#device === "gamepad" ? undefined : this.#pointer,
      held: (key) => down.has(key),
      pressed: (key) => pressed.has(key),
    };
  }

  /** Listens for a key to go down, as one that opens a menu. It returns a function that removes the listener. */
  onPress(key: string, listener: () => void): () => void {
    return this.#listeners.add(`press ${key}`, listener);
  }

  /** Listens for any key to go down or up between readings, so that a page can set its input without waiting for a slow frame. */
  onChange(listener: () => void): () => void {
    return this.#listeners.add("change", listener);
  }

  /** Stops listening, and takes the stick and the buttons off the screen. */
  remove(): void {
    this.#stop.abort();
    this.#releaseAll();
    this.#thumbs.root.remove();
  }

  #on<Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void): void {
    addEventListener(type, listener, { signal: this.#stop.signal });
  }

  #listenToKeys(): void {
    this.#on("keydown", (event) => {
      const [target] = event.composedPath();
      const typing = target instanceof HTMLElement && target.matches(":read-write, select");
      if (typing || event.metaKey) return; // macOS sends no keyup under that key
      if (event.code === "Space" || event.code.startsWith("Arrow")) event.preventDefault();
      if (event.repeat) return;
      this.#use("keyboard");
      this.#change(event.code, { key: event.code, button: undefined });
    });
    this.#on("keyup", ({ code }) => this.#change(code, undefined));
  }

  /** Pointer events would not do, since they tell only of the first button of several. */
  #listenToMouse(): void {
    const captured = () => document.pointerLockElement === this.#surface;
    this.#on("mousedown", (event) => {
      const [source, button] = [`Mouse${event.button}`, buttonOf(event)];
      if (!button && event.target !== this.#surface) return;
      this.#use("keyboard");
      if (!button && !this.#options.look) this.#point(event, "keyboard");
      if (button || captured() || !this.#options.look) {
        this.#change(source, { key: button?.dataset.key ?? source, button });
      } else {
        // A browser refuses for a moment after Escape, and the next click asks again.
        this.#surface.requestPointerLock?.()?.catch(() => {});
      }
    });
    this.#on("mouseup", ({ button }) => this.#change(`Mouse${button}`, undefined));
    this.#on("mousemove", (event) => {
      if (captured()) this.#turnBy(event.movementX, -event.movementY, turnRates.mouse);
      else if (event.target === this.#surface && !this.#options.look) this.#point(event, "keyboard");
    });
    this.#on("contextmenu", (event) => {
      if (event.target === this.#surface || buttonOf(event)) event.preventDefault();
    });
  }

  #listenToFingers(): void {
    const { look, stick } = this.#options;
    this.#on("pointerdown", (event) => {
      const button = buttonOf(event);
      if (event.pointerType === "mouse" || (!button && event.target !== this.#surface)) return;
      event.preventDefault(); // or the browser would act out a mouse too
      this.#use("touch");
      const { left, width } = this.#surface.getBoundingClientRect();
      if (stick && !button && this.#stickFinger === undefined && event.clientX < left + width / 2) {
        this.#stickFinger = event.pointerId;
        this.#thumbs.grab(event);
        return;
      }
      // A finger on a button looks too, so that one thumb can aim as it fires.
      if (look || !button) this.#fingers.set(event.pointerId, event);
      if (!look && !button) this.#point(event, "touch");
      if (!look || button) this.#change(`Finger${event.pointerId}`, { key: button?.dataset.key ?? "Mouse0", button });
    });
    this.#on("pointermove", (event) => {
      if (event.pointerId === this.#stickFinger) this.#thumbs.push(event);
      const last = this.#fingers.get(event.pointerId);
      if (!last) return;
      this.#fingers.set(event.pointerId, event);
      if (look) this.#turnBy(event.clientX - last.clientX, last.clientY - event.clientY, turnRates.finger);
      else this.#point(event, "touch");
    });
    const lift = ({ pointerId }: PointerEvent) => {
      if (pointerId === this.#stickFinger) this.#releaseStick();
      this.#fingers.delete(pointerId);
      this.#change(`Finger${pointerId}`, undefined);
    };
    this.#on("pointerup", lift);
    this.#on("pointercancel", lift);
  }

  #readPads(): Pad {
    const [pad, before, now] = [readPads(), this.#padDown, performance.now()];
    const seconds = Math.min((now - this.#readAt) / 1000, 0.25);
    [this.#padDown, this.#readAt] = [pad.down, now];
    if (pad.down.size > 0 || pad.left.x || pad.left.y || pad.right.x || pad.right.y) this.#use("gamepad");
    // A small tilt turns very slowly, for aiming.
    const { x, y } = pad.right;
    if (this.#options.look) this.#turnBy(x, y, Math.hypot(x, y) * turnRates.stick * seconds);
    for (const name of new Set([...before, ...pad.down])) {
      const key = this.#options.gamepad?.[name];
      if (!key || before.has(name) === pad.down.has(name)) continue;
      this.#hold(`Pad${name}`, pad.down.has(name) ? { key, button: undefined } : undefined);
    }
    return pad;
  }

  #turnBy(x: number, y: number, rate: number): void {
    this.#turn.x += x * rate;
    this.#turn.y += y * rate;
  }

  #point({ clientX: x, clientY: y }: MouseEvent, device: Device): void {
    this.#use(device);
    this.#pointer = { x, y };
  }

  #use(device: Device): void {
    const { dataset } = document.documentElement;
    this.#device = device;
    if (dataset.device !== device) dataset.device = device;
    this.#thumbs.root.toggleAttribute("hidden", device !== "touch");
  }

  #change(source: string, hold: Hold | undefined): void {
    if (!hold && !this.#holds.has(source)) return;
    this.#hold(source, hold);
    this.#listeners.tell("change", undefined);
  }

  /** Has a source hold a key, or nothing. */
  #hold(source: string, hold: Hold | undefined): void {
    this.#holds.get(source)?.button?.removeAttribute("data-held");
    this.#holds.delete(source);
    if (!hold) return;
    this.#holds.set(source, hold);
    this.#pressed.add(hold.key);
    hold.button?.setAttribute("data-held", "");
    this.#listeners.tell(`press ${hold.key}`, undefined);
  }

  #releaseStick(): void {
    this.#stickFinger = undefined;
    this.#thumbs.letGo();
  }

  #releaseAll(): void {
    for (const source of [...this.#holds.keys()]) this.#hold(source, undefined);
    this.#fingers.clear();
    this.#releaseStick();
  }
}

/** Returns the element with a `data-key` that an event is on. */
function buttonOf(event: Event): HTMLElement | undefined {
  return event.composedPath().find((at): at is HTMLElement => at instanceof HTMLElement && !!at.dataset.key);
}
