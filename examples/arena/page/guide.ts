// The page's end of the Go package guide.

import type { Layout } from "foretick";
import { Vector3 } from "three";
import { Ability, Buff, Creature, Item, Paint, Tally } from "./guide.gen";
import type { KitClient } from "./kit";

type Cursor = Parameters<Layout<unknown>["read"]>[0];

export function list<T>(cursor: Cursor, layout: Layout<T>): T[] {
  return Array.from({ length: cursor.data[cursor.at++] ?? 0 }, () => layout.read(cursor));
}

/** table reads a list whose entries the game refers to by index, from 1. */
function table<T>(cursor: Cursor, layout: Layout<T>): Map<number, T> {
  return new Map(list(cursor, layout).map((entry, i) => [i + 1, entry]));
}

/** Aim is where the crosshair points, and the angles that send a shot there. */
export interface Aim {
  yaw: number;
  pitch: number;
  point: Vector3;
  target: number;
}

/** Level is how a world looks. */
export interface Level {
  surfaces: Paint[];
  platforms: Paint[];
  regions: Map<number, Paint>;
  /** Corners holds nine numbers for each triangle. */
  corners: Float64Array;
}

/** Guide knows the level and the content that the server sent. */
export class Guide {
  readonly abilities: Map<number, Ability>;
  readonly buffs: Map<number, Buff>;
  readonly items: Map<number, Item>;
  readonly creatures: Map<number, Creature>;
  readonly respawnSeconds: number;

  constructor(private readonly client: KitClient) {
    const content = { data: client.call("content", "numbers"), at: 0 };
    this.abilities = table(content, Ability);
    this.buffs = table(content, Buff);
    this.items = table(content, Item);
    this.creatures = table(content, Creature);
    this.respawnSeconds = content.data[content.at] ?? 0;
  }

  /** level reads that of the world which the client is in now. */
  level(): Level {
    const cursor = { data: this.client.call("level", "numbers"), at: 0 };
    const [surfaces, platforms, regions] = [list(cursor, Paint), list(cursor, Paint), table(cursor, Paint)];
    return { surfaces, platforms, regions, corners: cursor.data.subarray(cursor.at) };
  }

  /** clearance is how far a ball can move before it touches the level or a platform. */
  clearance(from: Vector3, motion: Vector3, radius: number): number {
    return this.client.call("clearance", "numbers", [...from, ...motion, radius])[0] ?? 0;
  }

  aim(from: Vector3, motion: Vector3, shooter: number): Aim {
    const [yaw = 0, pitch = 0, x, y, z, target = 0] = this.client.call("aim", "numbers", [...from, ...motion, shooter]);
    return { yaw, pitch, point: new Vector3(x, y, z), target };
  }

  /** numbers lets some seconds pass, and returns the damage and healing numbers to draw. */
  numbers(dt: number): Tally[] {
    return list({ data: this.client.call("numbers", "numbers", [dt]), at: 0 }, Tally);
  }

  bonuses({ item, seed, rolls }: { item: number; seed: number; rolls: string }): string {
    return this.client.call("bonuses", "text", `${item} ${seed} ${rolls}`);
  }
}
