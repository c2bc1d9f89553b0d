import * as THREE from "three";
import type { Level } from "../guide";
import { Paint } from "../guide.gen";
import { type KitView, platforms } from "../kit";
import { box, part } from "./shapes";
import type { Sparks } from "./sparks";
import type { Fog } from "./stage";
import { flagstones, grain, masonry } from "./textures";

const plainColour = 0xb9b2a4;
/** A texture repeats after this many metres. */
const tileSize = 5;

/** The surfaces that give off light and sparks, by the first word of their names. */
const glowing = new Map([
  ["lava", "#ffb030"],
  ["water", "#d6fbff"],
  ["portal", "#ffffff"],
]);
const sparksOf = (name: string) => glowing.get(name.replace(/_.*/, ""));

function material({ name, colour }: Paint): THREE.Material {
  const color = colour < 0 ? plainColour : colour;
  if (sparksOf(name)) return new THREE.MeshBasicMaterial({ color, map: grain });
  const map = /^(grass|ash|leaves|bark|marble|cliff|basalt)/.test(name)
    ? grain
    : /^(wall|stone|terracotta)/.test(name)
      ? masonry
      : flagstones;
  // Levels are solid from both sides, whichever way their triangles face.
  return new THREE.MeshLambertMaterial({ color, map, side: THREE.DoubleSide });
}

/** surface builds triangles about a nearby origin, since 32-bit floats are coarse far from zero. */
function surface(paint: Paint, corners: Float64Array): THREE.Mesh {
  const origin = [0, 1, 2].map((axis) => Math.round((corners[axis] ?? 0) / tileSize) * tileSize);
  const points = new THREE.BufferAttribute(
    Float32Array.from(corners, (value, i) => value - (origin[i % 3] ?? 0)),
    3,
  );
  const geometry = new THREE.BufferGeometry().setAttribute("position", points);
  geometry.computeVertexNormals();

  // Each face takes its texture from the axis that it faces most.
  const normals = geometry.getAttribute("normal");
  const uv = new THREE.BufferAttribute(new Float32Array(2 * points.count), 2);
  for (let i = 0; i < points.count; i++) {
    const [x, y, z] = [points.getX(i) / tileSize, points.getY(i) / tileSize, points.getZ(i) / tileSize];
    if (Math.abs(normals.getY(i)) > 0.6) uv.setXY(i, x, z);
    else uv.setXY(i, Math.abs(normals.getX(i)) > Math.abs(normals.getZ(i)) ? z : x, y);
  }
  const mesh = new THREE.Mesh(geometry.setAttribute("uv", uv), material(paint));
  mesh.position.fromArray(origin);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

/** deck is a platform, with a mark on top that shows it turning. */
function deck({ colour, halfSize: { x, y, z } }: Paint): THREE.Mesh {
  const paint = colour < 0 ? plainColour : colour;
  const mesh = part(
    new THREE.MeshLambertMaterial({ vertexColors: true }),
    [0, 0, 0],
    [
      box(paint, [2 * x, 2 * y, 2 * z], [0, 0, 0]),
      box("#f6efdc", [1.7 * x, 0.02, 1.7 * z], [0, y, 0]),
      box(paint, [Math.min(x, z), 0.04, Math.min(x, z)], [0, y, 0], [0, Math.PI / 4, 0]),
    ],
  );
  mesh.receiveShadow = true;
  return mesh;
}

/** Terrain is the level that the server sent. */
export class Terrain extends THREE.Group {
  readonly middle = new THREE.Vector3();
  private readonly decks: THREE.Mesh[];
  private readonly vents: { colour: string; sphere: THREE.Sphere }[] = [];
  private readonly fogs = new Map<number, Fog>();

  constructor(
    level: Level,
    private readonly sparks: Sparks,
  ) {
    super();
    const whole = { ...Paint.zero(), colour: -1, triangles: level.corners.length / 9 };
    let start = 0;
    for (const paint of level.surfaces.length > 0 ? level.surfaces : [whole]) {
      const end = start + 9 * paint.triangles;
      this.addSurface(paint, level.corners.subarray(start, end));
      start = end;
    }
    new THREE.Box3().setFromObject(this).getCenter(this.middle);
    this.decks = level.platforms.map(deck);
    for (const mesh of this.decks) this.add(mesh);
    for (const [id, { colour, near, far }] of level.regions) {
      if (far > 0) this.fogs.set(id, { colour: new THREE.Color(colour < 0 ? plainColour : colour), near, far });
    }
  }

  fogOf(region = 0): Fog | undefined {
    return this.fogs.get(region);
  }

  update(view: KitView, dt: number): void {
    for (const { state, pose } of platforms(view)) {
      this.decks[state.index]?.position.copy(pose.position);
      this.decks[state.index]?.quaternion.copy(pose.rotation);
    }
    for (const { colour, sphere } of this.vents) {
      this.sparks.emit(sphere.center, {
        colour,
        count: 30 * dt,
        size: 0.25,
        life: 2,
        speed: 0.3,
        spread: sphere.radius,
        lift: 1,
      });
    }
  }

  private addSurface(paint: Paint, corners: Float64Array): void {
    const mesh = surface(paint, corners);
    this.add(mesh);
    const colour = sparksOf(paint.name);
    if (colour) {
      this.vents.push({ colour, sphere: new THREE.Box3().setFromObject(mesh).getBoundingSphere(new THREE.Sphere()) });
    }
  }
}
