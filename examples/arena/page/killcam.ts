import type { KillCam as Footage } from "foretick";
import { Group, type PerspectiveCamera, Vector3 } from "three";
import type { Controls } from "./controls";
import type { ArenaClient, ArenaView, schema } from "./game";
import type { Guide } from "./guide";
import { byId, fill, setText } from "./hud/dom";
import { nameOf } from "./hud/labels";
import { type Character, characters, headingOf, type KitClient } from "./kit";
import type { Death } from "./rules.gen";
import { Battle } from "./scene/battle";
import { Boom, direction } from "./scene/camera";
import { Flashes } from "./scene/flashes";
import { Sparks } from "./scene/sparks";

/** How high above its feet a character's shots start, standing and crouched. */
const eyeHeights = [1.45, 0.65] as const;
/** How fast effects run while the kill cam stands still, so that the last shot stays in the air. */
const slowMotion = 0.1;

/** KillCam draws the player's death again, from behind the killer. It has a battle of its own for that. */
export class KillCam extends Group {
  private readonly sparks = new Sparks();
  private readonly flashes = new Flashes();
  private readonly look = { yaw: 0, pitch: 0, distance: 3 };
  private readonly battle: Battle;
  private readonly boom: Boom;
  private death: Death = { killer: 0, head: false };
  /** The last shot that struck a body. Its end is more exact than the aim that others are sent. */
  private hit = { tick: -1, target: 0, end: new Vector3() };

  constructor(
    private readonly client: ArenaClient,
    private readonly guide: Guide,
    controls: Controls,
    private readonly camera: PerspectiveCamera,
  ) {
    super();
    this.battle = new Battle(pastOf(client), guide, this.sparks, this.flashes);
    this.boom = new Boom(camera, this.look, guide);
    this.add(this.battle, this.flashes, this.sparks);
    client.onKillCam("shot", ({ tick, value: { target, from, path } }) => {
      if (target) this.hit = { tick, target, end: new Vector3().addVectors(from, path) };
    });
    controls.devices.onPress("Space", () => client.skipKillCam());
  }

  /** died notes who killed the player, and how. */
  died(death: Death): void {
    this.death = death;
  }

  /** update draws the kill cam and takes the camera, if one is playing. It returns what it drew. */
  update(view: ArenaView, dt: number): Footage<typeof schema> | undefined {
    const own = view.own("player");
    const footage = own?.state.dead ? view.killCam : undefined;
    if (view.killCam && !footage) this.client.skipKillCam(); // the player is back in the fight
    this.visible = !!footage;
    byId("kill-cam").hidden = !footage;
    const step = footage?.holding ? slowMotion * dt : dt;
    this.flashes.update(step);
    this.sparks.update(step);
    if (!footage) {
      this.battle.forget();
      return undefined;
    }

    const cast = characters(footage);
    const [killer, victim] = [this.death.killer, own?.id].map((id) => cast.find((character) => character.id === id));
    const subject = killer ?? victim;
    this.battle.update(footage, step);
    if (subject) this.lookAs(subject, victim, dt);
    const { tick, target, end } = this.hit;
    if (footage.holding && tick === footage.moment && target === victim?.id) this.camera.lookAt(end);
    this.camera.updateMatrixWorld();
    this.battle.clearView(this.camera.position);

    const foe = killer === victim ? undefined : killer;
    const how = this.death.head ? "Head shot" : "Defeated";
    setText(byId("killer"), foe ? `${how} by ${nameOf(this.client, this.guide, foe)}` : "You died");
    byId("kill-cam").classList.toggle("holding", footage.holding);
    fill(byId("kill-cam"), footage.progress);
    return footage;
  }

  /** lookAs looks over a character's shoulder, at the point of its aim that is as far away as the victim. */
  private lookAs(subject: Character, victim: Character | undefined, dt: number): void {
    const { pose, state } = subject;
    Object.assign(this.look, headingOf(subject));
    this.boom.follow(subject, dt);
    const eye = new Vector3(0, eyeHeights[state.motion.crouched ? 1 : 0], 0).add(pose.position);
    const { x, z } = victim && victim !== subject ? eye.clone().sub(victim.pose.position) : { x: 20, z: 0 };
    const reach = Math.max(Math.hypot(x, z), 1) / Math.max(Math.cos(this.look.pitch), 0.3);
    this.camera.lookAt(eye.addScaledVector(direction(this.look.yaw, this.look.pitch), reach));
  }
}

/** pastOf returns a client that hears the kill cam's events, and has no character of its own. */
function pastOf(client: ArenaClient): KitClient {
  return {
    player: -1,
    roster: [],
    stats: client.stats,
    call: client.call.bind(client),
    on: client.onKillCam.bind(client),
  };
}
