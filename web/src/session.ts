import type { Conditions } from "./conditioner.js";
import { Listeners } from "./listeners.js";
import { messageOf, Network } from "./network.js";
import { Names, noStats, type Report, type Whereabouts } from "./report.js";
import { TabStorage } from "./storage.js";
import type { Disconnect, Options, Player, Progress, Schema, Spectating, Status } from "./types.js";
import { Program } from "./wasm.js";

/** How many milliseconds a page that the player is looking at tries to connect. */
const grace = 60_000;
/** How many milliseconds of garbage a hidden page lets build up. */
const collectEvery = 5000;

/** Game is the loaded program. */
interface Game {
  program: Program;
  names: Names;
  network: Network;
}

/**
 * Session keeps the Go client running, whether or not the page draws. When to connect, resume
 * and travel is the Go client's decision.
 */
export class Session {
  readonly conditions: Conditions = { latency: 0, jitter: 0, loss: 0 };
  readonly listeners = new Listeners();
  game: Game | undefined;

  status: Status = "loading";
  disconnect: Disconnect | undefined;
  whereabouts: Whereabouts = { line: 0, world: "", fallback: "", trouble: undefined };
  progress: Progress = { loaded: 0, total: 0 };
  player = 0;
  roster: readonly Player[] = [];
  stats = noStats();
  spectating: Spectating | undefined;

  readonly #options: Options;
  readonly #server: URL;
  readonly #storage: TabStorage;
  readonly #stop = new AbortController();
  #updatedAt = 0;
  #collectedAt = 0;

  constructor(schema: Schema, options: Options) {
    const server = new URL(options.server ?? ".", document.baseURI);
    if (!server.pathname.endsWith("/")) server.pathname += "/";
    this.#options = options;
    this.#server = server;
    this.#storage = new TabStorage(server, options.world ?? "");

    const locate = (url: string | URL | undefined, name: string) =>
      url ? new URL(url, document.baseURI) : new URL(name, server);
    Program.load(locate(options.wasm, "game.wasm"), locate(options.loader, "wasm_exec.js"))
      .then((program) => this.#start(program, schema))
      .catch((error) => this.#end({ reason: "setup", message: messageOf(error) }));
  }

  /** Runs the ticks that are due and tells the listeners. If asked to draw, the report has the entities. */
  update(draw: boolean): Report | undefined {
    if (!this.game) return undefined;
    this.game.network.release();
    this.#updatedAt = performance.now();
    let report: Report;
    try {
      report = this.game.names.read(this.game.program.ask("update", this.#updatedAt, draw));
    } catch (error) {
      this.#end({ reason: "fault", message: messageOf(error) });
      return undefined;
    }
    const admitted = report.spectating && !this.spectating;
    this.spectating = report.spectating;
    this.#apply(report);
    if (admitted) this.listeners.tell("spectating", report.spectating);
    return report;
  }

  close(): void {
    if (this.status !== "ended") this.game?.program.run("close");
    this.#end({ reason: "left", message: "You left the game." });
  }

  #start(program: Program, schema: Schema): void {
    if (this.status === "ended") return;
    const { name = "", payload = "", guest = TabStorage.guest(), token, world = "", transport } = this.#options;
    if (this.#options.spectate) program.run("spectate");
    const names = new Names(schema, program.ask("start", name, payload, guest));
    const network = new Network(program, token, this.conditions, {
      changed: () => this.update(false),
      wake: () => this.#keepUp(),
      fail: (message) => this.#end({ reason: "unreachable", message }),
    });
    const entrances = [this.#server, ...(this.#options.entrances ?? [])].map((url) => new URL(url, document.baseURI));
    const transports = transport ?? "webtransport websocket";
    program
      .put(this.#storage.takeBookmark())
      .run("join", entrances.join(" "), world, transports, this.#options.fallbackAfter ?? 1500, grace);
    this.game = { program, names, network };

    const { signal } = this.#stop;
    const heartbeat = setInterval(() => this.#keepUp(), 25);
    signal.addEventListener("abort", () => clearInterval(heartbeat));
    const noteHidden = () => program.run("setHidden", document.hidden);
    document.addEventListener("visibilitychange", noteHidden, { signal });
    noteHidden();
    // A page that the browser keeps for its back button resumes instead.
    addEventListener("pagehide", (event) => event.persisted || this.#suspend(), { signal });
    this.#setStatus("connecting");
    this.update(false);
  }

  /** Leaves in such a way that this page gets the player back if it is being reloaded. */
  #suspend(): void {
    this.#keepBookmark();
    this.game?.program.run("suspend");
    this.#end({ reason: "left", message: "You left the game." });
  }

  #keepBookmark(): void {
    if (this.game) this.#storage.keepBookmark(new Uint8Array(this.game.program.ask("bookmark")));
  }

  /** Updates the client if the page's frames have not done so for a tick. */
  #keepUp(): void {
    const tick = 1000 / this.stats.tickRate;
    if (performance.now() - this.#updatedAt > tick * (document.hidden ? 0.5 : 1)) this.update(false);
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

  #apply({ stage, player, stats, progress, whereabouts, roster, requests, news, ending }: Report): void {
    this.player = player || this.player;
    this.stats = { ...stats, memory: this.game?.program.memory ?? 0 };
    this.roster = roster ?? this.roster;
    this.whereabouts = whereabouts ?? this.whereabouts;
    const advanced = progress.loaded !== this.progress.loaded || progress.total !== this.progress.total;
    this.progress = progress;

    if (this.status !== "ended" && !ending) {
      for (const request of requests) this.game?.network.serve(request);
      this.disconnect = this.whereabouts.trouble;
      if (stage === "playing") this.#setStatus("playing");
      else if (stage === "outside" && this.status === "playing") this.#setStatus("reconnecting");
    }
    if (advanced) this.listeners.tell("progress", progress);
    if (roster) this.listeners.tell("roster", roster);
    for (const { topic, detail } of news) this.listeners.tell(topic, detail);
    if (ending) this.#end(ending);
  }

  #end(disconnect: Disconnect): void {
    if (this.status === "ended") return;
    this.game?.network.close();
    this.#stop.abort();
    this.disconnect = disconnect;
    const outdated = disconnect.reason === "schema" || disconnect.reason === "version";
    if (outdated) this.#keepBookmark();
    this.#setStatus("ended");
    if (outdated && (this.#options.reload ?? true) && this.#storage.mayReload()) location.reload();
  }

  #setStatus(status: Status): void {
    if (this.status === status) return;
    this.status = status;
    this.listeners.tell("status", status);
  }
}
