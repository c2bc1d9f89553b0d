import { Group } from "three";
import { bind, Controls } from "./controls";
import type { ArenaClient, ArenaView } from "./game";
import { type Aim, Guide } from "./guide";
import { Hud } from "./hud/hud";
import { KillCam } from "./killcam";
import { type Character, headingOf } from "./kit";
import { Battle } from "./scene/battle";
import { Boom } from "./scene/camera";
import { Flashes } from "./scene/flashes";
import { Sparks } from "./scene/sparks";
import type { Stage } from "./scene/stage";
import { Terrain } from "./scene/terrain";
import { XRay } from "./scene/xray";
import { Spectator } from "./spectator";

/** Arena is the whole game on the page, for a client that has joined. */
export class Arena {
  readonly controls: Controls;
  readonly xray: XRay;
  /** View is what the last frame drew. */
  view: ArenaView;

  private readonly guide: Guide;
  private readonly sparks = new Sparks();
  private readonly flashes = new Flashes();
  /** Present holds what a kill cam takes the place of. */
  private readonly present = new Group();
  private readonly terrain: Terrain;
  private readonly battle: Battle;
  private readonly boom: Boom;
  private readonly hud: Hud;
  private readonly killCam: KillCam;
  private readonly spectator: Spectator | undefined;
  private followed: Character | undefined;

  constructor(
    private readonly client: ArenaClient,
    readonly stage: Stage,
  ) {
    const guide = new Guide(client);
    this.guide = guide;
    this.controls = new Controls(stage.canvas, guide);
    this.terrain = new Terrain(guide.level(), this.sparks);
    this.battle = new Battle(client, guide, this.sparks, this.flashes);
    this.xray = new XRay(client, this.flashes);
    this.boom = new Boom(this.stage.camera, this.controls, guide);
    this.hud = new Hud(client, guide, this.controls, this.battle, this.stage.camera);
    this.killCam = new KillCam(client, guide, this.controls, this.stage.camera);
    this.spectator = client.spectating && new Spectator(client, this.controls, this.stage.camera);
    this.stage.scene.add(
      this.terrain,
      this.present.add(this.battle, this.xray, this.flashes, this.sparks),
      this.killCam,
    );
    this.view = client.frame();
    client.on("death", ({ entity, value }) => entity === this.view.own("player")?.id && this.killCam.died(value));
    // Ticks go on between frames, so a key does not wait for a slow one.
    this.controls.devices.onChange(() => client.status === "playing" && this.steer());
  }

  /** frame reads the controls, runs the game and draws it, dt seconds after the last frame. */
  frame(dt: number): void {
    const aim = this.steer();
    const view = this.client.frame();
    this.view = view;
    const own = view.own("player");
    const followed = this.spectator?.roaming ? undefined : (view.followed("player") ?? view.all("monster")[0]);
    if (followed && followed !== own) this.lookAs(followed, dt);
    this.follow(followed, dt);
    this.spectator?.update(view, dt);
    const past = this.killCam.update(view, dt);
    this.present.visible = !past;

    this.terrain.update(past ?? view, dt);
    this.flashes.update(dt);
    this.sparks.update(dt);
    this.battle.update(view, dt, aim);
    this.battle.clearView(this.stage.camera.position);
    this.xray.update(own);
    this.hud.update(view, dt, aim);
    this.stage.draw(dt, this.terrain.fogOf(own?.state.region.region));
  }

  /** steer sets the input. It aims at what is still on the screen, which is what the server will rewind to. */
  private steer(): Aim | undefined {
    this.controls.read();
    const own = this.view.own("player");
    if (!own) return undefined;
    const aim = this.boom.aim(own.id);
    this.controls.bindings = bind(this.guide, own.state);
    this.client.setInput("player", this.controls.input(own.state, aim));
    return aim;
  }

  /** lookAs turns a spectator's camera the way that a character looks. */
  private lookAs(character: Character, dt: number): void {
    const { yaw, pitch } = headingOf(character);
    const turn = yaw - this.controls.yaw;
    const share = 1 - Math.exp(-8 * dt);
    this.controls.yaw += share * Math.atan2(Math.sin(turn), Math.cos(turn));
    this.controls.pitch += share * (pitch - 0.2 - this.controls.pitch);
  }

  /** follow moves the camera. A character that has just appeared, or come back, faces the middle. */
  private follow(character: Character | undefined, dt: number): void {
    if (!character) return;
    const last = this.followed;
    if (last?.id !== character.id || (last.state.dead && !character.state.dead)) {
      const { x, z } = this.terrain.middle.clone().sub(character.pose.position);
      this.controls.yaw = Math.atan2(x, z);
    }
    this.followed = character;
    this.boom.follow(character, dt);
  }
}
