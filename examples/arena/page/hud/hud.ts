import type { Camera } from "three";
import type { Controls } from "../controls";
import type { ArenaClient, ArenaView } from "../game";
import type { Aim, Guide } from "../guide";
import type { Battle } from "../scene/battle";
import { showHelp } from "./help";
import { Labels, nameOf } from "./labels";
import { Own } from "./own";
import { announce, Scores } from "./scores";

/** Hud is all that is drawn over the scene. */
export class Hud {
  private readonly own: Own;
  private readonly labels: Labels;
  private readonly scores: Scores;

  constructor(client: ArenaClient, guide: Guide, controls: Controls, battle: Battle, camera: Camera) {
    this.own = new Own(client, guide, controls);
    this.labels = new Labels(client, guide, battle, camera);
    this.scores = new Scores(client);

    showHelp(controls, !client.playback && !client.spectating); // a spectator has no controls
    client.on("death", ({ entity, value }) => {
      const [victim, killer] = [entity, value.killer].map((id) => battle.figure(id)?.character);
      if (!victim) return;
      const name = nameOf(client, guide, victim);
      announce(killer ? `${nameOf(client, guide, killer)} defeated ${name}` : `${name} died`);
    });
  }

  update(view: ArenaView, dt: number, aim?: Aim): void {
    const own = view.following ? view.followed("player") : view.own("player");
    this.labels.update(view, own?.id ?? 0, dt);
    this.scores.update(view);
    this.own.update(own?.state, aim);
  }
}
