import type { Conditions } from "./conditioner.js";
import { type Outlook, policies } from "./report.js";
import { Session } from "./session.js";
import type {
  Disconnect,
  Entity,
  EntityOf,
  EventName,
  Explanation,
  GameEvent,
  KindName,
  Layout,
  MessageName,
  Options,
  OwnerChange,
  Picture,
  Player,
  Policy,
  Pose,
  Progress,
  Results,
  Rollback,
  Schema,
  Sound,
  Spectating,
  Stats,
  Status,
  Transport,
  Travel,
  ValueOf,
  View,
} from "./types.js";

type EventListener<S extends Schema, E extends EventName<S>> = (event: GameEvent<ValueOf<S["events"][E]>>) => void;

/** Loads the game's WebAssembly and joins. It returns at once, and the view is empty until the client plays. */
export function connect<S extends Schema>(schema: S, options: Options = {}): Client<S> {
  return new Client(schema, options);
}

/**
 * Client is one player's end of a game. It stays connected, and resumes after a drop, until it is closed.
 * Each method that adds a listener returns a function that removes it.
 */
export class Client<S extends Schema = Schema> {
  readonly #schema: S;
  readonly #session: Session;
  readonly #spectator: boolean;
  #predicting = true;
  #following = 0;

  /** The same as {@link connect}. */
  constructor(schema: S, options: Options = {}) {
    this.#schema = schema;
    const completed = withAddress(options);
    this.#spectator = completed.spectate ?? false;
    this.#session = new Session(schema, completed);
    this.onStatus(() => this.#applySwitches());
    this.onStatus((status) => status === "connecting" && this.#follow());
  }

  /** The player whom a spectator, or the viewer of a recording, asks to follow. With 0 it follows any. */
  get following(): number {
    return this.#following;
  }

  set following(player: number) {
    this.#following = player;
    this.#follow();
  }

  /** What the server allows, if this is a spectator that it has admitted. */
  get spectating(): Readonly<Spectating> | undefined {
    return this.#session.spectating;
  }

  get status(): Status {
    return this.#session.status;
  }

  /** Why the last connection ended, until the client plays again. */
  get disconnect(): Disconnect | undefined {
    return this.#session.disconnect;
  }

  get transport(): Transport | undefined {
    return this.#session.game?.network.transportOf(this.#session.whereabouts.line);
  }

  /** Why WebSocket is used and not WebTransport. */
  get fallback(): string | undefined {
    const { fallback } = this.#session.whereabouts;
    return fallback ? `WebTransport: ${fallback}` : undefined;
  }

  /** The address of the playback controls, if the server plays a recording. */
  get playback(): URL | undefined {
    return this.#session.game?.network.playback;
  }

  /** This client's player, or 0 before it has been admitted. */
  get player(): number {
    return this.#session.player;
  }

  /** The world that the client was last sent to or asked for. It is empty if that was left to the server. */
  get world(): string {
    return this.#session.whereabouts.world;
  }

  /** How far the assets of the world that it is joining, or travelling to, have come. */
  get progress(): Readonly<Progress> {
    return this.#session.progress;
  }

  get roster(): readonly Player[] {
    return this.#session.roster;
  }

  get stats(): Readonly<Stats> {
    return this.#session.stats;
  }

  /** Change its fields to make the link worse. */
  get conditions(): Conditions {
    return this.#session.conditions;
  }

  /** Turns all prediction off or on again, to show what it does. */
  get predicting(): boolean {
    return this.#predicting;
  }

  set predicting(on: boolean) {
    this.#predicting = on;
    this.#applySwitches();
  }

  /** Resolves when the client plays, and rejects if it ends first. */
  ready(): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = () => {
        if (this.status === "playing") resolve();
        else if (this.status === "ended") reject(new Error(this.disconnect?.message));
        else return;
        stop();
      };
      const stop = this.onStatus(check);
      check();
    });
  }

  /**
   * Sets the input of the entities of a kind that this client drives, or of one of them. Call it before
   * each frame. A field tagged once is kept until a tick has used it. While the page is hidden the input
   * is neutral, and this does nothing.
   */
  setInput<K extends KindName<S>>(kind: K, input: ValueOf<S["kinds"][K]["input"]>, entity = 0): void {
    const numbers = flatten(this.#schema.kinds[kind]?.input, input, `the input of "${kind}"`);
    const { game } = this.#session;
    if (game && !document.hidden) game.program.put(numbers).run("setInput", game.names.index("kinds", kind), entity);
  }

  /** Runs the ticks that are due, calls the listeners, and returns what to draw. Call it once a frame. */
  frame(): View<S> {
    const { entities = [], outlook = nobody, killCam } = this.#session.update(true) ?? {};
    const picture = pictureOf<S>(entities, this.stats.viewTime, outlook);
    const { all } = picture;
    const { player } = this;
    const following = this.#spectator ? outlook.following : this.following;
    return {
      ...picture,
      killCam: killCam && { ...killCam, ...pictureOf<S>(killCam.entities, killCam.time, killCam) },
      own: (kind) => all(kind).find((e) => e.owner === player),
      followed: (kind) => {
        const ownedBy = (owner: number) => all(kind).find((e) => e.owner === owner && owner !== 0);
        return ownedBy(player) ?? ownedBy(following) ?? (this.playback && all(kind).find((e) => e.owner !== 0));
      },
    };
  }

  /** Gives a spectator a free camera at a place, until `following` is set. Call it whenever the camera has moved. */
  roam({ x, y, z }: Pose["position"]): void {
    this.#game().program.run("roam", x, y, z);
  }

  /** Ends the kill cam, if one is playing. */
  skipKillCam(): void {
    if (this.status === "playing") this.#game().program.run("skipKillCam");
  }

  /** Listens to an event as a kill cam reaches it. The listeners of `on` do not hear these. */
  onKillCam<E extends EventName<S>>(event: E, listener: EventListener<S, E>): () => void {
    return this.#session.listeners.add(`killCam ${event}`, listener);
  }

  /** Listens for the server to admit a spectator, which may then have its delay to wait. */
  onSpectating(listener: (terms: Spectating) => void): () => void {
    return this.#session.listeners.add("spectating", listener);
  }

  /** Listens to an event. Each is heard once, however often its tick is replayed. */
  on<E extends EventName<S>>(event: E, listener: EventListener<S, E>): () => void {
    return this.#session.listeners.add(`event ${event}`, listener);
  }

  /** Listens for the server to agree with a predicted event. */
  onConfirm<E extends EventName<S>>(event: E, listener: EventListener<S, E>): () => void {
    return this.#session.listeners.add(`confirmed ${event}`, listener);
  }

  /** Listens for a predicted event to turn out not to have happened. */
  onCancel<E extends EventName<S>>(event: E, listener: EventListener<S, E>): () => void {
    return this.#session.listeners.add(`cancelled ${event}`, listener);
  }

  /** Listens to an event that is heard and not seen, because of its `Earshot`. It does not reach `on`. */
  onSound<E extends EventName<S>>(event: E, listener: (sound: Sound<ValueOf<S["events"][E]>>) => void): () => void {
    return this.#session.listeners.add(`sound ${event}`, listener);
  }

  onMessage<M extends MessageName<S>>(message: M, listener: (value: ValueOf<S["messages"][M]>) => void): () => void {
    return this.#session.listeners.add(`message ${message}`, listener);
  }

  onStatus(listener: (status: Status) => void): () => void {
    return this.#session.listeners.add("status", listener);
  }

  /** Listens to moves to other worlds. On arrival the player, the entities and the assets are that world's. */
  onTravel(listener: (travel: Travel) => void): () => void {
    return this.#session.listeners.add("travel", listener);
  }

  onProgress(listener: (progress: Progress) => void): () => void {
    return this.#session.listeners.add("progress", listener);
  }

  onRoster(listener: (roster: readonly Player[]) => void): () => void {
    return this.#session.listeners.add("roster", listener);
  }

  /** Listens for entities to change hands. It is told during the first `frame` whose view has the new owner. */
  onOwner(listener: (change: OwnerChange) => void): () => void {
    return this.#session.listeners.add("owner", listener);
  }

  /** Listens to rollbacks, each after it is over. */
  onRollback(listener: (rollback: Rollback) => void): () => void {
    return this.#session.listeners.add("rollback", listener);
  }

  /** Listens to the reasons for corrections, which are worked out only while someone listens. */
  onExplanation(listener: (explanation: Explanation) => void): () => void {
    const remove = this.#session.listeners.add("explanation", listener);
    this.#applySwitches();
    return () => {
      remove();
      this.#applySwitches();
    };
  }

  /** Sends the server a reliable message. It throws unless the client is in the game. */
  send<M extends MessageName<S>>(message: M, value: ValueOf<S["messages"][M]>): void {
    const numbers = flatten(this.#schema.messages?.[message], value, `the message "${message}"`);
    const { program, names } = this.#game();
    program.put(numbers).run("send", names.index("messages", message));
  }

  /** Overrides an entity's policy on this client, until it next connects. */
  setPolicy(entity: number, policy: Policy): void {
    if (!policies.includes(policy)) throw new Error(`"${policy}" is not a policy: use ${policies.join(", ")}.`);
    this.#game().program.run("setPolicy", entity, policies.indexOf(policy));
  }

  /** Calls a function that the game added with `web.Func`, and throws its error. */
  call<R extends keyof Results>(name: string, returns: R, argument?: ArrayLike<number> | string): Results[R] {
    const data = typeof argument === "string" ? new TextEncoder().encode(argument) : (argument ?? []);
    const result = this.#game().program.put(data).ask("call", name, formOf(argument), returns);
    return readers[returns](result);
  }

  /** Leaves the game for good. */
  close(): void {
    this.#session.close();
  }

  #game() {
    const { game } = this.#session;
    if (!game) throw new Error("The game has not loaded: await client.ready() first.");
    return game;
  }

  #follow(): void {
    if (this.#spectator && this.status !== "ended") this.#session.game?.program.run("follow", this.#following);
  }

  #applySwitches(): void {
    const { game, listeners, status } = this.#session;
    if (status === "ended") return;
    // A recording is shown as it happened, and may be paused.
    game?.program.run("setPredicting", this.#predicting && !this.playback);
    game?.program.run("setExplaining", listeners.has("explanation"));
  }
}

const nobody: Outlook = { following: 0, viewpoint: 0 };

function pictureOf<S extends Schema>(untyped: Entity[], time: number, { following, viewpoint }: Outlook): Picture<S> {
  const entities = untyped as EntityOf<S>[];
  return {
    time,
    entities,
    following,
    viewpoint,
    all: <K extends KindName<S>>(kind: K) => entities.filter((e) => e.kind === kind) as EntityOf<S, K>[],
    find: (id) => entities.find((e) => e.id === id),
  };
}

const readers: { [R in keyof Results]: (result: ArrayBuffer) => Results[R] } = {
  numbers: (result) => new Float64Array(result),
  bytes: (result) => new Uint8Array(result),
  text: (result) => new TextDecoder().decode(result),
};

function formOf(argument: ArrayLike<number> | string | undefined): keyof Results | "" {
  if (argument === undefined) return "";
  if (typeof argument === "string") return "text";
  return argument instanceof Uint8Array ? "bytes" : "numbers";
}

function flatten(layout: Layout<unknown> | undefined, value: unknown, what: string): number[] {
  if (!layout) throw new Error(`The schema given to connect has no layout for ${what}.`);
  const numbers: number[] = [];
  layout.write(numbers, value);
  return numbers;
}

/** Fills in the options that the page's address can give. */
function withAddress(options: Options): Options {
  const query = new URLSearchParams(location.search);
  const transport = query.get("transport");
  return {
    ...options,
    world: options.world ?? query.get("world") ?? "",
    spectate: options.spectate ?? query.has("spectate"),
    name: options.name ?? query.get("name") ?? "",
    token: options.token ?? new URLSearchParams(location.hash.slice(1)).get("token") ?? "",
    transport: options.transport ?? (transport === "websocket" || transport === "webtransport" ? transport : undefined),
  };
}
