import * as THREE from "three";
import { horizon, Sky } from "./sky";

/** Fog is a region's fog. */
export interface Fog {
  colour: THREE.Color;
  near: number;
  far: number;
}

const haze: Fog = { colour: horizon, near: 35, far: 260 };
const toSun = new THREE.Vector3(-24, 26, -18);

/** The qualities, best first. Scale is pixels drawn for each CSS pixel. */
const qualities = [
  { shadows: true, scale: Math.min(devicePixelRatio, 2) },
  { shadows: true, scale: 1 },
  { shadows: false, scale: 0.75 },
  { shadows: false, scale: 0.5 },
  { shadows: false, scale: 0.35 },
] as const;

/** slowFrame is the time, in seconds, beyond which frames are worth making cheaper. */
const slowFrame = 1 / 24;

/** openRenderer tells a player who lacks WebGL so, before the page stops. */
function openRenderer(canvas: HTMLCanvasElement, antialias: boolean): THREE.WebGLRenderer {
  try {
    return new THREE.WebGLRenderer({ canvas, antialias });
  } catch (error) {
    document.getElementById("no-webgl")?.removeAttribute("hidden");
    throw error;
  }
}

/** Stage is the renderer, the light and the air. */
export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(62, 1, 0.1, 900);
  private readonly renderer: THREE.WebGLRenderer;
  private readonly sun = new THREE.DirectionalLight("#ffe2b8", 2.9);
  private readonly sky = new Sky();
  private readonly fog = new THREE.Fog(horizon, haze.near, haze.far);
  private readonly adaptive: boolean;
  private quality: number;
  private timeLost = 0;

  /** A wish of "high" or "low" fixes the quality. Otherwise it drops while frames are slow. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    wish: string | null,
  ) {
    this.adaptive = wish !== "high" && wish !== "low";
    this.quality = wish === "low" ? qualities.length - 1 : 0;
    this.renderer = openRenderer(canvas, wish !== "low");
    this.renderer.shadowMap.enabled = true;

    Object.assign(this.sun.shadow.camera, { left: -32, right: 32, top: 32, bottom: -32, far: 100 });
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.normalBias = 0.05;
    this.scene.fog = this.fog;
    this.scene.add(this.sky, this.sun, this.sun.target, new THREE.HemisphereLight("#a9c4ff", "#c9a080", 1.5));

    this.resize();
    addEventListener("resize", () => this.resize());
  }

  /** draw renders a frame, dt seconds after the last, in a region's fog or in clear air. */
  draw(dt: number, fog: Fog = haze): void {
    const eye = this.camera.position;
    this.sky.position.copy(eye);
    // Moving the shadows in whole steps keeps their edges from crawling.
    this.sun.target.position.copy(eye).divideScalar(8).round().multiplyScalar(8);
    this.sun.position.copy(this.sun.target.position).add(toSun);
    this.driftTowards(fog, 1 - Math.exp(-3 * dt));
    this.renderer.render(this.scene, this.camera);
    if (this.adaptive) this.adapt(dt);
  }

  private driftTowards(fog: Fog, share: number): void {
    this.fog.color.lerp(fog.colour, share);
    this.fog.near = THREE.MathUtils.lerp(this.fog.near, fog.near, share);
    this.fog.far = THREE.MathUtils.lerp(this.fog.far, fog.far, share);
    this.sky.dim(this.fog.color, 1 - THREE.MathUtils.smoothstep(this.fog.far, 30, haze.far));
  }

  /** adapt lowers the quality once slow frames have cost a second. One long pause is not enough. */
  private adapt(dt: number): void {
    this.timeLost = Math.max(0, this.timeLost + Math.min(dt, 0.3) - slowFrame);
    if (this.timeLost > 1 && this.quality < qualities.length - 1) {
      this.quality++;
      this.timeLost = 0;
      this.resize();
    }
  }

  private resize(): void {
    const { shadows, scale } = qualities[this.quality] ?? qualities[0];
    this.sun.castShadow = shadows;
    this.renderer.setPixelRatio(scale);
    this.renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.fov = this.camera.aspect < 1 ? 82 : 62; // an upright phone would show a narrow strip
    this.camera.updateProjectionMatrix();
  }
}
