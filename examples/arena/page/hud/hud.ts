import type { Camera } from "three";
import type { Controls } from "../controls";
import { type ArenaClient, type ArenaView, castProgress, pool, resource } from "../game";
import type { Aim, Guide } from "../guide";
import { lookOf, title } from "../looks";
import type { Fighter } from "../rules.gen";
import type { Battle } from "../scene/battle";
import { Dock } from "./dock";
import { byId, fill, setText } from "./dom";
import { Equipment } from "./equipment";
import { Labels, nameOf } from "./labels";
import { announce, Scores } from "./scores";

/** Hud is all that is drawn over the scene. */
export class Hud {
  private readonly dock: Dock;
  private readonly equipment: Equipment;
  private readonly labels: Labels;
  private readonly scores: Scores;
  private health = 0;

  constructor(
    private readonly client: ArenaClient,
    private readonly guide: Guide,
    controls: Controls,
    battle: Battle,
    camera: Camera,
  ) {
    this.dock = new Dock(guide, controls);
    this.equipment = new Equipment(guide, controls);
    this.labels = new Labels(client, guide, battle, camera);
    this.scores = new Scores(client);

    const help = byId("help");
    help.hidden = client.playback !== undefined; // a spectator has no controls
    addEventListener("keydown", ({ code, repeat }) => {
      if (code === "KeyH" && !repeat) help.hidden = !help.hidden;
    });
    document.addEventListener("pointerlockchange", () => (help.hidden ||= document.pointerLockElement !== null));
    client.on("death", ({ entity, value }) => {
      const [victim, killer] = [entity, value.killer].map((id) => battle.figure(id)?.character);
      if (!victim) return;
      const name = nameOf(client, guide, victim);
      announce(killer ? `${nameOf(client, guide, killer)} defeated ${name}` : `${name} died`);
    });
  }

  update(view: ArenaView, dt: number, aim?: Aim): void {
    const own = view.own("player");
    this.labels.update(view, own?.id ?? 0, dt);
    this.scores.update(view);
    byId("own").hidden = !own;
    if (!own) return;
    this.dock.update(own.state, this.client.stats);
    this.equipment.update(own.state.items);
    this.showCast(own.state);
    this.showHealth(own.state);
    byId("crosshair").classList.toggle("on-target", !!aim?.target);
  }

  private showCast(self: Fighter): void {
    const ability = this.guide.abilities.get(self.casting.ability);
    const name = ability?.name ?? this.guide.items.get(self.casting.item)?.name;
    const [bar, progress] = [byId("cast"), castProgress(self, this.client.stats.predictedTick)];
    bar.hidden = name === undefined;
    bar.style.setProperty("--tint", lookOf(name).colour);
    const charged = ability?.variant === "charged" && progress === 1;
    fill(bar, ability?.variant === "channelled" ? 1 - progress : progress, charged ? "Release!" : title(name));
  }

  private showHealth(self: Fighter): void {
    const { current } = resource(self, pool.health);
    if (current < this.health)
      byId("wound").animate({ opacity: [Math.min(0.3 + (this.health - current) / 25, 1), 0] }, 450);
    this.health = current;

    const wait = this.guide.respawnSeconds - self.down / this.client.stats.tickRate;
    byId("death").hidden = !self.dead;
    setText(byId("wait"), `Back in ${Math.max(Math.ceil(wait), 1)}`);
  }
}
