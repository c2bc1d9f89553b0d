import type { Layout, Pose } from "./types.js";

/** Cursor reads a run of numbers from the Go client, up to an end. */
export class Cursor {
  readonly data: Float64Array;
  at: number;
  readonly #end: number;

  constructor(data: Float64Array, at = 0, end = data.length) {
    this.data = data;
    this.at = at;
    this.#end = end;
  }

  get done(): boolean {
    return this.at >= this.#end;
  }

  number(): number {
    const value = this.data[this.at++];
    if (value === undefined) throw new RangeError("foretick: a report is cut short");
    return value;
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  text(): string {
    const { at } = this.block();
    return new TextDecoder().decode(new Uint8Array(this.data.subarray(at, this.at)));
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.number() }, item);
  }

  pose(): Pose {
    const position = { x: this.number(), y: this.number(), z: this.number() };
    const rotation = { x: this.number(), y: this.number(), z: this.number(), w: this.number() };
    if (rotation.x === 0 && rotation.y === 0 && rotation.z === 0) rotation.w = 1; // Go's zero is the identity
    return { position, rotation };
  }

  /** Steps over a block that starts with its length, and returns a cursor on it. */
  block(): Cursor {
    const length = this.number();
    this.at += length;
    return new Cursor(this.data, this.at - length, this.at);
  }

  /** Reads all that is left as one value, without moving. */
  rest<T>(layout: Layout<T>, name: string): T {
    const cursor = { data: this.data, at: this.at };
    const value = layout.read(cursor);
    if (cursor.at !== this.#end) {
      throw new RangeError(`foretick: the layout of "${name}" does not fit its Go struct: run go generate`);
    }
    return value;
  }
}
