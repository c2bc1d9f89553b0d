import * as THREE from "three";
import { discard } from "./shapes";
import { halo } from "./textures";

type Glow = THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>;

/** glow is a shape that gives off light. */
export function glow(geometry: THREE.BufferGeometry, color: THREE.ColorRepresentation, opacity = 1): Glow {
  return new THREE.Mesh(
    geometry,
    new THREE.MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false }),
  );
}

/** orb is a soft ball of light with a white heart. */
export function orb(color: string, size: number): THREE.Object3D {
  const sprite = (color: string) => new THREE.Sprite(new THREE.SpriteMaterial({ map: halo, color, depthWrite: false }));
  const [outer, heart] = [sprite(color), sprite("white")];
  outer.scale.setScalar(size);
  heart.scale.setScalar(0.5);
  heart.renderOrder = 1;
  return outer.add(heart);
}

/** Rod is a line of light with a white heart. */
export class Rod extends THREE.Group {
  constructor(colour: string) {
    super();
    const tube = (radius: number) =>
      new THREE.CylinderGeometry(radius, radius, 1, 6, 1, true).translate(0, 0.5, 0).rotateX(Math.PI / 2);
    const heart = glow(tube(0.35), "white");
    heart.renderOrder = 1;
    this.add(glow(tube(1), colour, 0.8), glow(tube(2), colour, 0.25), heart);
  }

  span(from: THREE.Vector3, to: THREE.Vector3, radius: number): void {
    this.position.copy(from);
    this.lookAt(to);
    this.scale.set(radius, radius, from.distanceTo(to));
  }
}

interface Flash {
  object: THREE.Object3D;
  life: number;
  age: number;
  animate(progress: number): void;
}

/** Flashes shows shapes that last a moment. */
export class Flashes extends THREE.Group {
  private alive: Flash[] = [];

  /** show keeps an object for some seconds, and animates it by a progress from 0 to 1. */
  show(object: THREE.Object3D, life: number, animate: (progress: number) => void): void {
    animate(0);
    this.add(object);
    this.alive.push({ object, life, age: 0, animate });
  }

  tracer(from: THREE.Vector3, to: THREE.Vector3, colour: string): void {
    const rod = new Rod(colour);
    this.show(rod, 0.28, (t) => rod.span(from, to, 0.05 * (1 - t) + 0.002));
  }

  blast(at: THREE.Vector3Like, colour: string, radius: number): void {
    for (const [tint, size, life] of [
      [colour, radius * 0.75, 0.4],
      ["#ffe9a8", radius * 0.45, 0.3],
    ] as const) {
      this.swell(glow(new THREE.IcosahedronGeometry(size, 2), tint), at, life);
    }
    this.ripple(at, colour, radius);
  }

  ripple(at: THREE.Vector3Like, colour: string, radius: number): void {
    const ring = new THREE.RingGeometry(0.82 * radius, radius, 32).rotateX(-Math.PI / 2).translate(0, 0.1, 0);
    this.swell(glow(ring, colour), at, 0.55);
  }

  /** slash sweeps a crescent in front of a character. */
  slash(at: THREE.Vector3, facing: THREE.Quaternion, colour: string, reach: number): void {
    const outline = new THREE.Shape()
      .absarc(0, 0, reach, -2.7, -0.44)
      .quadraticCurveTo(0, -1.1 * reach, -0.9 * reach, -0.43 * reach);
    const crescent = glow(new THREE.ShapeGeometry(outline).rotateX(-Math.PI / 2).rotateZ(0.25), colour);
    crescent.material.side = THREE.DoubleSide;
    crescent.position.copy(at);
    const start = facing.clone();
    this.show(crescent, 0.3, (t) => {
      crescent.quaternion.copy(start);
      crescent.rotateY(1.2 * Math.sqrt(t) - 0.7).material.opacity = 1 - t * t;
    });
  }

  update(dt: number): void {
    this.alive = this.alive.filter((flash) => {
      const progress = flash.age / flash.life;
      flash.age += dt; // afterwards, so that even the slowest frame draws it once
      if (progress < 1) flash.animate(progress);
      else discard(flash.object);
      return progress < 1;
    });
  }

  private swell(shape: Glow, at: THREE.Vector3Like, life: number): void {
    shape.position.copy(at);
    this.show(shape, life, (t) => {
      shape.scale.setScalar(0.3 + 0.7 * Math.sqrt(t));
      shape.material.opacity = 0.85 * (1 - t);
    });
  }
}
