import type { Entity, Pose } from "foretick";
import * as three from "three";

const sky = "#1b2740";
const aimHeight = 1.3;
const cameraOffset = new three.Vector3(0, 13, -11);

/** Stage draws the level, and the entities that it is shown before each render. */
export class Stage {
  readonly #renderer: three.WebGLRenderer;
  readonly #scene = new three.Scene();
  readonly #camera = new three.PerspectiveCamera(45);
  readonly #models = new Map<number, three.Object3D>();
  readonly #shown = new Set<number>();
  #scenery: three.Mesh | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = new three.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#scene.background = new three.Color(sky);
    this.#scene.add(new three.HemisphereLight("#cfe0ff", sky, 1.4), sun());
    addEventListener("resize", () => this.#fit());
    this.#fit();
  }

  /** Starts afresh in a level, which is x, y, z, red, green and blue for each corner of each triangle. */
  enter(level: Float64Array): void {
    this.#sweep(); // nothing has been shown since the last render, so this takes all
    this.#scenery?.removeFromParent().geometry.dispose();
    this.#scenery = scenery(level);
    this.#scene.add(this.#scenery);
  }

  /** Health runs from 0 to 1. */
  fighter(entity: Entity, colour: string, health: number): void {
    const model = this.#show(entity, () => {
      const bar = new three.Sprite(new three.SpriteMaterial({ color: colour }));
      bar.name = "health";
      bar.position.y = 2.1;
      const body = solid(new three.CapsuleGeometry(0.3, 1).translate(0, 0.8, 0), { color: colour });
      const visor = solid(new three.BoxGeometry(0.4, 0.14, 0.2).translate(0, aimHeight, 0.24), { color: sky });
      return body.add(visor, bar);
    });
    model.getObjectByName("health")?.scale.set(health, 0.1, 1);
  }

  bolt(entity: Entity): void {
    this.#show(entity, () => solid(new three.SphereGeometry(0.2), { emissive: "#ffd45e" }));
  }

  platform(entity: Entity, size: () => Float64Array): void {
    this.#show(entity, () => solid(new three.BoxGeometry(...size()), { color: "#3f8fa3" }));
  }

  /** Draws a frame, looking at a pose along +z. */
  render(focus: Pose | undefined): void {
    this.#sweep();
    if (focus) {
      this.#camera.position.addVectors(focus.position, cameraOffset);
      this.#camera.lookAt(focus.position.x, focus.position.y + aimHeight, focus.position.z);
    }
    this.#renderer.render(this.#scene, this.#camera);
  }

  /** Returns the yaw at which a character faces a point of the window. */
  yawTo(point: { x: number; y: number }, { position }: Pose): number {
    const caster = new three.Raycaster();
    const onScreen = new three.Vector2((2 * point.x) / innerWidth - 1, 1 - (2 * point.y) / innerHeight);
    caster.setFromCamera(onScreen, this.#camera);
    const level = new three.Plane(new three.Vector3(0, -1, 0), position.y + aimHeight);
    const target = caster.ray.intersectPlane(level, new three.Vector3());
    return target ? Math.atan2(target.x - position.x, target.z - position.z) : 0;
  }

  #show({ id, pose }: Entity, build: () => three.Object3D): three.Object3D {
    const model = this.#models.get(id) ?? build();
    if (!model.parent) this.#scene.add(model);
    this.#models.set(id, model);
    this.#shown.add(id);
    model.position.copy(pose.position);
    model.quaternion.copy(pose.rotation);
    return model;
  }

  /** Removes the models that have not been shown since the last sweep. */
  #sweep(): void {
    for (const [id, model] of this.#models) {
      if (this.#shown.has(id)) continue;
      this.#models.delete(id);
      model.removeFromParent().traverse((part) => part instanceof three.Mesh && part.geometry.dispose());
    }
    this.#shown.clear();
  }

  #fit(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight);
    this.#camera.aspect = innerWidth / innerHeight;
    this.#camera.updateProjectionMatrix();
  }
}

function solid(geometry: three.BufferGeometry, look: three.MeshLambertMaterialParameters): three.Mesh {
  const mesh = new three.Mesh(geometry, new three.MeshLambertMaterial(look));
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

function scenery(level: Float64Array): three.Mesh {
  const corners = new three.InterleavedBuffer(Float32Array.from(level), 6);
  const colour = new three.Color();
  for (let i = 3; i < level.length; i += 6) colour.fromArray(level, i).convertSRGBToLinear().toArray(corners.array, i);
  const geometry = new three.BufferGeometry();
  geometry.setAttribute("position", new three.InterleavedBufferAttribute(corners, 3, 0));
  geometry.setAttribute("color", new three.InterleavedBufferAttribute(corners, 3, 3));
  geometry.computeVertexNormals();
  return solid(geometry, { vertexColors: true });
}

function sun(): three.Light {
  const light = new three.DirectionalLight("#fff1d6", 2);
  light.position.set(12, 20, -6);
  light.castShadow = true;
  light.shadow.mapSize.setScalar(2048);
  Object.assign(light.shadow.camera, { left: -18, right: 18, top: 18, bottom: -18 });
  return light;
}
