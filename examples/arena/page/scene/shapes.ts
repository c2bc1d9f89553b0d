// Models are put together from a few coloured solids, and merged so that each
// moving part is one draw call.

import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export type Triple = readonly [number, number, number];

/** Solid is a coloured geometry, ready to be merged with others. */
export type Solid = THREE.BufferGeometry;

function solid(shape: THREE.BufferGeometry, colour: THREE.ColorRepresentation, at: Triple, turn: Triple): Solid {
  const geometry = shape.index ? shape.toNonIndexed() : shape;
  geometry
    .rotateX(turn[0])
    .rotateZ(turn[2])
    .rotateY(turn[1])
    .translate(...at);
  geometry.deleteAttribute("uv");
  const rgb = new THREE.Color(colour).toArray();
  const colours = Array.from({ length: geometry.getAttribute("position").count }, () => rgb).flat();
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
}

const upright: Triple = [0, 0, 0];

export function box(colour: THREE.ColorRepresentation, size: Triple, at: Triple, turn = upright): Solid {
  return solid(new THREE.BoxGeometry(...size), colour, at, turn);
}

export function ball(colour: THREE.ColorRepresentation, radii: Triple, at: Triple, turn = upright): Solid {
  return solid(new THREE.IcosahedronGeometry(1, 1).scale(...radii), colour, at, turn);
}

/** post is a cylinder or a cone, sized by its top radius, bottom radius and height. */
export function post(colour: THREE.ColorRepresentation, size: Triple, at: Triple, turn = upright): Solid {
  return solid(new THREE.CylinderGeometry(...size, 7), colour, at, turn);
}

/** mirrored makes a solid for the left side and another for the right. */
export function mirrored(make: (side: number) => Solid): Solid[] {
  return [make(1), make(-1)];
}

/** part merges solids into a mesh that turns about a pivot. */
export function part(material: THREE.Material, pivot: Triple, solids: Solid[]): THREE.Mesh {
  const geometry = mergeGeometries(solids);
  geometry.computeVertexNormals();
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(...pivot);
  mesh.castShadow = true;
  return mesh;
}

/** discard takes an object out of the scene and frees what it holds on the GPU. */
export function discard(object: THREE.Object3D): void {
  object.removeFromParent();
  object.traverse((child) => {
    if (child instanceof THREE.Mesh) child.geometry.dispose();
    if (child instanceof THREE.Mesh || child instanceof THREE.Sprite) (child.material as THREE.Material).dispose();
  });
}
