import * as THREE from "three";
import type { Guide } from "../guide";
import type { Character, KitState } from "../kit";
import { playerColour } from "../looks";
import { brute, hero, type Model, steed, wisp, wolf } from "./models";
import { halo } from "./textures";

const { damp, clamp } = THREE.MathUtils;

function modelOf(character: Character, creature: string, material: THREE.Material, colour: THREE.Color): Model {
  if (character.kind === "player") return hero(material, colour);
  if (character.kind === "pet" || creature === "wolf" || creature === "rat") return wolf(material, colour);
  return creature === "wisp" ? wisp(material) : brute(material);
}

/** The creatures that are drawn smaller or larger than their models. */
const sizes = new Map([
  ["rat", 0.6],
  ["warden", 1.7],
]);

/** blot is the patch of shade that grounds a figure, even with shadows off. */
function blot(): THREE.Mesh {
  const shade = new THREE.MeshBasicMaterial({
    color: "black",
    map: halo,
    transparent: true,
    opacity: 0.5,
    depthWrite: false,
  });
  return new THREE.Mesh(new THREE.PlaneGeometry(1.4, 1.4).rotateX(-Math.PI / 2).translate(0, 0.03, 0), shade);
}

/** Figure is a character on the screen. It works out its animation from how the state changes. */
export class Figure extends THREE.Group {
  /** Locked is the character on which its latest cast was locked, or 0. */
  locked = 0;
  private readonly material = new THREE.MeshLambertMaterial({ vertexColors: true });
  private readonly colour: THREE.Color;
  private readonly model: Model;
  private readonly blot = blot();
  private readonly lastPlace = new THREE.Vector3();
  private steed: Model | undefined;
  private speed = 0;
  private stride = 0;
  private age = 0;
  /** These fall from 1 to 0 after a blow that is given, and one that is taken. */
  private strike = 0;
  private pain = 0;
  private slashing = false;

  constructor(
    public character: Character,
    private readonly guide: Guide,
  ) {
    super();
    this.colour = new THREE.Color(playerColour(character.owner, character.team));
    const creature = guide.creatures.get(character.state.creature)?.name ?? "";
    this.model = modelOf(character, creature, this.material, this.colour);
    this.scale.setScalar(sizes.get(creature) ?? 1);
    this.lastPlace.copy(character.state.motion.position);
    this.add(this.model.body, this.blot);
  }

  /** above returns the point at a share of the figure's height. */
  above(share: number): THREE.Vector3 {
    const { body, head } = this.model;
    return new THREE.Vector3(0, body.position.y + share * (head.position.y + 0.45) * body.scale.y, 0)
      .multiply(this.scale)
      .add(this.position);
  }

  /** hand returns where spells leave from. */
  hand(): THREE.Vector3 {
    return new THREE.Vector3(-0.28, 0, 0.5).applyQuaternion(this.quaternion).add(this.above(0.7));
  }

  attack(slashing: boolean): void {
    [this.strike, this.slashing] = [1, slashing];
  }

  flinch(): void {
    this.pain = 1;
  }

  update(character: Character, dt: number): void {
    const { state, pose } = character;
    this.character = character;
    if (state.casting.ability) this.locked = state.casting.target;
    this.position.copy(pose.position);
    this.quaternion.copy(pose.rotation);
    // The state's position is relative to any platform, so a rider does not run on the spot.
    const { x, z } = this.lastPlace.sub(state.motion.position);
    this.speed = damp(this.speed, Math.min(Math.hypot(x, z) / dt, 10), 12, dt);
    this.lastPlace.copy(state.motion.position);
    this.stride += 5.5 * Math.sqrt(this.speed) * dt;
    this.age += dt;
    this.strike = Math.max(this.strike - dt / 0.35, 0);
    this.pain = Math.max(this.pain - dt / 0.2, 0);

    this.material.emissive.setRGB(0.7 * this.pain, 0.12 * this.pain, 0.08 * this.pain);
    this.blot.visible = state.motion.grounded;
    this.dress(state);
    this.poseBody(state, dt);
    this.poseArms(state, dt);
    this.poseLegs(this.steed ?? this.model, state, dt);
  }

  private dress({ items, mount }: KitState): void {
    const worn = items.equipment.map(({ item }) => this.guide.items.get(item)?.name);
    for (const [name, mesh] of this.model.gear) mesh.visible = worn.includes(name);
    if (mount && !this.steed) {
      this.steed = steed(this.material, this.colour);
      this.steed.body.scale.setScalar(1.2);
      this.add(this.steed.body);
    } else if (!mount && this.steed) {
      this.remove(this.steed.body);
      this.steed.body.traverse((child) => child instanceof THREE.Mesh && child.geometry.dispose());
      this.steed = undefined;
    }
  }

  private poseBody({ dead, motion }: KitState, dt: number): void {
    const { body, head, tail, floats, legs } = this.model;
    const effort = Math.min(this.speed / 6, 1);
    const bob = floats ? 0.08 * Math.sin(2.5 * this.age) : 0.07 * effort * Math.abs(Math.cos(this.stride));
    body.position.y = damp(body.position.y, dead ? 0.22 : bob + (this.steed ? 0.55 : 0), 25, dt);
    body.scale.y = damp(body.scale.y, motion.crouched ? 0.55 : 1 + 0.012 * Math.sin(2.2 * this.age), 18, dt);
    body.rotation.z = damp(body.rotation.z, dead ? Math.PI / 2 : 0, 9, dt);
    body.rotation.x = (legs.length > 2 ? 0.35 * this.strike : 0.12 * effort) - 0.2 * this.pain;
    body.rotation.y = this.slashing ? Math.sin(Math.PI * this.strike) * 0.9 : 0;
    head.rotation.x = clamp(-Math.atan2(Math.sin(motion.pitch), Math.cos(motion.pitch)), -0.5, 0.5);
    if (tail) tail.rotation.x = 0.15 + effort * (0.6 + 0.12 * Math.sin(14 * this.age));
  }

  private poseArms({ casting }: KitState, dt: number): void {
    const [left, right] = this.model.arms;
    if (!left || !right) return;
    const swing = 0.7 * Math.min(this.speed / 4, 1) * Math.sin(this.stride);
    const pointing = this.model.head.rotation.x - Math.PI / 2;
    const windingUp = this.guide.abilities.get(casting.ability)?.melee;
    const busy = casting.ability !== 0 || casting.item !== 0;
    left.rotation.x = damp(left.rotation.x, busy && !windingUp ? pointing : -swing, 25, dt);
    const blow = this.slashing ? -0.5 : pointing;
    right.rotation.x = damp(
      right.rotation.x,
      this.strike > 0 ? blow : windingUp ? -2.7 : busy ? pointing : swing - 0.3,
      30,
      dt,
    );
    [left.rotation.z, right.rotation.z] = [0.15, -0.15];
  }

  private poseLegs({ legs }: Model, { motion }: KitState, dt: number): void {
    const reach = 0.85 * Math.min(this.speed / 4, 1);
    legs.forEach((leg, i) => {
      const sign = i % 2 === 0 ? 1 : -1;
      leg.rotation.x = damp(leg.rotation.x, sign * (motion.grounded ? reach * Math.sin(this.stride) : 0.6), 35, dt);
    });
    if (this.character.kind !== "player") return;
    this.model.legs.forEach((leg, i) => {
      leg.rotation.z = this.steed ? 0.6 - 1.2 * i : 0;
      if (this.steed) leg.rotation.x = -0.5;
    });
  }
}
