// The page's end of the Go package guide.

import type { Layout } from "foretick";
import { Vector3 } from "three";
import type { ArenaClient } from "./game";
import { Ability, Buff, Creature, Item, Paint, Tally } from "./guide.gen";

type Cursor = Parameters<Layout<unknown>["read"]>[0];

function list<T>(cursor: Cursor, layout: Layout<T>): T[] {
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

/** Guide knows the level and the content that the server sent. */
export class Guide {
  readonly surfaces: Paint[];
  readonly platforms: Paint[];
  readonly regions: Map<number, Paint>;
  /** Corners holds nine numbers for each triangle. */
  readonly corners: Float64Array;
  readonly abilities: Map<number, Ability>;
  readonly buffs: Map<number, Buff>;
  readonly items: Map<number, Item>;
  readonly creatures: Map<number, Creature>;
  readonly respawnSeconds: number;

  constructor(private readonly client: ArenaClient) {
    const level = { data: client.call("level", "numbers"), at: 0 };
    this.surfaces = list(level, Paint);
    this.platforms = list(level, Paint);
    this.regions = table(level, Paint);
    this.corners = level.data.subarray(level.at);

    const content = { data: client.call("content", "numbers"), at: 0 };
    this.abilities = table(content, Ability);
    this.buffs = table(content, Buff);
    this.items = table(content, Item);
    this.creatures = table(content, Creature);
    this.respawnSeconds = content.data[content.at] ?? 0;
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

  bonuses(item: { item: number; seed: number }): string {
    return this.client.call("bonuses", "text", [item.item, item.seed]);
  }
}
