import * as THREE from "three";
import type { Controls } from "./arena/page/controls";
import { box, discard, part } from "./arena/page/scene/shapes";
import { Troupe } from "./arena/page/troupe";
import type { ValeClient, ValeView } from "./game";
import type { Door } from "./rules.gen";

function leaf({ size: { x, y, z } }: Door): THREE.Object3D {
  const band = (height: number) => box("#30303c", [x, 0.18, z + 0.06], [0, height * y, 0]);
  const solids = [box("#7a5232", [x, y, z], [0, 0, 0]), band(-0.3), band(0), band(0.3)];
  return part(new THREE.MeshLambertMaterial({ vertexColors: true }), [0, 0, 0], solids);
}

/** Doors draws the level's doors. E opens or closes the one within reach. */
export class Doors extends THREE.Group {
  /** AtHand is the door within reach, or 0. */
  atHand = 0;
  private readonly leaves = new Troupe<{ id: number; state: Door }, THREE.Object3D>(({ state }) => {
    const mesh = leaf(state);
    this.add(mesh);
    return mesh;
  }, discard);

  constructor(
    private readonly client: ValeClient,
    controls: Controls,
  ) {
    super();
    controls.devices.onPress("KeyE", () => (controls.request = { door: this.atHand }));
  }

  update(view: ValeView): void {
    const [doors, own] = [view.all("door"), view.own("player")];
    this.leaves.match(doors);
    for (const { id, pose } of doors) {
      this.leaves.get(id)?.position.copy(pose.position);
      this.leaves.get(id)?.quaternion.copy(pose.rotation);
    }
    this.atHand = own && doors.length > 0 ? (this.client.call("door", "numbers", [own.id])[0] ?? 0) : 0;
  }
}
