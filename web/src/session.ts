import type { Conditions } from "./conditioner.js";
import { Dialler, messageOf, Refusal } from "./dialler.js";
import { Line } from "./line.js";
import { Listeners } from "./listeners.js";
import { type Ending, Names, noStats, type Report } from "./report.js";
import type { Socket } from "./sockets.js";
import type { Disconnect, Entity, Options, Player, Schema, Status } from "./types.js";
import { Program } from "./wasm.js";

/** The pause before each new attempt doubles up to this many milliseconds. */
const longestPause = 3000;
/** The attempts in a row that may fail while the player is looking: about a minute's worth. */
const attempts = 24;
/** How many milliseconds of garbage a hidden page lets build up. */
const collectEvery = 5000;

/** Game is the loaded program. */
interface Game {
  program: Program;
  names: Names;
}

/** Session keeps the Go client running and connected, whether or not the page draws. */
export class Session {
  readonly conditions: Conditions = { latency: 0, jitter: 0, loss: 0 };
  readonly listeners = new Listeners();
  readonly dialler: Dialler;
  game: Game | undefined;
  line: Line | undefined;

  status: Status = "loading";
  disconnect: Disconnect | undefined;
  player = 0;
  roster: readonly Player[] = [];
  stats = noStats();

  readonly #token: Options["token"];
  readonly #stop = new AbortController();
  #updatedAt = 0;
  #collectedAt = 0;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(schema: Schema, options: Options) {
    const server = new URL(options.server ?? ".", document.baseURI);
    if (!server.pathname.endsWith("/")) server.pathname += "/";
    const join = new URL("join", server);
    if (options.world) join.searchParams.set("world", options.world);
    this.dialler = new Dialler(join, options.transport, options.fallbackAfter ?? 1500);
    this.#token = options.token;

    const locate = (url: string | URL | undefined, name: string) =>
      url ? new URL(url, document.baseURI) : new URL(name, server);
    Program.load(locate(options.wasm, "game.wasm"), locate(options.loader, "wasm_exec.js"))
      .then((program) => this.#start(program, schema, options.name ?? ""))
      .catch((error) => this.#end({ reason: "setup", message: messageOf(error) }));
  }

  /** Runs the ticks that are due and tells the listeners. If asked to draw, it returns the entities. */
  update(draw: boolean): Entity[] {
    if (!this.game) return [];
    this.line?.release();
    this.#updatedAt = performance.now();
    let report: Report;
    try {
      report = this.game.names.read(this.game.program.ask("update", this.#updatedAt, draw));
    } catch (error) {
      this.#end({ reason: "fault", message: messageOf(error) });
      return [];
    }
    this.#apply(report);
    return report.entities;
  }

  close(): void {
    if (this.line) this.game?.program.run("close");
    this.#end({ reason: "left", message: "You left the game." });
  }

  #start(program: Program, schema: Schema, name: string): void {
    if (this.status === "ended") return;
    this.game = { program, names: new Names(schema, program.ask("start", name)) };
    program.onSend = (datagram) => this.line?.send(datagram);

    const { signal } = this.#stop;
    const heartbeat = setInterval(() => this.#keepUp(), 25);
    signal.addEventListener("abort", () => clearInterval(heartbeat));
    document.addEventListener("visibilitychange", () => this.#visibilityChanged(), { signal });
    // A page that the browser keeps for its back button resumes instead.
    addEventListener("pagehide", (event) => event.persisted || this.close(), { signal });
    this.#setStatus("connecting");
    void this.#connect();
  }

  async #connect(): Promise<void> {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    try {
      const token = typeof this.#token === "function" ? await this.#token() : this.#token;
      this.#adopt(await this.dialler.dial(), token ?? "");
    } catch (error) {
      this.#dropped({ reason: "unreachable", message: messageOf(error), resumable: !(error instanceof Refusal) });
    }
  }

  #adopt(socket: Socket, token: string): void {
    if (!this.game || this.status === "ended") {
      socket.close();
      return;
    }
    const { program } = this.game;
    const lost = (cause: string) => {
      program.run("lost", cause);
      this.update(false);
    };
    const line = new Line(socket, this.conditions, {
      receive: (datagram, at) => program.put(datagram).run("receive", at),
      wake: () => this.#keepUp(),
      lost,
    });
    this.line = line;
    try {
      program.run("connect", performance.now(), token);
    } catch (error) {
      throw new Refusal(messageOf(error));
    }

    // Some networks let a handshake through and then drop the datagrams.
    const probation = this.dialler.probation(socket);
    if (probation === undefined) return;
    setTimeout(() => {
      if (this.line !== line || line.heard) return;
      this.dialler.fallback = "WebTransport: it connected, but nothing arrived";
      lost(this.dialler.fallback);
    }, probation + this.conditions.latency);
  }

  /** Updates the client if the page's frames have not done so for a tick. */
  #keepUp(): void {
    const tick = 1000 / this.stats.tickRate;
    if (this.line && performance.now() - this.#updatedAt > tick * (document.hidden ? 0.5 : 1)) this.update(false);
    if (document.hidden) this.#collect();
  }

  /**
   * Go keeps a record of each call into it until it collects garbage, which an idle game may not need
   * for many minutes. A hidden page has no frame to delay, so it asks.
   */
  #collect(): void {
    if (performance.now() - this.#collectedAt < collectEvery) return;
    this.#collectedAt = performance.now();
    this.game?.program.run("collect");
  }

  #visibilityChanged(): void {
    if (document.hidden) {
      this.game?.program.run("rest");
      return;
    }
    this.#failures = 0;
    if (this.#retry !== undefined) void this.#connect();
  }

  #apply({ playing, player, stats, roster, news, ending }: Report): void {
    const { line } = this;
    this.player = player || this.player;
    this.stats = { ...stats, memory: this.game?.program.memory ?? 0 };
    this.roster = roster ?? this.roster;
    if (playing && line) {
      this.#failures = 0;
      this.disconnect = undefined;
      this.#setStatus("playing");
    }
    if (roster) this.listeners.tell("roster", roster);
    for (const { topic, detail } of news) this.listeners.tell(topic, detail);
    // The client repeats its ending until it connects again, so it counts once for each line.
    if (ending && line && line === this.line) this.#dropped(ending);
  }

  #dropped({ reason, message, resumable }: Ending): void {
    if (this.status === "ended") return;
    if (!resumable || (this.#failures >= attempts && !document.hidden)) {
      this.#end({ reason, message });
      return;
    }
    this.#hangUp();
    this.disconnect = { reason, message };
    const pause = this.#failures === 0 ? 0 : Math.min(125 * 2 ** this.#failures, longestPause);
    this.#failures++;
    // The spread keeps all the players of a server from returning at once.
    this.#retry = setTimeout(() => this.#connect(), pause * (0.75 + Math.random() / 2));
    if (this.status === "playing") this.#setStatus("reconnecting");
  }

  #end(disconnect: Disconnect): void {
    if (this.status === "ended") return;
    this.#hangUp();
    clearTimeout(this.#retry);
    this.#stop.abort();
    this.disconnect = disconnect;
    this.#setStatus("ended");
  }

  #hangUp(): void {
    this.line?.close();
    this.line = undefined;
  }

  #setStatus(status: Status): void {
    if (this.status === status) return;
    this.status = status;
    this.listeners.tell("status", status);
  }
}
