import * as THREE from "three";
import type { Guide } from "../guide";
import { lookOf } from "../looks";
import { direction } from "./camera";
import type { Figure } from "./figure";
import { glow, orb, Rod } from "./flashes";
import { discard } from "./shapes";
import type { Sparks } from "./sparks";

/** Aura shows what a figure is casting, and the buffs that it bears. */
export class Aura extends THREE.Group {
  /** How far the figure's last shot went, which is where its beam ends. */
  shotLength = 0;
  private readonly bubble = glow(new THREE.IcosahedronGeometry(1, 2), lookOf("shield").colour, 0.3);
  private cast: { ability: number; shape: THREE.Object3D } | undefined;

  constructor(
    private readonly figure: Figure,
    private readonly guide: Guide,
    private readonly sparks: Sparks,
  ) {
    super();
    this.add(this.bubble);
  }

  /** update takes the progress of any cast, and the player's own aim, which is finer than the state's. */
  update(dt: number, progress: number, aimedAt?: THREE.Vector3): void {
    this.showBuffs(dt);
    const { ability } = this.figure.character.state.casting;
    if (this.cast && this.cast.ability !== ability) {
      discard(this.cast.shape);
      this.cast = undefined;
    }
    const definition = this.guide.abilities.get(ability);
    if (!definition || definition.melee) return;
    const { colour } = lookOf(definition.name);
    if (!this.cast) {
      this.cast = { ability, shape: definition.variant === "channelled" ? new Rod(colour) : orb(colour, 1) };
      this.add(this.cast.shape);
    }
    const [{ shape }, hand] = [this.cast, this.figure.hand()];
    if (shape instanceof Rod) {
      const end = this.beamEnd(definition.reach, aimedAt);
      shape.span(hand, end, 0.06 + 0.03 * Math.random());
      this.sparks.emit(end, { colour, count: 70 * dt, size: 0.35, life: 0.35, speed: 4 });
    } else {
      shape.position.copy(hand);
      shape.scale.setScalar(progress < 1 ? 0.25 + 0.6 * progress : 1 + 0.3 * Math.random());
    }
    this.sparks.emit(hand, { colour, count: 35 * dt, size: 0.16, life: 0.45, speed: 0.8, spread: 0.3, lift: 2 });
  }

  private beamEnd(reach: number, aimedAt?: THREE.Vector3): THREE.Vector3 {
    const eye = this.figure.above(0.88);
    if (aimedAt) return aimedAt.clone().sub(eye).clampLength(0, reach).add(eye);
    const path = direction(0, this.figure.character.state.motion.pitch).applyQuaternion(this.figure.quaternion);
    return eye.addScaledVector(path, this.shotLength);
  }

  private showBuffs(dt: number): void {
    const { figure, sparks } = this;
    this.bubble.visible = false;
    for (const { buff, stacks } of figure.character.state.buffs) {
      const name = this.guide.buffs.get(buff)?.name;
      const { colour } = lookOf(name);
      switch (name) {
        case "shield":
          this.bubble.visible = true;
          this.bubble.position.copy(figure.above(0.5));
          break;
        case "stunned":
          for (const turn of [0, 2.1, 4.2]) {
            const star = direction(performance.now() / 130 + turn, 0)
              .multiplyScalar(0.38)
              .add(figure.above(1.08));
            sparks.emit(star, { colour, count: 1, size: 0.24, life: 0.15 + dt, speed: 0 });
          }
          break;
        case "poisoned":
        case "chilled":
          sparks.emit(figure.above(0.55), {
            colour,
            count: 16 * stacks * dt,
            size: 0.26,
            life: 0.9,
            speed: 0.3,
            spread: 0.45,
            lift: 1.5,
          });
          break;
        case "haste":
          sparks.emit(figure.above(0.15), { colour, count: 45 * dt, size: 0.22, life: 0.5, speed: 0.2, spread: 0.3 });
          break;
      }
    }
  }
}
