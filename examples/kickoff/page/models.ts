import * as THREE from "three";
import { type Sizes, teams } from "./game.js";
import type { Car } from "./rules.gen.js";

function paint(width: number, height: number, draw: (pen: CanvasRenderingContext2D) => void): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  draw(canvas.getContext("2d") as CanvasRenderingContext2D);
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
}

function solid(geometry: THREE.BufferGeometry, color: string, x = 0, y = 0, z = 0): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
  mesh.position.set(x, y, z);
  return mesh;
}

/** Makes the grass, the boards around it and the goals. */
export function pitch(s: Sizes): THREE.Group {
  const reach = s.halfLength + s.goalDepth;
  const pixels = 16; // for each metre
  const map = paint(2 * s.halfWidth * pixels, 2 * reach * pixels, (pen) => {
    pen.setTransform(pixels, 0, 0, pixels, s.halfWidth * pixels, reach * pixels);
    for (let z = -reach, stripe = 0; z < reach; z += 5, stripe++) {
      pen.fillStyle = stripe % 2 ? "#2f7d45" : "#2a713f";
      pen.fillRect(-s.halfWidth, z, 2 * s.halfWidth, 5);
    }
    Object.assign(pen, { strokeStyle: "#e8f5ec", lineWidth: 0.25 });
    pen.arc(0, 0, 6, 0, 2 * Math.PI);
    for (const end of [-1, 1]) {
      pen.rect(-s.halfWidth - 1, 0, 2 * s.halfWidth + 2, end * s.halfLength);
      pen.rect(-2 * s.halfGoal, end * s.halfLength, 4 * s.halfGoal, -end * 10);
    }
    pen.stroke();
  });
  const grass = new THREE.PlaneGeometry(2 * s.halfWidth, 2 * reach).rotateX(-Math.PI / 2);
  const group = new THREE.Group().add(new THREE.Mesh(grass, new THREE.MeshBasicMaterial({ map })));

  teams.forEach(({ colour }, team) => {
    const end = 2 * team - 1;
    for (const side of [-1, 1]) {
      const outline = [
        [s.halfWidth, 0],
        [s.halfWidth, s.halfLength - s.corner],
        [s.halfWidth - s.corner, s.halfLength],
        [s.halfGoal, s.halfLength],
      ].map(([x = 0, z = 0]) => new THREE.Vector3(side * x, 0, end * z));
      outline.reduce((from, to) => {
        group.add(board(from, to, colour));
        return to;
      });
      group.add(
        solid(
          new THREE.BoxGeometry(0.3, s.goalHeight, 0.3),
          "#fff",
          side * s.halfGoal,
          s.goalHeight / 2,
          end * s.halfLength,
        ),
      );
    }
    group.add(
      solid(new THREE.BoxGeometry(2 * s.halfGoal + 0.3, 0.3, 0.3), "#fff", 0, s.goalHeight, end * s.halfLength),
    );
    const net = new THREE.Mesh(
      new THREE.BoxGeometry(2 * s.halfGoal, s.goalHeight, s.goalDepth),
      new THREE.MeshBasicMaterial({ color: colour, side: THREE.BackSide, transparent: true, opacity: 0.45 }),
    );
    net.position.set(0, s.goalHeight / 2 + 0.02, end * (s.halfLength + s.goalDepth / 2));
    group.add(net);
  });
  return group;
}

/** A board can be seen through, since the camera may be behind it. The wall goes on above it. */
function board(from: THREE.Vector3, to: THREE.Vector3, color: string): THREE.Mesh {
  const height = 2.5;
  const material = new THREE.MeshBasicMaterial({ color, side: THREE.DoubleSide, transparent: true, opacity: 0.4 });
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(from.distanceTo(to), height), material);
  mesh.position.lerpVectors(from, to, 0.5).setY(height / 2);
  mesh.rotation.y = Math.atan2(from.z - to.z, to.x - from.x);
  return mesh;
}

export function ball(radius: number): THREE.Object3D {
  const patches = solid(new THREE.IcosahedronGeometry(radius * 1.1, 0), "#222a38");
  return solid(new THREE.IcosahedronGeometry(radius, 3), "#fff").add(patches);
}

export function crates(half: number, most: number): THREE.InstancedMesh {
  const map = paint(64, 64, (pen) => {
    Object.assign(pen, { fillStyle: "#d3a463", strokeStyle: "#8d622f", lineWidth: 9 });
    pen.fillRect(0, 0, 64, 64);
    pen.rect(2, 2, 60, 60);
    pen.lineTo(62, 62);
    pen.stroke();
  });
  const box = new THREE.BoxGeometry(2 * half, 2 * half, 2 * half);
  return Object.assign(new THREE.InstancedMesh(box, new THREE.MeshLambertMaterial({ map }), most), {
    frustumCulled: false,
  });
}

/** Makes round shadows of radius 1, which tell how high things are at little cost. */
export function shadows(most: number): THREE.InstancedMesh {
  const disc = new THREE.CircleGeometry(1, 20).rotateX(-Math.PI / 2);
  const shade = new THREE.MeshBasicMaterial({ color: "#000", transparent: true, opacity: 0.28, depthWrite: false });
  return Object.assign(new THREE.InstancedMesh(disc, shade, most), { frustumCulled: false });
}

const wheelRadius = 0.35;

/** CarModel is a car that faces +z, with wheels that steer and roll. */
export class CarModel extends THREE.Group {
  readonly #wheels: THREE.Object3D[] = [];
  readonly #flame = new THREE.Mesh(
    new THREE.ConeGeometry(0.25, 1.4, 8).rotateX(-Math.PI / 2).translate(0, 0, -2.2),
    new THREE.MeshBasicMaterial({ color: "#ffd24a" }),
  );

  constructor(colour: string) {
    super();
    this.add(solid(new THREE.BoxGeometry(1.6, 0.42, 3), colour, 0, -0.08), this.#flame);
    this.add(solid(new THREE.BoxGeometry(1.25, 0.32, 1.3), "#18202f", 0, 0.28, -0.15));
    this.add(solid(new THREE.BoxGeometry(1.7, 0.06, 0.35), "#fff", 0, 0.32, -1.35));
    const tyre = new THREE.CylinderGeometry(wheelRadius, wheelRadius, 0.3, 10).rotateZ(Math.PI / 2);
    for (const z of [1, -1]) {
      for (const x of [0.8, -0.8]) this.#wheels.push(solid(tyre, "#14171d", x, -0.26, z));
    }
    this.add(...this.#wheels);
  }

  animate(car: Car, dt: number): void {
    const speed = new THREE.Vector3(0, 0, 1).applyQuaternion(this.quaternion).dot(car.velocity);
    for (const wheel of this.#wheels) {
      const steer = wheel.position.z > 0 ? 0.4 * car.steer : 0;
      wheel.rotation.set(wheel.rotation.x + (speed * dt) / wheelRadius, steer, 0, "YXZ");
    }
    this.#flame.visible = car.boosting;
  }
}
