import type { Input } from "./rules.gen.js";

type Control = "forward" | "back" | "left" | "right" | "boost" | "jump";

const keys: Partial<Record<string, Control>> = {
  KeyW: "forward",
  ArrowUp: "forward",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  ArrowLeft: "left",
  KeyD: "right",
  ArrowRight: "right",
  ShiftLeft: "boost",
  ShiftRight: "boost",
  Space: "jump",
};

/** Controls turns keys and fingers into the car's input. */
export class Controls {
  /** What each key or finger that is down holds. */
  readonly #held = new Map<string | number, Control>();
  #jumped = false;

  constructor(pad: HTMLElement) {
    addEventListener("keydown", (event) => {
      const control = keys[event.code];
      if (!control || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, control);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());

    pad.addEventListener("contextmenu", (event) => event.preventDefault());
    for (const button of pad.querySelectorAll("button")) {
      button.addEventListener("pointerdown", (event) => {
        button.releasePointerCapture(event.pointerId); // so that a thumb can slide to the next button
      });
      button.addEventListener("pointerenter", (event) => {
        if (event.buttons === 0) return;
        button.classList.add("held");
        this.#press(event.pointerId, button.dataset.control as Control);
      });
      button.addEventListener("pointerleave", (event) => {
        button.classList.remove("held");
        this.#held.delete(event.pointerId);
      });
    }
  }

  /** Returns the input for this frame. A jump is in it once, however short the press. */
  read(): Input {
    const held = [...this.#held.values()];
    const axis = (plus: Control, minus: Control) => Number(held.includes(plus)) - Number(held.includes(minus));
    const jump = this.#jumped;
    this.#jumped = false;
    return { throttle: axis("forward", "back"), steer: axis("left", "right"), boost: held.includes("boost"), jump };
  }

  #press(source: string | number, control: Control): void {
    this.#held.set(source, control);
    this.#jumped ||= control === "jump";
  }
}
