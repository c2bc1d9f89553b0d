import { element } from "./dom.js";
import { type Axes, tilt } from "./gamepad.js";

/** The pixels by which a thumb moves the stick all the way. */
const reach = 44;

const style = `
:host {
  all: initial; position: fixed; inset: 0; z-index: 900; pointer-events: none;
  -webkit-user-select: none; user-select: none; -webkit-touch-callout: none;
  --floor: calc(var(--foretick-controls-bottom, 24px) + env(safe-area-inset-bottom));
}
:host([hidden]), [hidden] { display: none !important; }
.stick, .stick i, button { box-sizing: border-box; border: 2px solid #fff6; border-radius: 50%; background: #11172466; }
.stick {
  position: absolute; left: calc(76px + env(safe-area-inset-left)); top: calc(100% - var(--floor) - 56px);
  width: 112px; height: 112px; margin: -56px;
}
.stick i { position: absolute; inset: 30px; background: #fff5; }
.buttons {
  position: absolute; right: calc(14px + env(safe-area-inset-right)); bottom: var(--floor);
  display: flex; flex-flow: row-reverse wrap-reverse; gap: 10px; width: 134px;
}
button {
  width: 62px; height: 62px; padding: 0; color: #fff; font: 600 13px system-ui, sans-serif;
  text-shadow: 0 1px 2px #000; pointer-events: auto; touch-action: none;
}
button[data-held] { background: #fff6; }
`;

/** Thumbs draws what a touch screen has in place of keys: a stick on the left, and buttons on the right. */
export class Thumbs {
  readonly root = element("div", { className: "foretick-controls" });
  /** Where the stick is held. */
  axes: Axes = { x: 0, y: 0 };

  readonly #knob = element("i");
  readonly #stick = element("div", { className: "stick" }, this.#knob);
  #middle = { x: 0, y: 0 };

  constructor(stick: boolean, labels: Record<string, string>) {
    const buttons = Object.entries(labels).map(([key, label]) => {
      const button = element("button", { type: "button", tabIndex: -1 }, label);
      button.dataset.key = key;
      return button;
    });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    const shadow = this.root.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#stick, element("div", { className: "buttons" }, ...buttons));
    this.#stick.hidden = !stick;
  }

  /** The stick comes to the thumb, since a player does not look for it. */
  grab({ clientX: x, clientY: y }: PointerEvent): void {
    this.#middle = { x, y };
    Object.assign(this.#stick.style, { left: `${x}px`, top: `${y}px` });
  }

  push({ clientX, clientY }: PointerEvent): void {
    this.#hold(tilt((clientX - this.#middle.x) / reach, (this.#middle.y - clientY) / reach));
  }

  letGo(): void {
    Object.assign(this.#stick.style, { left: "", top: "" });
    this.#hold({ x: 0, y: 0 });
  }

  #hold(axes: Axes): void {
    this.axes = axes;
    this.#knob.style.translate = `${axes.x * reach}px ${-axes.y * reach}px`;
  }
}
