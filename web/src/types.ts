/** Layout is what `foretick gen --ts` writes for each struct. */
export interface Layout<T> {
  read(cursor: { data: Float64Array; at: number }): T;
  write(out: number[], value: T): void;
  zero(): T;
}

/** ValueOf is the struct that a layout reads. */
export type ValueOf<L> = L extends Layout<infer T> ? T : never;

/** Schema pairs the names in the Go game with their layouts. What it leaves out is not passed to the page. */
export interface Schema {
  kinds: Record<string, { state: Layout<unknown>; input?: Layout<unknown> }>;
  events?: Record<string, Layout<unknown>>;
  messages?: Record<string, Layout<unknown>>;
}

export type KindName<S extends Schema> = keyof S["kinds"] & string;
export type EventName<S extends Schema> = keyof S["events"] & string;
export type MessageName<S extends Schema> = keyof S["messages"] & string;

/** Options say where and how to join. Those left out come from the page's address where noted. */
export interface Options {
  /** The server's HTTP address. The default is the page's own folder. */
  server?: string | URL;
  /** The default is `?world=`, or else the server's first. */
  world?: string;
  /** What a guest asks to be called. The default is `?name=`. */
  name?: string;
  /** A join token, or a function that gets a new one for each connection. The default is `#token=`. */
  token?: string | (() => string | Promise<string>);
  /** What the player wants, such as a class or a character, in up to 256 bytes. The game finds it in `Player.Payload`. */
  payload?: string;
  /** The secret by which a server that keeps characters knows a guest. The default is a random one that lasts as long as the tab. */
  guest?: string;
  /** Asks to watch, and not to play. The default is whether the address has `?spectate`. */
  spectate?: boolean;
  /** Other servers of the same realm, to try if `server` does not answer. */
  entrances?: (string | URL)[];
  /** Whether the page reloads itself when the server has other rules, at most once a minute. The default is true. */
  reload?: boolean;
  /** Uses only this transport. The default is `?transport=`, or else the best that works. */
  transport?: Transport;
  /** The milliseconds that WebTransport gets before WebSocket is used, or more on a slow link. The default is 1500. */
  fallbackAfter?: number;
  /** The game's WebAssembly and Go's loader. The defaults are `game.wasm` and `wasm_exec.js` on the server. */
  wasm?: string | URL;
  loader?: string | URL;
}

export type Transport = "webtransport" | "websocket";

/** Status is how far a client has got. It never leaves "ended". */
export type Status = "loading" | "connecting" | "playing" | "reconnecting" | "ended";

/** Disconnect says why a connection ended. */
export interface Disconnect {
  /** One of Go's `client.Reason`, "unreachable", "fault" if the rules panicked, or "setup". */
  reason: string;
  /** For the player. It may come from the server, so show it only as text. */
  message: string;
}

/** Travel is news of a move to another world. */
export interface Travel {
  /** From "started" the client loads the next world, and plays on in this one until it has. After "failed" it stays. */
  stage: "started" | "arrived" | "failed";
  world: string;
  /** Why it failed. It may come from the server, so show it only as text. */
  reason: string;
}

/** Progress is how many bytes the client has of the assets that it lacks. Both are 0 if it is not loading any. */
export interface Progress {
  loaded: number;
  total: number;
}

export type Policy = "IfDriven" | "Full" | "Relay" | "Soft" | "IfOwned" | "Interpolated";

export interface Pose {
  position: { x: number; y: number; z: number };
  rotation: { x: number; y: number; z: number; w: number };
}

/** Entity is one entity as it should be drawn. */
export interface Entity<Kind extends string = string, State = unknown> {
  readonly id: number;
  readonly kind: Kind;
  /** Players, or 0 for the server. */
  readonly owner: number;
  readonly driver: number;
  /** 0 if it is in none. */
  readonly team: number;
  /** Full, Relay, Soft or Interpolated, whichever applies on this client. */
  readonly policy: Policy;
  /** Blended and smoothed. */
  readonly state: State;
  readonly pose: Pose;
  /** The newest that the server sent, or undefined for a spawn that is only predicted. */
  readonly verified: State | undefined;
  readonly verifiedPose: Pose | undefined;
}

/** EntityOf is an entity of some of a game's kinds. Testing its `kind` narrows its `state`. */
export type EntityOf<S extends Schema, K extends KindName<S> = KindName<S>> = {
  [Name in K]: Entity<Name, ValueOf<S["kinds"][Name]["state"]>>;
}[K];

/** Picture is some entities at one time. */
export interface Picture<S extends Schema> {
  /** The time of interpolated entities, in ticks with a fraction. */
  readonly time: number;
  readonly entities: readonly EntityOf<S>[];
  all<K extends KindName<S>>(kind: K): EntityOf<S, K>[];
  find(id: number): EntityOf<S> | undefined;
  /** The player whose view a spectator or a kill cam shows, and the entity that it sees from. Both may be 0. */
  readonly following: number;
  readonly viewpoint: number;
}

/** KillCam is the recent past as another player saw it. Its entities have the same ids as in the view. */
export interface KillCam<S extends Schema> extends Picture<S> {
  /** The time of that player's own entities. */
  readonly predictedTime: number;
  /** The tick on which the rules asked for it, and whether it stands still there. */
  readonly moment: number;
  readonly holding: boolean;
  /** From 0 to 1. */
  readonly progress: number;
}

/** Spectating is what a server allows a spectator. */
export interface Spectating {
  /** The seconds by which it holds the match back. A spectator of a younger match is "connecting" until then. */
  delay: number;
  freeCamera: boolean;
}

/** View is what to draw. It is the page's to keep. */
export interface View<S extends Schema> extends Picture<S> {
  /** The kill cam that is playing, if any. */
  readonly killCam: KillCam<S> | undefined;
  /** The first entity of a kind that this player owns. */
  own<K extends KindName<S>>(kind: K): EntityOf<S, K> | undefined;
  /**
   * The entity of a kind that the camera should follow: this player's own, or else that of `client.following`.
   * For a spectator, and in a recording, it is another player's while that one is absent.
   */
  followed<K extends KindName<S>>(kind: K): EntityOf<S, K> | undefined;
}

/** GameEvent is something that the rules announced. */
export interface GameEvent<T> {
  value: T;
  /** The entity that it was raised on, or 0. */
  entity: number;
  tick: number;
  /** The server has yet to agree. The event is later confirmed or cancelled, with the same serial. */
  predicted: boolean;
  serial: number;
}

/** Sound is an event of an entity that this client is not sent. */
export interface Sound<T> {
  /** As the event's `Muffle` left it. */
  value: T;
  entity: number;
  tick: number;
  /** Roughly where the entity was. */
  place: { x: number; y: number; z: number };
}

export interface Player {
  id: number;
  /** Chosen by the player, so show it only as text. */
  name: string;
  /** 0 if the player is in none. */
  team: number;
}

/** OwnerChange is news that an entity in the view has changed hands. */
export interface OwnerChange {
  entity: number;
  /** Players, or 0 for the server. */
  owner: number;
  previous: number;
}

/** Rollback is news that the client has gone back to a verified tick, and has replayed some ticks from there. */
export interface Rollback {
  to: number;
  ticks: number;
}

/** Explanation says why a prediction was corrected. */
export interface Explanation {
  tick: number;
  entity: number;
  /** How far the predicted pose was from the verified one. */
  distance: number;
  /** The player owns or drives the entity. */
  own: boolean;
  kind: string;
  /** "input", "world" or "rules". */
  cause: string;
  /** Each has its path, and the label that its kind gives it, such as "run_speed". That is the path if it gives none. */
  fields: { field: string; label: string; predicted: string; verified: string }[];
}

/** Stats holds the figures of Go's `client.Stats`. Counts cover all of a client's connections. */
export interface Stats {
  tickRate: number;
  predictedTick: number;
  verifiedTick: number;
  /** In ticks. */
  viewTime: number;
  lead: number;
  interpolationDelay: number;
  /** In milliseconds. */
  rtt: number;
  jitter: number;
  /** From 0 to 1. */
  lossUp: number;
  lossDown: number;
  ticks: number;
  replayedTicks: number;
  corrections: number;
  rollbacks: number;
  softCorrections: number;
  resyncs: number;
  doubleTicks: number;
  pauses: number;
  bytesIn: number;
  bytesOut: number;
  badDatagrams: number;
  missingBaselines: number;
  visible: number;
  /** The bytes of memory that the WebAssembly holds. */
  memory: number;
}

/** Results are the forms in which a game's own Go function can answer. */
export interface Results {
  numbers: Float64Array;
  bytes: Uint8Array;
  text: string;
}
