// What the scene and the HUD need of a game with the kit. The arena and the vale both supply it.

import type { Client, Entity } from "foretick";
import * as rules from "./rules.gen";

/** The kinds and events that the kit itself declares, for a game's schema. */
export const kitSchema = {
  kinds: {
    "ability object": { state: rules.KitObject },
    platform: { state: rules.Platform },
  },
  events: {
    cast: rules.Cast,
    shot: rules.Shot,
    impact: rules.Impact,
    report: rules.Report,
    death: rules.Death,
    revival: rules.Revival,
  },
};

/** KitState is a character without the arena's own fields. */
export type KitState = Omit<rules.Fighter, "kills" | "deaths" | "down" | "lair">;
export type Character = Entity<"player" | "monster" | "pet", KitState>;
export type KitClient = Pick<Client<typeof kitSchema>, "player" | "roster" | "stats" | "call" | "on">;

export interface KitView {
  readonly time: number;
  readonly entities: readonly Entity[];
}

export function characters({ entities }: KitView): Character[] {
  return entities.filter((e): e is Character => e.kind === "player" || e.kind === "monster" || e.kind === "pet");
}

export function missiles({ entities }: KitView): Entity<string, rules.KitObject>[] {
  return entities.filter((e): e is Entity<string, rules.KitObject> => e.kind === "ability object");
}

export function platforms({ entities }: KitView): Entity<string, rules.Platform>[] {
  return entities.filter((e): e is Entity<string, rules.Platform> => e.kind === "platform");
}

/** The places of the standard resources in a character's state. */
export const pool = { health: 0, mana: 1, stamina: 2 } as const;

/** resource reads the exact amount that an owner is sent, or else the rounded one that others are. */
export function resource(state: KitState, place: number): { current: number; max: number } {
  const exact = state.resources[place];
  return (exact?.max ? exact : state.gauges[place]) ?? { current: 0, max: 0 };
}

/** headingOf returns the way that a character looks. */
export function headingOf({ pose, state }: Character): { yaw: number; pitch: number } {
  const { pitch } = state.motion;
  return { yaw: 2 * Math.atan2(pose.rotation.y, pose.rotation.w), pitch: Math.atan2(Math.sin(pitch), Math.cos(pitch)) };
}

/** ticksBetween subtracts ticks, which wrap. */
export function ticksBetween(from: number, to: number): number {
  return (to - from) | 0;
}

/** castProgress is how far a cast or a use has got on a tick, from 0 to 1. */
export function castProgress({ casting }: KitState, tick: number): number {
  return Math.min(Math.max(ticksBetween(casting.start, tick) + 1, 0) / Math.max(casting.length, 1), 1);
}

export function playerName(client: KitClient, id: number): string {
  return client.roster.find((player) => player.id === id)?.name || `Player ${id}`;
}
