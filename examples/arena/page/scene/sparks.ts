import * as THREE from "three";
import { halo } from "./textures";

/** Burst describes some sparks. Lengths are metres and times seconds. */
export interface Burst {
  colour: THREE.ColorRepresentation;
  count: number;
  size: number;
  life: number;
  /** Speed is the most at which they fly apart, from within Spread of the middle. */
  speed: number;
  spread?: number;
  /** Lift is their upward acceleration. */
  lift?: number;
}

interface Spark {
  position: THREE.Vector3;
  velocity: THREE.Vector3;
  colour: THREE.Color;
  burst: Burst;
  age: number;
}

const capacity = 2000;

/** Sparks draws every particle of the scene in one call. */
export class Sparks extends THREE.Points<THREE.BufferGeometry, THREE.ShaderMaterial> {
  private alive: Spark[] = [];
  private readonly places = new THREE.Float32BufferAttribute(3 * capacity, 3);
  /** Each look is a colour and a size. */
  private readonly looks = new THREE.Float32BufferAttribute(4 * capacity, 4);

  constructor() {
    const pixels = { value: 0 };
    super(
      new THREE.BufferGeometry(),
      new THREE.ShaderMaterial({
        uniforms: { halo: { value: halo }, pixels },
        transparent: true,
        depthWrite: false,
        vertexShader: `attribute vec4 look; uniform float pixels; varying vec3 tint;
          void main() {
            tint = pow(look.rgb, vec3(1.0 / 2.2));
            gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
            gl_PointSize = min(look.a * pixels / gl_Position.w, pixels / 6.0);
          }`,
        fragmentShader: `uniform sampler2D halo; varying vec3 tint;
          void main() {
            float glow = texture2D(halo, gl_PointCoord).a;
            gl_FragColor = vec4(tint + 0.6 * pow(glow, 4.0), min(1.0, 1.6 * glow));
          }`,
      }),
    );
    this.geometry.setAttribute("position", this.places).setAttribute("look", this.looks);
    this.frustumCulled = false;
    this.onBeforeRender = (renderer) => (pixels.value = renderer.domElement.height);
  }

  emit(at: THREE.Vector3Like, burst: Burst): void {
    const colour = new THREE.Color(burst.colour);
    const within = (radius: number) =>
      new THREE.Vector3().randomDirection().multiplyScalar(radius * Math.sqrt(Math.random()));
    // A fraction of a spark is the chance of one, so that a stream can be given as a rate.
    const count = Math.min(Math.floor(burst.count + Math.random()), capacity - this.alive.length);
    for (let i = 0; i < count; i++) {
      this.alive.push({
        position: within(burst.spread ?? 0).add(at),
        velocity: within(burst.speed),
        colour,
        burst,
        age: 0,
      });
    }
  }

  update(dt: number): void {
    for (const spark of this.alive) spark.age += dt;
    this.alive = this.alive.filter(({ age, burst }) => age < burst.life);
    this.alive.forEach(({ position, velocity, colour, burst, age }, i) => {
      velocity.y += (burst.lift ?? 0) * dt;
      position.addScaledVector(velocity, dt);
      this.places.setXYZ(i, position.x, position.y, position.z);
      this.looks.setXYZW(i, colour.r, colour.g, colour.b, burst.size * (1 - age / burst.life));
    });
    this.geometry.setDrawRange(0, this.alive.length);
    this.places.needsUpdate = this.looks.needsUpdate = true;
  }
}
