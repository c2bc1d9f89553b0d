import { openWebSocket, openWebTransport, type Socket } from "./sockets.js";
import type { Transport } from "./types.js";

/** The milliseconds that a step gets when there is nothing to fall back on. */
const patience = 10_000;

/** Directions are the server's answer to /join. */
interface Directions {
  version: number;
  websocket: string;
  webtransport?: { url: string; hashes?: string[] };
  playback?: string;
}

/** Refusal is a failure that trying again will not mend. */
export class Refusal extends Error {}

/** Dialler opens the best transport that works. */
export class Dialler {
  /** Why WebTransport is not used. It is not tried again while WebSocket works. */
  fallback: string | undefined;
  /** The controls of a server that plays a recording. */
  playback: URL | undefined;

  readonly #join: URL;
  readonly #only: Transport | undefined;
  readonly #fallbackAfter: number;

  constructor(join: URL, only: Transport | undefined, fallbackAfter: number) {
    this.#join = join;
    this.#only = only;
    this.#fallbackAfter = fallbackAfter;
  }

  /** Asks for directions each time, since a server's certificate can change. */
  async dial(): Promise<Socket> {
    const directions = await this.#directions();
    this.playback = directions.playback ? new URL(directions.playback, this.#join) : undefined;
    if (this.#only === "webtransport") return this.#webTransport(directions, patience);
    if (!this.#only && !this.fallback) {
      try {
        return await this.#webTransport(directions, this.#fallbackAfter);
      } catch (error) {
        this.fallback = `WebTransport: ${messageOf(error)}`;
      }
    }
    try {
      return await openWebSocket(new URL(directions.websocket, this.#join), patience);
    } catch (error) {
      this.fallback = undefined;
      throw error;
    }
  }

  /** Returns how long a socket may stay silent after it opens, if another transport could do better. */
  probation(socket: Socket): number | undefined {
    return socket.transport === "webtransport" && !this.#only ? this.#fallbackAfter : undefined;
  }

  async #webTransport({ webtransport }: Directions, limit: number): Promise<Socket> {
    if (!webtransport) throw new Refusal("the server does not offer it");
    if (!isSecureContext) throw new Refusal("it needs a page on HTTPS or localhost");
    if (!("WebTransport" in globalThis)) throw new Refusal("this browser lacks it");
    return openWebTransport(webtransport.url, webtransport.hashes ?? [], limit);
  }

  async #directions(): Promise<Directions> {
    const response = await fetch(this.#join, { signal: AbortSignal.timeout(patience) }).catch(() => {
      throw new Error("the server does not answer");
    });
    if (!response.ok) {
      const message = (await response.text()).trim().slice(0, 200) || `status ${response.status}`;
      throw response.status >= 500 || response.status === 429 ? new Error(message) : new Refusal(message);
    }
    const directions: Directions | undefined = await response.json().catch(() => undefined);
    if (directions?.version !== 1) throw new Refusal(`${this.#join} is not a game server that this page understands`);
    return directions;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
