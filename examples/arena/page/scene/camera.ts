import { MathUtils, type PerspectiveCamera, Vector3 } from "three";
import type { Controls } from "../controls";
import type { Aim, Guide } from "../guide";
import type { Character } from "../kit";

/** The camera is a ball, which is wider than its near plane, so it never sees into a wall. */
const radius = 0.2;
/** It hangs to the right of the head and above it, which leaves the crosshair clear. */
const [shoulder, rise] = [0.65, 0.4];
const sightRange = 100;

/** direction returns the unit vector of an aim. */
export function direction(yaw: number, pitch: number): Vector3 {
  return new Vector3().setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw);
}

/** Boom holds the camera behind a character. */
export class Boom {
  private readonly head = new Vector3();
  private height = 1.35;
  private length = 0;

  constructor(
    private readonly camera: PerspectiveCamera,
    private readonly controls: Pick<Controls, "yaw" | "pitch" | "distance">,
    private readonly guide: Guide,
  ) {}

  follow({ pose, state }: Character, dt: number): void {
    const height = state.motion.crouched ? 0.55 : 1.35;
    this.height = MathUtils.damp(this.height, height, 14, dt);
    const middle = new Vector3(0, 0.4, 0).add(pose.position);
    this.head.copy(this.reach(middle, new Vector3(0, this.height + (state.mount ? 0.1 : -0.4), 0)));
    this.swing(dt);
  }

  /** aim finds what is under the crosshair, leaving out whatever is behind the character. */
  aim(shooter: number): Aim {
    this.swing(0);
    const forward = direction(this.controls.yaw, this.controls.pitch);
    const from = this.camera.position.clone().addScaledVector(forward, this.length);
    return this.guide.aim(from, forward.multiplyScalar(sightRange), shooter);
  }

  /** swing points the camera. The boom gives way to a wall at once, and grows back gently. */
  private swing(dt: number): void {
    const { yaw, pitch, distance } = this.controls;
    const forward = direction(yaw, pitch);
    const pivot = this.reach(
      this.head,
      direction(yaw - Math.PI / 2, 0)
        .multiplyScalar(shoulder)
        .setY(rise),
    );
    const room = this.reach(pivot, forward.clone().multiplyScalar(-distance)).distanceTo(pivot);
    this.length = Math.min(room, MathUtils.damp(this.length, room, 6, dt));
    this.camera.position.copy(pivot).addScaledVector(forward, -this.length);
    this.camera.lookAt(pivot.add(forward));
    this.camera.updateMatrixWorld();
  }

  /** reach returns where the camera would stop, just short of anything in its way. */
  private reach(from: Vector3, motion: Vector3): Vector3 {
    const free = Math.max(this.guide.clearance(from, motion, radius) - 0.01, 0);
    return motion.setLength(free).add(from);
  }
}
