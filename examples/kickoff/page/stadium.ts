import type { Pose } from "foretick";
import * as THREE from "three";
import { type GameView, type Sizes, teamOf } from "./game.js";
import * as models from "./models.js";

const mostCrates = 1000;

/** Stadium draws a view, from behind the player's car. */
export class Stadium {
  readonly #renderer: THREE.WebGLRenderer;
  readonly #scene = new THREE.Scene();
  readonly #camera = new THREE.PerspectiveCamera(65, 1, 0.5, 300);
  readonly #sizes: Sizes;
  readonly #ball: THREE.Object3D;
  readonly #crates: THREE.InstancedMesh;
  readonly #shadows = models.shadows(32);
  /** By seat. */
  readonly #cars = new Map<number, models.CarModel>();
  readonly #stamp = new THREE.Object3D();
  /** The way that the camera looks, which follows the car's. */
  #heading: THREE.Vector3 | undefined;

  /** A plain stadium is drawn coarsely, for a machine with no graphics card. */
  constructor(canvas: HTMLCanvasElement, sizes: Sizes, plain: boolean) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: !plain });
    this.#renderer.setPixelRatio(plain ? 0.4 : Math.min(devicePixelRatio, 2));
    this.#sizes = sizes;
    this.#ball = models.ball(sizes.ball);
    this.#crates = models.crates(sizes.crate, mostCrates);
    const sun = new THREE.DirectionalLight("#fff3dd", 2);
    sun.position.set(1, 2, -0.6);
    this.#scene.background = new THREE.Color("#111b33");
    this.#scene.add(sun, new THREE.HemisphereLight("#dbe8ff", "#4d6b4f", 1.5));
    this.#scene.add(models.pitch(sizes), this.#ball, this.#crates, this.#shadows);
    this.#resize();
    addEventListener("resize", () => this.#resize());
  }

  draw(view: GameView, dt: number): void {
    this.#shadows.count = 0;
    for (const { pose } of view.all("ball")) this.#stand(this.#ball, pose, this.#sizes.ball);
    this.#drawCars(view, dt);
    this.#crates.count = 0;
    for (const { pose } of view.all("crate")) this.#addInstance(this.#crates, pose, 1);
    this.#follow(view, dt);
    this.#renderer.render(this.#scene, this.#camera);
  }

  #drawCars(view: GameView, dt: number): void {
    for (const car of this.#cars.values()) car.visible = false;
    for (const { pose, state } of view.all("car")) {
      let car = this.#cars.get(state.seat);
      if (!car) {
        car = new models.CarModel(teamOf(state.seat).colour);
        this.#cars.set(state.seat, car);
        this.#scene.add(car);
      }
      car.visible = true;
      this.#stand(car, pose, 1.35);
      car.animate(state, dt);
    }
  }

  #stand(object: THREE.Object3D, { position, rotation }: Pose, shadow: number): void {
    object.position.copy(position);
    object.quaternion.copy(rotation);
    this.#addInstance(
      this.#shadows,
      { position: { ...position, y: 0.03 }, rotation: { x: 0, y: 0, z: 0, w: 1 } },
      shadow,
    );
  }

  #addInstance(mesh: THREE.InstancedMesh, { position, rotation }: Pose, scale: number): void {
    const stamp = this.#stamp;
    stamp.matrix.compose(stamp.position.copy(position), stamp.quaternion.copy(rotation), stamp.scale.setScalar(scale));
    mesh.setMatrixAt(mesh.count++, stamp.matrix);
    mesh.instanceMatrix.needsUpdate = true;
  }

  #follow(view: GameView, dt: number): void {
    const seat = view.own("car")?.state.seat;
    const car = seat === undefined ? undefined : this.#cars.get(seat);
    if (!car) {
      this.#heading = undefined;
      this.#camera.position.set(this.#sizes.halfWidth + 12, 24, 0);
      this.#camera.lookAt(this.#ball.position);
      return;
    }
    const forward = new THREE.Vector3(0, 0, 1).applyQuaternion(car.quaternion).setY(0);
    this.#heading ??= forward.clone();
    this.#heading.lerp(forward, 1 - Math.exp(-5 * dt)).normalize();
    this.#camera.position
      .copy(car.position)
      .addScaledVector(this.#heading, -8)
      .setY(car.position.y + 4);
    this.#camera.lookAt(car.position.clone().addScaledVector(this.#heading, 6));
  }

  #resize(): void {
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
    this.#camera.fov = this.#camera.aspect < 1 ? 85 : 65;
    this.#camera.updateProjectionMatrix();
  }
}
