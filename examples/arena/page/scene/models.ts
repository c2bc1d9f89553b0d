// The creatures' models. Each faces +Z with its feet at the origin.

import type * as THREE from "three";
import { ball, box, mirrored, part, post, type Solid } from "./shapes";

const [steel, gold, leather, skin, bone] = ["#d5dde8", "#ffc94d", "#5b3d2b", "#f2c39b", "#f4ead2"];
const origin = [0, 0, 0] as const;

/** Model is a body and the parts of it that move. */
export interface Model {
  body: THREE.Object3D;
  head: THREE.Object3D;
  /** Arms are left then right. Legs alternate in the order of their steps. */
  arms: THREE.Object3D[];
  legs: THREE.Object3D[];
  /** Tail is whatever streams out behind, such as a cape. */
  tail?: THREE.Object3D;
  /** Gear holds the parts that show while an item is worn, by the item's name. */
  gear: Map<string, THREE.Object3D>;
  floats?: boolean;
}

function assemble(body: THREE.Object3D, parts: Omit<Model, "body" | "gear">): Model {
  body.add(parts.head, ...parts.arms, ...parts.legs);
  if (parts.tail) body.add(parts.tail);
  return { body, gear: new Map(), ...parts };
}

export function hero(m: THREE.Material, colour: THREE.Color): Model {
  const dark = colour.clone().multiplyScalar(0.45);
  const body = part(m, origin, [
    post(colour, [0.25, 0.18, 0.42], [0, 0.95, 0]),
    post(dark, [0.19, 0.27, 0.24], [0, 0.6, 0]),
    post(leather, [0.205, 0.205, 0.08], [0, 0.74, 0]),
    box(gold, [0.1, 0.09, 0.04], [0, 0.74, 0.2]),
  ]);
  const head = part(
    m,
    [0, 1.18, 0],
    [
      ball(skin, [0.18, 0.19, 0.18], [0, 0.19, 0.03]),
      ball(colour, [0.215, 0.22, 0.21], [0, 0.22, -0.04]),
      post(dark, [0, 0.16, 0.36], [0, 0.46, -0.12], [-0.45, 0, 0]),
      ...mirrored((side) => box("#1c1b29", [0.04, 0.06, 0.03], [0.07 * side, 0.19, 0.2])),
    ],
  );
  const arm = (side: number) =>
    part(
      m,
      [0.3 * side, 1.1, 0],
      [
        ball(steel, [0.13, 0.1, 0.13], [0.01 * side, 0.02, 0]),
        post(dark, [0.07, 0.06, 0.34], [0, -0.2, 0]),
        ball(leather, [0.08, 0.09, 0.08], [0, -0.42, 0]),
      ],
    );
  const leg = (side: number) =>
    part(
      m,
      [0.11 * side, 0.56, 0],
      [post("#34324a", [0.09, 0.07, 0.4], [0, -0.2, 0]), box(leather, [0.15, 0.18, 0.24], [0, -0.47, 0.03])],
    );
  const tail = part(
    m,
    [0, 1.15, -0.21],
    [
      box(colour, [0.44, 0.7, 0.03], [0, -0.35, 0]),
      box(gold, [0.46, 0.06, 0.04], [0, -0.7, 0]),
      box(gold, [0.13, 0.13, 0.04], [0, -0.28, 0], [0, 0, Math.PI / 4]),
    ],
  );
  const right = arm(-1);
  const model = assemble(body, { head, arms: [arm(1), right], legs: [leg(1), leg(-1)], tail });
  outfit(model, right, m);
  return model;
}

function outfit(model: Model, hand: THREE.Object3D, m: THREE.Material): void {
  const add = (item: string, to: THREE.Object3D, solids: Solid[]) => {
    const mesh = part(m, origin, solids);
    model.gear.set(item, mesh);
    to.add(mesh);
  };
  const forward = [Math.PI / 2, 0, 0] as const;
  add("sword", hand, [
    post(steel, [0.012, 0.05, 0.8], [0, -0.42, 0.5], forward),
    box(gold, [0.05, 0.24, 0.05], [0, -0.42, 0.1]),
  ]);
  add("staff", hand, [
    post(leather, [0.025, 0.025, 1.3], [0, -0.42, 0.2], forward),
    ball("#7df3ff", [0.09, 0.09, 0.14], [0, -0.42, 0.92]),
  ]);
  add("helm", model.head, [
    ball(steel, [0.235, 0.18, 0.24], [0, 0.3, -0.01]),
    ...mirrored((side) => post(gold, [0, 0.06, 0.28], [0.25 * side, 0.45, 0], [0, 0, -0.6 * side])),
  ]);
  add("breastplate", model.body, [ball(steel, [0.26, 0.22, 0.24], [0, 0.98, 0.04])]);
  add("amulet", model.body, [ball("#ff5d8f", [0.05, 0.06, 0.04], [0, 1.05, 0.27])]);
}

export function brute(m: THREE.Material): Model {
  const [hide, belly] = ["#5f8f45", "#9dbb6b"];
  const body = part(m, origin, [
    ball(hide, [0.44, 0.46, 0.36], [0, 0.98, 0]),
    ball(belly, [0.3, 0.3, 0.24], [0, 0.84, 0.16]),
    post(leather, [0.33, 0.38, 0.24], [0, 0.54, 0]),
    ...[0, 1, 2].map((i) => post(bone, [0, 0.07, 0.24], [0, 1.38 - 0.2 * i, -0.24 - 0.08 * i], [-0.7 - 0.4 * i, 0, 0])),
  ]);
  const head = part(
    m,
    [0, 1.3, 0.16],
    [
      ball(hide, [0.21, 0.19, 0.2], [0, 0.12, 0.04]),
      box(belly, [0.3, 0.11, 0.2], [0, 0.01, 0.16]),
      ...mirrored((side) => post(bone, [0, 0.035, 0.16], [0.11 * side, 0.12, 0.26])),
      ...mirrored((side) => post(bone, [0, 0.07, 0.34], [0.25 * side, 0.32, 0], [0, 0, -0.7 * side])),
      ...mirrored((side) => box("#ff3b1f", [0.07, 0.04, 0.03], [0.08 * side, 0.18, 0.225])),
    ],
  );
  const club = () => [post(leather, [0.14, 0.05, 0.9], [0, -0.66, 0.42], [Math.PI / 2, 0, 0])];
  const arm = (side: number) =>
    part(
      m,
      [0.48 * side, 1.2, 0],
      [
        ball("#4a4653", [0.2, 0.16, 0.2], [0, 0.02, 0]),
        post(hide, [0.11, 0.14, 0.55], [0, -0.32, 0]),
        ball(belly, [0.16, 0.15, 0.16], [0, -0.66, 0]),
        ...(side < 0 ? club() : []),
      ],
    );
  const leg = (side: number) =>
    part(
      m,
      [0.2 * side, 0.5, 0],
      [post(hide, [0.14, 0.11, 0.42], [0, -0.2, 0]), box(belly, [0.22, 0.12, 0.3], [0, -0.44, 0.05])],
    );
  return assemble(body, { head, arms: [arm(1), arm(-1)], legs: [leg(1), leg(-1)] });
}

export function wisp(m: THREE.Material): Model {
  const [robe, ice] = ["#6a5ae0", "#b9f6ff"];
  const body = part(m, origin, [
    post(robe, [0.28, 0.02, 0.9], [0, 0.68, 0]),
    ball(ice, [0.1, 0.14, 0.1], [0, 0.92, 0.2]),
  ]);
  const head = part(
    m,
    [0, 1.15, 0],
    [
      ball(robe, [0.24, 0.25, 0.24], [0, 0.18, 0]),
      ball("#14122b", [0.17, 0.17, 0.12], [0, 0.17, 0.14]),
      ...mirrored((side) => ball(ice, [0.04, 0.05, 0.03], [0.07 * side, 0.19, 0.25])),
      ...[-1, 0, 1].map((i) => post(ice, [0, 0.055, 0.32], [0.15 * i, 0.52 - 0.05 * i * i, 0], [0, 0, -0.45 * i])),
    ],
  );
  const arm = (side: number) =>
    part(
      m,
      [0.36 * side, 1.08, 0],
      [post(robe, [0.05, 0.1, 0.3], [0, -0.14, 0]), post(ice, [0.07, 0, 0.24], [0, -0.44, 0])],
    );
  return assemble(body, { head, arms: [arm(1), arm(-1)], legs: [], floats: true });
}

/** beast is a four-legged animal whose legs are of a given length. */
function beast(m: THREE.Material, coat: string, mane: string, leg: number, head: Solid[], load: Solid[]): Model {
  const back = leg + 0.12;
  const body = part(m, origin, [
    ball(coat, [0.22, 0.22, 0.56], [0, back, 0]),
    ball(mane, [0.25, 0.28, 0.26], [0, back + 0.05, 0.32]),
    ...load,
  ]);
  const legs = (
    [
      [1, 1],
      [-1, 1],
      [-1, -1],
      [1, -1],
    ] as const
  ).map(([side, end]) =>
    part(
      m,
      [0.14 * side, leg, 0.34 * end],
      [post(coat, [0.09, 0.05, leg], [0, -leg / 2, 0]), box(mane, [0.11, 0.08, 0.15], [0, 0.04 - leg, 0.02])],
    ),
  );
  const tail = part(m, [0, back + 0.08, -0.52], [ball(mane, [0.08, 0.26, 0.08], [0, -0.22, -0.04])]);
  return assemble(body, { head: part(m, [0, back + 0.18, 0.48], head), arms: [], legs, tail });
}

export function wolf(m: THREE.Material, collar: THREE.Color): Model {
  const [coat, mane] = ["#77839b", "#e3e9f3"];
  const head = [
    ball(coat, [0.17, 0.16, 0.18], [0, 0.06, 0.08]),
    post(mane, [0.05, 0.1, 0.24], [0, 0.02, 0.3], [Math.PI / 2, 0, 0]),
    post(collar, [0.2, 0.22, 0.07], [0, -0.03, -0.02], [1, 0, 0]),
    ...mirrored((side) => post(coat, [0, 0.07, 0.2], [0.1 * side, 0.26, 0.02])),
    ...mirrored((side) => box(gold, [0.04, 0.03, 0.03], [0.08 * side, 0.12, 0.23])),
  ];
  return beast(m, coat, mane, 0.48, head, []);
}

export function steed(m: THREE.Material, cloth: THREE.Color): Model {
  const [coat, mane] = ["#f3ede2", "#c9954e"];
  const head = [
    post(coat, [0.1, 0.16, 0.46], [0, 0.14, 0.04], [0.5, 0, 0]),
    post(coat, [0.07, 0.12, 0.38], [0, 0.32, 0.28], [2, 0, 0]),
    box(mane, [0.05, 0.5, 0.12], [0, 0.2, -0.08], [0.5, 0, 0]),
    post(gold, [0, 0.035, 0.3], [0, 0.56, 0.26], [0.5, 0, 0]),
  ];
  const saddle = [box(cloth, [0.48, 0.3, 0.42], [0, 0.78, -0.05]), box(gold, [0.49, 0.04, 0.43], [0, 0.63, -0.05])];
  return beast(m, coat, mane, 0.6, head, saddle);
}
