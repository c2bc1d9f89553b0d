// Writes one scene with glTF-Transform in several forms, and beside each file
// the triangles that three.js reads from it, as FILE.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { Document, NodeIO, VertexLayout } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshGPUInstancing, KHRMeshQuantization } from '@gltf-transform/extensions';
import { LoadingManager, Matrix4, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

globalThis.ProgressEvent ??= class {}; // three.js reports progress as a browser would.

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const numbers = (n, low, high) => Array.from({ length: n }, () => low + random() * (high - low));
const rotation = () => {
  const q = numbers(4, -1, 1);
  return q.map((x) => x / Math.hypot(...q));
};

const doc = new Document();
const buffer = doc.createBuffer().setURI('level data é.bin');
const accessor = (type, array) => doc.createAccessor().setType(type).setArray(array).setBuffer(buffer);
const points = (Type = Float32Array, low = -5, high = 5) => accessor('VEC3', Type.from(numbers(18, low, high)));
const primitive = (positions) => doc.createPrimitive().setAttribute('POSITION', positions).setAttribute('NORMAL', points());
doc.createExtension(KHRMeshQuantization).setRequired(true);
doc.createScene('unused').addChild(doc.createNode().setMesh(doc.createMesh().addPrimitive(primitive(points()))));
const scene = doc.createScene();
doc.getRoot().setDefaultScene(scene);

// place shows a primitive twice: in a node, and mirrored in that node's child.
function place(p) {
  const mesh = doc.createMesh().addPrimitive(p);
  const node = (scale) => doc.createNode().setMesh(mesh).setTranslation(numbers(3, -50, 50)).setRotation(rotation()).setScale(scale);
  const parent = node([1, 2, 0.5]).addChild(node([-1, 1.5, 1]));
  scene.addChild(parent);
  return parent;
}

for (const mode of [4, 5, 6]) {
  place(primitive(points()).setMode(mode));
  for (const Type of [Uint8Array, Uint16Array, Uint32Array]) {
    place(primitive(points()).setMode(mode).setIndices(accessor('SCALAR', Type.of(4, 0, 5, 2, 1, 3))));
  }
}
for (const [Type, low, high] of [[Int8Array, -128, 127], [Uint8Array, 0, 255], [Int16Array, -32768, 32767], [Uint16Array, 0, 65535]]) {
  place(primitive(points(Type, low, high)));
  place(primitive(points(Type, low, high).setNormalized(true)));
}
place(primitive(points()).setMode(1));
place(primitive(points().setElement(2, [0, 0, 0]).setSparse(true)));
place(primitive(points()).addTarget(doc.createPrimitiveTarget().setAttribute('POSITION', points()))).getMesh().setWeights([0.5]);
place(primitive(points())).setExtension('EXT_mesh_gpu_instancing',
  doc.createExtension(EXTMeshGPUInstancing).createInstancedMesh().setAttribute('TRANSLATION', points()).setAttribute('SCALE', points(Float32Array, 1, 2)));

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
await io.setVertexLayout(VertexLayout.INTERLEAVED).write('strided.glb', doc);
await io.setVertexLayout(VertexLayout.SEPARATE).write('neighbour.gltf', doc);
const embedded = 'data:application/octet-stream;base64,' + readFileSync('level data é.bin', 'base64');
const json = JSON.parse(readFileSync('neighbour.gltf', 'utf8'));
json.buffers[0].uri = encodeURIComponent('level data é.bin');
writeFileSync('neighbour.gltf', JSON.stringify(json));
json.buffers[0].uri = embedded;
for (const node of json.nodes.filter((n) => n.rotation)) {
  const [x, y, z, w] = node.rotation;
  node.matrix = new Matrix4().compose(new Vector3(...node.translation), { _x: x, _y: y, _z: z, _w: w }, new Vector3(...node.scale)).toArray();
  node.translation = node.rotation = node.scale = undefined;
}
writeFileSync('embedded-matrices.gltf', JSON.stringify(json));

function trianglesOf(mesh) {
  const { index, attributes } = mesh.geometry;
  const triangles = [];
  for (let copy = 0; copy < (mesh.isInstancedMesh ? mesh.count : 1); copy++) {
    const world = new Matrix4();
    if (mesh.isInstancedMesh) mesh.getMatrixAt(copy, world);
    world.premultiply(mesh.matrixWorld);
    const corner = (i) => mesh.getVertexPosition(index ? index.getX(i) : i, new Vector3()).applyMatrix4(world);
    for (let i = 0; i < (index ?? attributes.position).count; i += 3) {
      triangles.push((world.determinant() < 0 ? [i, i + 2, i + 1] : [i, i + 1, i + 2]).map(corner));
    }
  }
  return triangles;
}

for (const file of ['strided.glb', 'neighbour.gltf', 'embedded-matrices.gltf']) {
  const loader = new GLTFLoader(new LoadingManager().setURLModifier(() => embedded));
  const { scene } = await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, '');
  const triangles = [];
  // three.js splits a matrix into parts, which loses nothing here: none has shear.
  scene.updateMatrixWorld(true);
  scene.traverse((object) => object.isMesh && triangles.push(...trianglesOf(object)));
  writeFileSync(file + '.json', JSON.stringify(triangles));
}
