// The names in the Go game, paired with the layouts that `go generate` wrote.

import type { Client, EntityOf, View } from "foretick";
import * as rules from "./rules.gen";

const fighter = { state: rules.Fighter, input: rules.Input };

export const schema = {
  kinds: {
    player: fighter,
    monster: fighter,
    pet: fighter,
    "ability object": { state: rules.KitObject },
    platform: { state: rules.Platform },
    board: { state: rules.Board },
  },
  events: {
    cast: rules.Cast,
    shot: rules.Shot,
    impact: rules.Impact,
    verdict: rules.Verdict,
    report: rules.Report,
    death: rules.Death,
    revival: rules.Revival,
  },
};

export type ArenaClient = Client<typeof schema>;
export type ArenaView = View<typeof schema>;
export type Character = EntityOf<typeof schema, "player" | "monster" | "pet">;

/** The places of the standard resources in a character's state. */
export const pool = { health: 0, mana: 1, stamina: 2 } as const;

export function characters(view: ArenaView): Character[] {
  return [...view.all("player"), ...view.all("monster"), ...view.all("pet")];
}

/** resource reads the exact amount that an owner is sent, or else the rounded one that others are. */
export function resource(state: rules.Fighter, place: number): { current: number; max: number } {
  const exact = state.resources[place];
  return (exact?.max ? exact : state.gauges[place]) ?? { current: 0, max: 0 };
}

/** ticksBetween subtracts ticks, which wrap. */
export function ticksBetween(from: number, to: number): number {
  return (to - from) | 0;
}

/** castProgress is how far a cast or a use has got on a tick, from 0 to 1. */
export function castProgress({ casting }: rules.Fighter, tick: number): number {
  return Math.min(Math.max(ticksBetween(casting.start, tick) + 1, 0) / Math.max(casting.length, 1), 1);
}

export function playerName(client: ArenaClient, id: number): string {
  return client.roster.find((player) => player.id === id)?.name || `Player ${id}`;
}
