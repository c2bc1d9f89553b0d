import type { Conditions } from "./conditioner.js";
import { Line } from "./line.js";
import type { Dial, Request } from "./report.js";
import { openWebSocket, openWebTransport, type Socket } from "./sockets.js";
import type { Options, Transport } from "./types.js";
import type { Program } from "./wasm.js";

/** Directions are the server's answer to /join. */
interface Directions {
  version: number;
  websocket: string;
  webtransport?: { url: string; hashes?: string[] };
  playback?: string;
  assets?: string;
}

/** The kinds of failure, as Go's `journey.Failure` numbers them. */
const failures = { transport: 0, unreachable: 1, refused: 2 };

/** Refusal is a failure that trying again will not mend. */
class Refusal extends Error {}

/** Attempt is one connection that the Go client has asked for. */
interface Attempt {
  /** Aborted when it is hung up. */
  stop: AbortController;
  line?: Line;
  assets?: URL;
}

export interface NetworkListener {
  /** Something has happened that the Go client should act on now. */
  changed(): void;
  /** A socket has woken the page, which in a hidden tab little else does. */
  wake(): void;
  /** The token cannot be used. */
  fail(message: string): void;
}

/** Network opens the sockets and fetches the assets that the Go client asks for. It decides nothing. */
export class Network {
  /** The controls of a server that plays a recording. */
  playback: URL | undefined;

  readonly #program: Program;
  readonly #token: Options["token"];
  readonly #conditions: Conditions;
  readonly #listener: NetworkListener;
  readonly #attempts = new Map<number, Attempt>();
  /** Why WebTransport cannot carry this game in this browser, once that has shown. */
  #unfit: string | undefined;

  constructor(program: Program, token: Options["token"], conditions: Conditions, listener: NetworkListener) {
    this.#program = program;
    this.#token = token;
    this.#conditions = conditions;
    this.#listener = listener;
    program.onSend = (serial, datagram) => this.#send(serial, datagram);
  }

  transportOf(serial: number): Transport | undefined {
    return this.#attempts.get(serial)?.line?.transport;
  }

  /** Passes on the datagrams that the conditioner has held long enough. */
  release(): void {
    for (const { line } of this.#attempts.values()) line?.release();
  }

  serve(request: Request): void {
    if (request.kind === "dial") void this.#dial(request);
    else if (request.kind === "fetch") void this.#fetch(request.id, request.serial, request.hash);
    else this.#hangUp(request.serial);
  }

  close(): void {
    for (const serial of this.#attempts.keys()) this.#hangUp(serial);
  }

  /** A datagram that does not fit would be sent again for ever, so the page moves to WebSocket. */
  #send(serial: number, datagram: Uint8Array<ArrayBuffer>): void {
    const line = this.#attempts.get(serial)?.line;
    if (line && datagram.length > line.room) {
      const cause = `this browser sends datagrams of up to ${line.room} bytes, and the game needs ${datagram.length}`;
      this.#unfit = cause;
      queueMicrotask(() => this.#fail(serial, failures.transport, cause)); // the program is still running
    } else {
      line?.send(datagram);
    }
  }

  #hangUp(serial: number): void {
    const attempt = this.#attempts.get(serial);
    attempt?.stop.abort();
    attempt?.line?.close();
    this.#attempts.delete(serial);
  }

  async #dial(dial: Dial): Promise<void> {
    const attempt: Attempt = { stop: new AbortController() };
    this.#attempts.set(dial.serial, attempt);
    let failure = failures.unreachable;
    try {
      const join = joinAddress(dial);
      const token = dial.needsToken && typeof this.#token === "function" ? await this.#token() : this.#token;
      const asked = performance.now();
      const directions = await askTheWay(join, dial.askWithin);
      this.playback = directions.playback ? resolve(directions.playback, join) : undefined;
      if (directions.assets) attempt.assets = resolve(directions.assets, join);
      failure = failures.transport;
      if (dial.transport === "webtransport" && this.#unfit) throw new Error(this.#unfit);
      const socket = await open(dial.transport, directions, join, timeToOpen(dial, performance.now() - asked));
      this.#adopt(dial.serial, attempt, socket, typeof token === "string" ? token : "");
    } catch (error) {
      this.#fail(dial.serial, error instanceof Refusal ? failures.refused : failure, messageOf(error));
    }
  }

  #adopt(serial: number, attempt: Attempt, socket: Socket, token: string): void {
    if (attempt.stop.signal.aborted) {
      socket.close();
      return;
    }
    attempt.line = new Line(socket, this.#conditions, {
      receive: (datagram, at) => this.#program.put(datagram).run("receive", serial, at),
      wake: () => this.#listener.wake(),
      lost: (cause) => this.#fail(serial, failures.transport, cause),
    });
    try {
      this.#program.run("opened", serial, token, attempt.assets !== undefined);
    } catch (error) {
      this.#listener.fail(messageOf(error));
    }
    this.#listener.changed();
  }

  #fail(serial: number, failure: number, cause: string): void {
    if (!this.#attempts.has(serial)) return;
    this.#program.run("failed", serial, failure, cause);
    this.#listener.changed();
  }

  /** The browser caches the asset and unpacks it. */
  async #fetch(id: number, serial: number, hash: string): Promise<void> {
    const attempt = this.#attempts.get(serial);
    if (!attempt) return;
    const unwanted = new AbortController();
    attempt.stop.signal.addEventListener("abort", () => unwanted.abort());
    try {
      const response = await fetch(new URL(hash, attempt.assets), { signal: unwanted.signal });
      const reader = response.ok ? response.body?.getReader() : undefined;
      for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
        this.#program.put(piece.value).run("fetched", id);
      }
    } catch {
      unwanted.abort(); // the Go client then asks for it over the game's own connection
    }
    if (attempt.stop.signal.aborted) return;
    this.#program.run("fetchEnded", id);
    this.#listener.changed();
  }
}

function joinAddress({ url, world }: Dial): URL {
  const join = new URL("join", url.endsWith("/") ? url : `${url}/`);
  if (world) join.searchParams.set("world", world);
  return join;
}

/** Asks for directions each time, since a server's certificate can change. */
async function askTheWay(join: URL, patience: number): Promise<Directions> {
  const response = await fetch(join, { signal: AbortSignal.timeout(Math.ceil(patience)) }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (!response.ok) {
    const message = (await response.text()).trim().slice(0, 200) || `status ${response.status}`;
    throw response.status >= 500 || response.status === 429 ? new Error(message) : new Refusal(message);
  }
  const directions: Directions | undefined = await response.json().catch(() => undefined);
  if (directions?.version !== 1) throw new Refusal(`${join} is not a game server that this page understands`);
  return directions;
}

/** A server does not know where a proxy has put it, so its paths start at the folder of /join. */
function resolve(reference: string, join: URL): URL {
  return new URL(reference.replace(/^\/(?!\/)/, "./"), join);
}

/** WebTransport takes four round trips to open, and asking the way took at least one. Two more allow for loss. */
function timeToOpen({ openWithin, askWithin }: Dial, asking: number): number {
  return Math.max(openWithin, Math.min(6 * asking, askWithin));
}

async function open(transport: string, directions: Directions, join: URL, openWithin: number): Promise<Socket> {
  if (transport === "websocket") return openWebSocket(resolve(directions.websocket, join), openWithin);
  if (!directions.webtransport) throw new Error("the server does not offer it");
  if (!isSecureContext) throw new Error("it needs a page on HTTPS or localhost");
  if (!("WebTransport" in globalThis)) throw new Error("this browser lacks it");
  return openWebTransport(directions.webtransport.url, directions.webtransport.hashes ?? [], openWithin);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
