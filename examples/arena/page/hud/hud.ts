import type { Camera } from "three";
import type { Controls } from "../controls";
import type { ArenaClient, ArenaView } from "../game";
import type { Aim, Guide } from "../guide";
import type { Battle } from "../scene/battle";
import { byId } from "./dom";
import { showHelp } from "./help";
import { Labels, nameOf } from "./labels";
import { Own } from "./own";
import { announce, Scores } from "./scores";

/** Hud is all that is drawn over the scene. */
export class Hud {
  private readonly own: Own;
  private readonly labels: Labels;
  private readonly scores: Scores;
  /** The id of the character whose HUD it is. */
  private self = 0;

  constructor(client: ArenaClient, guide: Guide, controls: Controls, battle: Battle, camera: Camera) {
    this.own = new Own(client, guide, controls);
    this.labels = new Labels(client, guide, battle, camera);
    this.scores = new Scores(client);

    showHelp(controls, !client.playback && !client.spectating); // a spectator has no controls
    client.on("death", ({ entity, value }) => {
      const [victim, killer] = [entity, value.killer].map((id) => battle.figure(id)?.character);
      if (!victim) return;
      const name = nameOf(client, guide, victim);
      const how = value.head ? " with a head shot" : "";
      announce(killer ? `${nameOf(client, guide, killer)} defeated ${name}${how}` : `${name} died`);
    });
    for (const hit of ["shot", "impact"] as const) {
      client.on(hit, ({ entity, value }) => {
        if (value.head && entity === this.self) byId("head-shot").animate({ opacity: [1, 1, 0] }, 900);
      });
    }
  }

  update(view: ArenaView, dt: number, aim?: Aim): void {
    const own = view.following ? view.followed("player") : view.own("player");
    this.self = own?.id ?? 0;
    this.labels.update(view, this.self, dt);
    this.scores.update(view);
    this.own.update(own?.state, aim);
  }
}
