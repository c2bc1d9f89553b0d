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

  constructor(name: string, key = "") {
    const label = make("small", "", title(name).replace(/ .*/, ""));
    this.root = make("div", "slot", icon(name), make("kbd", "", key), label, this.seconds, this.count);
    this.root.dataset.name = name;
    this.root.style.setProperty("--tint", lookOf(name).colour);
  }

  /** show shades a share of the slot, with the seconds that are left and a count. */
  show(shaded: number, seconds: number, count = ""): void {
    this.root.style.setProperty("--wait", shaded.toFixed(3));
    setText(this.seconds, seconds >= 0.5 && seconds < 100 ? `${Math.ceil(seconds)}` : "");
    setText(this.count, count);
  }
}
