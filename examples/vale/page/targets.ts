import type { Ability } from "./arena/page/guide.gen";
import type { Hero, ValeView } from "./game";

/** An ability finds its own target within this angle of where the camera looks, and this many metres. */
const [widest, furthest] = [0.6, 25];

/** targetFor picks whom to cast at: the one under the crosshair if the ability suits it, or else the best one ahead. */
export function targetFor(
  ability: Ability | undefined,
  aimedAt: number,
  own: Hero,
  yaw: number,
  view: ValeView,
): number {
  const dead = ability?.target === "dead_ally";
  const suitable = (ability?.target === "enemy" ? view.all("monster") : view.all("player")).filter(
    ({ id, state }) => id !== own.id && state.dead === dead,
  );
  if (suitable.some(({ id }) => id === aimedAt)) return aimedAt;
  if (ability?.target !== "enemy" && !dead) return 0; // a heal with no target is for the caster
  const ahead = suitable
    .map(({ id, pose: { position } }) => {
      const [x, z] = [position.x - own.pose.position.x, position.z - own.pose.position.z];
      const distance = Math.hypot(x, z);
      return { id, distance, angle: Math.acos((x * Math.sin(yaw) + z * Math.cos(yaw)) / distance) || 0 };
    })
    .filter(({ distance, angle }) => distance < furthest && angle < widest);
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.id ?? 0;
}
