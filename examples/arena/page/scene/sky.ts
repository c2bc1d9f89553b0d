import * as THREE from "three";
import { ball, part, post, type Solid } from "./shapes";

export const horizon = new THREE.Color("#ffd2a1");
const zenith = new THREE.Color("#2f62b8");
const midSky = new THREE.Color("#86b4e6");
const depths = new THREE.Color("#a58fc4");
const radius = 400;

/** Sky is a dome with clouds and far peaks. It travels with the camera, so it suits any level. */
export class Sky extends THREE.Group {
  private readonly veil = { colour: { value: horizon.clone() }, amount: { value: 0 } };

  constructor() {
    super();
    const material = new THREE.ShaderMaterial({
      uniforms: { veil: this.veil.colour, amount: this.veil.amount },
      vertexColors: true,
      side: THREE.DoubleSide,
      vertexShader: `uniform vec3 veil; uniform float amount; varying vec3 tint;
        void main() {
          tint = pow(mix(color, veil, amount), vec3(1.0 / 2.2));
          gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }`,
      fragmentShader: "varying vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }",
    });
    this.add(new THREE.Mesh(dome(), material), part(material, [0, 0, 0], [...peaks(), ...clouds()]));
    for (const child of this.children) {
      child.castShadow = false;
      child.renderOrder = 1; // last of the opaque things, so that hidden sky is never shaded
    }
  }

  /** dim hides the sky behind fog, by an amount from 0 to 1. */
  dim(colour: THREE.Color, amount: number): void {
    this.veil.colour.value.copy(colour);
    this.veil.amount.value = amount;
  }
}

/** shade colours each vertex by its height. */
function shade(geometry: THREE.BufferGeometry, colourAt: (y: number) => THREE.Color): Solid {
  const points = geometry.getAttribute("position");
  const colours = Array.from({ length: points.count }, (_, i) => colourAt(points.getY(i)).toArray());
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours.flat(), 3));
}

function dome(): THREE.BufferGeometry {
  const { smoothstep } = THREE.MathUtils;
  return shade(new THREE.SphereGeometry(radius, 16, 32), (y) => {
    const height = y / radius;
    if (height < 0) return horizon.clone().lerp(depths, smoothstep(-height, 0.12, 0.7));
    return horizon
      .clone()
      .lerp(midSky, smoothstep(height, 0, 0.26))
      .lerp(zenith, smoothstep(height, 0.15, 0.7));
  });
}

/** scatter returns a number from 0 to 1 that looks random and is the same on every visit. */
function scatter(n: number): number {
  return THREE.MathUtils.euclideanModulo(Math.sin(n * 12.9898) * 43758.5453, 1);
}

function peaks(): Solid[] {
  return Array.from({ length: 44 }, (_, i) => {
    const far = i % 2 === 0;
    const [angle, distance] = [(i + scatter(i)) * (Math.PI / 22), far ? 330 : 270];
    const height = (far ? 70 : 48) + 36 * scatter(i + 99);
    const rock = new THREE.Color(far ? "#9ea6d4" : "#7479ad");
    const cone = post(rock, [0, 75, height], [distance * Math.sin(angle), height / 2 - 30, distance * Math.cos(angle)]);
    return shade(cone, (y) => horizon.clone().lerp(rock, THREE.MathUtils.smoothstep(y, -30, 20)));
  });
}

function clouds(): Solid[] {
  const [underside, top] = [new THREE.Color("#f3c9bd"), new THREE.Color("#ffffff")];
  return Array.from({ length: 48 }, (_, i) => {
    const cloud = Math.floor(i / 4);
    const angle = (cloud + 0.6 * scatter(cloud)) * (Math.PI / 6) + (i % 4) * 0.05;
    const [y, width] = [70 + 70 * scatter(cloud + 7), 16 + 14 * scatter(i + 31)];
    const puff = ball(
      top,
      [width, width * 0.3, width],
      [320 * Math.sin(angle), y + 4 * scatter(i), 320 * Math.cos(angle)],
    );
    return shade(puff, (height) => underside.clone().lerp(top, THREE.MathUtils.smoothstep(height - y, -6, 4)));
  });
}
