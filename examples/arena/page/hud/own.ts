import type { Controls } from "../controls";
import type { Aim, Guide } from "../guide";
import { castProgress, type KitClient, type KitState, pool, resource } from "../kit";
import { lookOf, title } from "../looks";
import { Dock } from "./dock";
import { byId, fill, setText } from "./dom";
import { Equipment } from "./equipment";

/** Self is the player's character, with the ticks for which it has been dead. */
type Self = KitState & { down: number };

/** Own is the part of the HUD that shows the player's own character. */
export class Own {
  readonly equipment: Equipment;
  private readonly dock: Dock;
  private health = 0;

  constructor(
    private readonly client: KitClient,
    private readonly guide: Guide,
    controls: Controls,
  ) {
    this.dock = new Dock(guide, controls);
    this.equipment = new Equipment(guide, controls);
  }

  update(self: Self | undefined, aim?: Aim): void {
    byId("own").hidden = !self;
    if (!self) return;
    this.dock.update(self, this.client.stats);
    this.equipment.update(self.items);
    this.showCast(self);
    this.showHealth(self);
    byId("crosshair").classList.toggle("on-target", !!aim?.target);
  }

  private showCast(self: Self): void {
    const ability = this.guide.abilities.get(self.casting.ability);
    const name = ability?.name ?? this.guide.items.get(self.casting.item)?.name;
    const [bar, progress] = [byId("cast"), castProgress(self, this.client.stats.predictedTick)];
    bar.hidden = name === undefined;
    bar.style.setProperty("--tint", lookOf(name).colour);
    const charged = ability?.variant === "charged" && progress === 1;
    fill(bar, ability?.variant === "channelled" ? 1 - progress : progress, charged ? "Release!" : title(name));
  }

  private showHealth(self: Self): void {
    const { current } = resource(self, pool.health);
    if (current < this.health)
      byId("wound").animate({ opacity: [Math.min(0.3 + (this.health - current) / 25, 1), 0] }, 450);
    this.health = current;

    const wait = this.guide.respawnSeconds - self.down / this.client.stats.tickRate;
    byId("death").hidden = !self.dead;
    setText(byId("wait"), `Back in ${Math.max(Math.ceil(wait), 1)}`);
  }
}
