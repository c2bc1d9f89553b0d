import type { Controls } from "../controls";
import type { Guide } from "../guide";
import { lookOf, title } from "../looks";
import type { Belongings, Item } from "../rules.gen";
import { byId, icon, make } from "./dom";

/** Equipment is the panel of what is worn and carried. A click travels in the input, so it is predicted. */
export class Equipment {
  private shown = "";

  constructor(
    private readonly guide: Guide,
    private readonly controls: Controls,
  ) {
    const panel = byId("equipment");
    addEventListener("keydown", ({ code, repeat }) => {
      if (code !== "KeyI" || repeat) return;
      panel.hidden = !panel.hidden;
      if (!panel.hidden) document.exitPointerLock();
    });
    document.addEventListener("pointerlockchange", () => (panel.hidden ||= document.pointerLockElement !== null));
  }

  update(items: Belongings): void {
    // Rebuilding the buttons under the pointer would lose a click.
    const contents = JSON.stringify(items);
    if (contents === this.shown) return;
    this.shown = contents;
    byId("worn").replaceChildren(...items.equipment.map((item) => this.button(item, { unequip: item.id })));
    byId("bag").replaceChildren(...items.inventory.map((item) => this.button(item, { equip: item.id })));
  }

  private button(item: Item, request: Controls["request"]): HTMLElement {
    const { name = "", slot } = this.guide.items.get(item.item) ?? {};
    const picture = icon(name);
    picture.style.color = lookOf(name).colour;
    const detail = slot ? this.guide.bonuses(item) : `${item.count} left`;
    const button = make("button", "", picture, make("b", "", title(name)), make("small", "", detail));
    button.dataset.name = name;
    button.disabled = !slot;
    button.onclick = () => (this.controls.request = request);
    return button;
  }
}
