import * as THREE from "three";
import type { ArenaClient } from "../game";
import type { Character } from "../kit";
import type { Verdict } from "../rules.gen";
import { type Flashes, glow } from "./flashes";

/** hull is the outline of a standing character's hitbox. */
function hull(colour: string, segments: number, opacity: number) {
  const mesh = glow(new THREE.CapsuleGeometry(0.3, 1, 3, segments).translate(0, 0.8, 0), colour, opacity);
  mesh.material.wireframe = true;
  return mesh;
}

/** XRay shows what the netcode does: where the server last had the player, and how it judged each shot. */
export class XRay extends THREE.Group {
  showGhost = true;
  showShots = false;
  private readonly ghost = hull("white", 8, 0.4);

  constructor(
    client: ArenaClient,
    private readonly flashes: Flashes,
  ) {
    super();
    this.add(this.ghost);
    client.on("verdict", ({ value, predicted }) => this.mark(value, predicted));
    client.onConfirm("verdict", ({ value }) => this.mark(value, false));
  }

  update(own: Character | undefined): void {
    const verified = own?.verifiedPose?.position;
    if (verified) this.ghost.position.copy(verified);
    // It would only clutter a character that it agrees with.
    this.ghost.visible = this.showGhost && !!verified && this.ghost.position.distanceTo(own.pose.position) > 0.5;
  }

  /** mark draws a target as the shooter saw it, in solid blue, or as the server rewound it, in red wire. */
  private mark({ seen, position }: Verdict, byShooter: boolean): void {
    if (!this.showShots || !seen || document.hidden) return;
    const opacity = byShooter ? 0.5 : 1;
    const mark = hull(byShooter ? "#19a7ff" : "#ff2a2a", 10, opacity);
    mark.material.wireframe = !byShooter;
    mark.position.copy(position);
    this.flashes.show(mark, 3, (t) => (mark.material.opacity = opacity * (1 - t ** 4)));
  }
}
