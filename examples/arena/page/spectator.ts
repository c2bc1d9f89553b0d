import type { PerspectiveCamera } from "three";
import type { Controls } from "./controls";
import type { ArenaClient, ArenaView } from "./game";
import { byId, setText } from "./hud/dom";
import { playerName } from "./kit";
import { direction } from "./scene/camera";

/** How fast a free camera flies, in metres a second. */
const speed = 12;

/** announceDelay tells a spectator why it may have to wait. */
export function announceDelay(client: ArenaClient): void {
  client.onSpectating(({ delay }) => {
    byId("spectator").hidden = false;
    setText(byId("watching"), "Waiting for the match");
    setText(byId("delay"), delay > 0 ? `${Math.round(delay)} s behind` : "Live");
  });
}

/** Spectator lets one who only watches choose a player, or fly about. */
export class Spectator {
  /** Roaming means that it has the camera. */
  roaming = false;
  private following = 0;

  constructor(
    private readonly client: ArenaClient,
    private readonly controls: Controls,
    private readonly camera: PerspectiveCamera,
  ) {
    const { devices } = controls;
    devices.onPress("KeyQ", () => this.turn(-1));
    devices.onPress("KeyE", () => this.turn(1));
    devices.onPress("KeyF", () => {
      if (this.roaming) this.turn(0);
      else this.roaming = true;
    });
  }

  update(view: ArenaView, dt: number): void {
    this.following = view.following || this.following;
    if (this.roaming) this.fly(dt);
    const player = view.following ? `Watching ${playerName(this.client, view.following)}` : "Nobody is playing";
    setText(byId("watching"), this.roaming ? "Free camera" : player);
  }

  /** turn follows the player that is some places further on in the roster. */
  private turn(by: number): void {
    const { roster } = this.client;
    const place = roster.findIndex(({ id }) => id === this.following);
    this.following = roster.at((place + by) % roster.length)?.id ?? 0;
    this.client.following = this.following;
    this.roaming = false;
  }

  private fly(dt: number): void {
    const { camera, controls } = this;
    const { yaw, pitch, move } = controls;
    const [ahead, step] = [direction(yaw, pitch), speed * dt];
    camera.position
      .addScaledVector(ahead, step * move.y)
      .addScaledVector(direction(yaw - Math.PI / 2, 0), step * move.x);
    camera.position.y += step * (Number(controls.isDown("Space")) - Number(controls.isDown("KeyC")));
    camera.lookAt(ahead.add(camera.position));
    camera.updateMatrixWorld();
    this.client.roam(camera.position);
  }
}
