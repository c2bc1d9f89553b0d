import * as THREE from "three";
import type { Controls } from "./arena/page/controls";
import { byId, make, setText } from "./arena/page/hud/dom";
import { pin } from "./arena/page/hud/labels";
import { lookOf, title } from "./arena/page/looks";
import { glow, orb } from "./arena/page/scene/flashes";
import { discard } from "./arena/page/scene/shapes";
import { Troupe } from "./arena/page/troupe";
import { nearest, type Pile, type ValeClient, type ValeView } from "./game";

/** A little less than the server allows. */
const reach = 2.8;

function label(className: string, text = ""): HTMLElement {
  return byId("labels").appendChild(make("div", className, text));
}

function nameOf({ gold, goods }: Pile["state"]): string {
  return gold ? `${gold} gold` : title(goods.item);
}

/** Ground draws what lies about, and the level's signs. F picks up the nearest loot. */
export class Ground extends THREE.Group {
  private readonly piles = new Troupe<Pile, { gem: THREE.Object3D; label: HTMLElement }>(
    ({ state }) => {
      const colour = state.gold ? "#ffcf5c" : lookOf(state.goods.item).colour;
      const gem = glow(new THREE.OctahedronGeometry(0.18), colour).add(orb(colour, 0.9));
      this.add(gem);
      return { gem, label: label("loot") };
    },
    ({ gem, label }) => {
      discard(gem);
      label.remove();
    },
  );
  private signs: { at: THREE.Vector3; label: HTMLElement }[] = [];
  private atHand: Pile | undefined;

  constructor(
    private readonly client: ValeClient,
    controls: Controls,
    private readonly camera: THREE.Camera,
  ) {
    super();
    controls.devices.onPress("KeyF", () => {
      if (this.atHand) controls.request = { pickUp: this.atHand.id };
    });
  }

  /** Offer says what F would pick up, if anything. */
  get offer(): string {
    return this.atHand ? `Pick up ${nameOf(this.atHand.state)}` : "";
  }

  /** enter forgets the last world, and reads the signs of this one. */
  enter(): void {
    this.piles.match([]);
    for (const sign of this.signs) sign.label.remove();
    const lines = this.client.call("signs", "text").split("\n").filter(Boolean);
    this.signs = lines.map((line) => {
      const words = line.split(" ");
      const at = new THREE.Vector3().fromArray(words.slice(0, 3).map(Number));
      return { at, label: label("sign", words.slice(3).join(" ")) };
    });
  }

  update(view: ValeView, dt: number): void {
    const own = view.own("player");
    this.atHand = own && nearest(view.all("loot"), own, reach);
    for (const [{ gem, label }, { state, pose }] of this.piles.match(view.all("loot"))) {
      gem.position.copy(pose.position).y += 0.35;
      gem.rotation.y += 2 * dt;
      setText(label, nameOf(state));
      pin(this.camera, label, gem.position, 0, -14);
    }
    for (const { at, label } of this.signs) pin(this.camera, label, at);
  }
}
