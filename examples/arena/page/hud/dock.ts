import type { Stats } from "foretick";
import type { Binding, Controls } from "../controls";
import type { Guide } from "../guide";
import type { Ability } from "../guide.gen";
import type { KitState } from "../kit";
import { pool, resource, ticksBetween } from "../kit";
import { title } from "../looks";
import type { Buff } from "../rules.gen";
import { Troupe } from "../troupe";
import { byId, fill, Slot } from "./dom";

/** Dock is the resource bars, the hotbar and the buffs. It shows the predicted state, so it answers a press at once. */
export class Dock {
  private readonly slots = new Troupe<Binding & { id: number }, Slot>(
    ({ name, code }) => place(new Slot(name, code), "hotbar"),
    (slot) => slot.root.remove(),
  );

  private readonly buffs = new Troupe<Buff & { id: number }, Slot>(
    ({ buff }) => place(new Slot(this.guide.buffs.get(buff)?.name ?? ""), "buffs"),
    (slot) => slot.root.remove(),
  );

  constructor(
    private readonly guide: Guide,
    private readonly controls: Controls,
  ) {}

  update(self: KitState, stats: Stats): void {
    for (const [name, place] of Object.entries(pool)) {
      const { current, max } = resource(self, place);
      fill(byId(name), current / Math.max(max, 1), `${Math.ceil(current)} / ${max}`);
    }
    // Abilities and items are numbered apart, so items count down from zero here.
    for (const [slot, binding] of this.slots.match(
      this.controls.bindings.map((b) => ({ ...b, id: b.ability - b.item })),
    )) {
      this.showSlot(slot, binding, self, stats);
    }
    for (const [slot, { buff, stacks, expires }] of this.buffs.match(self.buffs.map((b) => ({ ...b, id: b.buff })))) {
      const definition = this.guide.buffs.get(buff);
      const seconds = definition?.permanent ? 0 : ticksBetween(stats.predictedTick, expires) / stats.tickRate;
      slot.root.classList.toggle("debuff", definition?.debuff);
      slot.describe("", `${title(definition?.name)}\n${definition?.debuff ? "A harmful effect" : "A helpful effect"}`);
      slot.show(0, seconds, stacks > 1 ? `×${stacks}` : "");
    }
  }

  private showSlot(slot: Slot, { name, ability, item, code }: Binding, self: KitState, stats: Stats): void {
    const wait = item
      ? self.itemCooldowns.find(({ of }) => of === item)
      : self.cooldowns.find(({ of }) => of === ability);
    const left = wait ? Math.max(wait.length - ticksBetween(wait.start, stats.predictedTick), 0) : 0;
    const charges = self.items.inventory.reduce((sum, stack) => sum + (stack.item === item ? stack.count : 0), 0);
    slot.show(left / (wait?.length ?? 1), left / stats.tickRate, item ? `${charges}` : "");

    const costs = this.guide.abilities.get(ability);
    slot.describe(
      this.controls.nameOf(code),
      [title(name), ...(costs ? notesOn(costs) : ["Uses one from the bag"])].join("\n"),
    );
    const short = (of: "mana" | "stamina") => resource(self, pool[of]).current < (costs?.[of] ?? 0);
    const inUse = item ? self.casting.item === item : [self.casting.ability, self.mount].includes(ability);
    slot.root.classList.toggle("lacking", item ? charges === 0 : short("mana") || short("stamina"));
    slot.root.classList.toggle("active", inUse || this.controls.isDown(code));
  }
}

/** notesOn returns the lines of an ability's tooltip. */
function notesOn({ variant, mana, stamina, reach, splash, mount, melee, onSelf }: Ability): string[] {
  const each = variant === "channelled" ? " a tick" : "";
  return [
    variant === "charged" && "Hold to charge, and let go to fire",
    variant === "channelled" && "Hold to keep it on",
    mount && "Press again to dismount",
    melee && "Strikes what is right in front of you",
    onSelf && "Acts on you",
    reach > 0 && `Reaches ${reach} m`,
    splash > 0 && `Hits all within ${splash} m`,
    mana > 0 && `Costs ${mana} mana${each}`,
    stamina > 0 && `Costs ${stamina} stamina${each}`,
  ].filter((note) => note !== false);
}

function place(slot: Slot, parent: string): Slot {
  byId(parent).append(slot.root);
  return slot;
}
