import type { Controls } from "../controls";
import type { Guide } from "../guide";
import { lookOf, title } from "../looks";
import type { Belongings, Item } from "../rules.gen";
import { byId, fingerprint, freeMouse, icon, make } from "./dom";

/** Equipment is the panel of what is worn and carried. A click travels in the input, so it is predicted. */
export class Equipment {
  /** onDrop, if set, takes a right click on an item of the bag. */
  onDrop: ((item: Item) => void) | undefined;
  private shown = "";

  constructor(
    private readonly guide: Guide,
    private readonly controls: Controls,
  ) {
    const panel = byId("equipment");
    controls.devices.onPress("KeyI", () => {
      panel.hidden = !panel.hidden;
      if (panel.hidden) return;
      byId("help").hidden = true;
      freeMouse();
    });
    byId("scene").addEventListener("pointerdown", () => (panel.hidden = true));
  }

  update(items: Belongings): void {
    // Rebuilding the buttons under the pointer would lose a click.
    const contents = fingerprint(items);
    if (contents === this.shown) return;
    this.shown = contents;
    byId("worn").replaceChildren(...items.equipment.map((item) => this.button(item, { unequip: item.id })));
    byId("bag").replaceChildren(...items.inventory.map((item) => this.button(item, { equip: item.id })));
  }

  private button(item: Item, request: Controls["request"]): HTMLElement {
    const button = itemButton(this.guide, item);
    // By the second click of a double click, the next item has taken this one's place.
    button.onclick = ({ detail: clicks }) => {
      if (clicks <= 1) this.controls.request = request;
    };
    button.oncontextmenu = (event) => {
      event.preventDefault();
      if (request.equip) this.onDrop?.(item);
    };
    return button;
  }
}

/** itemButton shows an item's picture, name and rolls. */
export function itemButton(guide: Guide, item: Pick<Item, "item" | "count" | "seed" | "rolls">): HTMLButtonElement {
  const { name = "", slot } = guide.items.get(item.item) ?? {};
  const picture = icon(name);
  picture.style.color = lookOf(name).colour;
  const detail = slot ? guide.bonuses(item) : `${item.count} left`;
  const button = make("button", "item", picture, make("b", "", title(name)), make("small", "", detail));
  button.dataset.name = name;
  return button;
}
