/** Conditions make a link worse than it is, to show how a game bears it. */
export interface Conditions {
  /** Milliseconds added to the round trip, half each way. */
  latency: number;
  /** Moves each datagram's delay by up to this many milliseconds either way, which can reorder them. */
  jitter: number;
  /** The chance from 0 to 1 that a datagram is lost, in each direction. */
  loss: number;
}

/** The most datagrams held. Past it the oldest are lost, as on any link. */
const capacity = 1024;

type Datagram = Uint8Array<ArrayBuffer>;

/** Lane is one direction of a link. */
export class Lane {
  readonly #conditions: Conditions;
  readonly #deliver: (datagram: Datagram, at: number) => void;
  /** By the time at which they are due. */
  readonly #held: { datagram: Datagram; due: number }[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(conditions: Conditions, deliver: (datagram: Datagram, at: number) => void) {
    this.#conditions = conditions;
    this.#deliver = deliver;
  }

  push(datagram: Datagram, at: number): void {
    const { latency, jitter, loss } = this.#conditions;
    if (Math.random() < loss) return;
    const due = at + Math.max(0, latency / 2 + jitter * (2 * Math.random() - 1));
    this.#held.splice(this.#held.findLastIndex((other) => other.due <= due) + 1, 0, { datagram, due });
    if (this.#held.length > capacity) this.#held.shift();
    this.release();
  }

  /**
   * Delivers what is due, stamped with the time at which it was due. Timers are slow
   * in a hidden tab, so every other occasion calls this too.
   */
  release(until = performance.now()): void {
    clearTimeout(this.#timer);
    for (let next = this.#held[0]; next; next = this.#held[0]) {
      if (next.due > until) {
        clearTimeout(this.#timer); // a delivery may have set one
        this.#timer = setTimeout(() => this.release(), Math.ceil(next.due - until));
        return;
      }
      this.#held.shift();
      this.#deliver(next.datagram, Math.min(next.due, performance.now()));
    }
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#held.length = 0;
  }
}
