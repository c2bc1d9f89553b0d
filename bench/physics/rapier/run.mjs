// Steps the scene on standard input with Rapier's default settings, and prints the CPU time and the final state.
import { json } from "node:stream/consumers";
import RAPIER from "@dimforge/rapier3d-deterministic-compat";

const scene = await json(process.stdin);
await RAPIER.init();

const lower = ({ X, Y, Z, W }) => ({ x: X, y: Y, z: Z, w: W });
const flat = (points) => new Float32Array(points.flatMap(({ X, Y, Z }) => [X, Y, Z]));
const shapes = {
  box: () => RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5),
  sphere: () => RAPIER.ColliderDesc.ball(0.5),
  capsule: () => RAPIER.ColliderDesc.capsule(0.4, 0.35),
  hull: () => RAPIER.ColliderDesc.convexHull(flat(scene.Rock)),
};

function run(steps) {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = 1 / scene.Rate;
  const triangles = new Uint32Array(scene.Triangles.flat());
  const level = RAPIER.ColliderDesc.trimesh(flat(scene.Vertices), triangles, RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES);
  world.createCollider(level.setFriction(scene.Friction));
  const bodies = scene.Bodies.map(({ Shape, Position: { X, Y, Z }, Rotation }) => {
    const body = world.createRigidBody(
      RAPIER.RigidBodyDesc.dynamic().setTranslation(X, Y, Z).setRotation(lower(Rotation)).setCanSleep(false),
    );
    world.createCollider(shapes[Shape]().setMass(scene.Mass).setFriction(scene.Friction), body);
    return body;
  });

  const start = process.cpuUsage();
  for (let i = 0; i < steps; i++) world.step();
  const { user, system } = process.cpuUsage(start);
  const Bodies = bodies.map((b) => ({ Position: b.translation(), Rotation: b.rotation(), Velocity: b.linvel() }));
  world.free();
  return { Micros: (user + system) / steps, Bodies };
}

run(Math.min(scene.Steps, 200)); // so that V8 has optimised the WebAssembly
console.log(JSON.stringify(run(scene.Steps)));
