import { lookOf, title } from "../looks";

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`index.html has no #${id}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** setText leaves equal text alone, which spares the browser a layout on most frames. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** freeMouse lets the player point at a panel. A phone has no mouse to free. */
export function freeMouse(): void {
  if (document.pointerLockElement) document.exitPointerLock();
}

/** fingerprint returns text that changes when some state does. */
export function fingerprint(state: unknown): string {
  return JSON.stringify(state, (_, value) => (typeof value === "bigint" ? `${value}` : value));
}

export function icon(name: string): SVGElement {
  const svg = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [picture, strokes] = [svg("svg"), svg("path")];
  picture.setAttribute("viewBox", "0 0 24 24");
  strokes.setAttribute("d", lookOf(name).icon);
  picture.append(strokes);
  return picture;
}

/** fill sets how full a bar is, and any text on it. */
export function fill(bar: HTMLElement, share: number, text = ""): void {
  bar.style.setProperty("--share", share.toFixed(3));
  const label = bar.querySelector("span");
  if (label) setText(label, text);
}

/** Slot is the square of an ability, a consumable or a buff. */
export class Slot {
  readonly root: HTMLElement;
  private readonly seconds = make("b");
  private readonly count = make("em");
  private readonly key = make("kbd");

  /** A slot with a key presses that when it is touched or clicked. */
  constructor(name: string, code = "") {
    const label = make("small", "", title(name).replace(/ .*/, ""));
    this.root = make("div", "slot", icon(name), this.key, label, this.seconds, this.count);
    Object.assign(this.root.dataset, { name, key: code });
    this.root.style.setProperty("--tint", lookOf(name).colour);
  }

  /** describe sets the key in its corner, and its tooltip. */
  describe(key: string, tooltip: string): void {
    setText(this.key, key);
    if (this.root.title !== tooltip) this.root.title = tooltip;
  }

  /** show shades a share of the slot, with the seconds that are left and a count. */
  show(shaded: number, seconds: number, count = ""): void {
    this.root.style.setProperty("--wait", shaded.toFixed(3));
    setText(this.seconds, seconds >= 0.5 && seconds < 100 ? `${Math.ceil(seconds)}` : "");
    setText(this.count, count);
  }
}
