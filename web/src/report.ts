import { Cursor } from "./cursor.js";
import type {
  Disconnect,
  Entity,
  Explanation,
  GameEvent,
  Layout,
  Player,
  Policy,
  Progress,
  Schema,
  Sound,
  Spectating,
  Stats,
} from "./types.js";

// These follow the constants of the Go side, in order.
export const policies: readonly Policy[] = ["IfDriven", "Full", "Relay", "Soft", "IfOwned", "Interpolated"];
const tags = [
  "ended",
  "roster",
  "event",
  "message",
  "explanation",
  "entity",
  "whereabouts",
  "travel",
  "dial",
  "hangup",
  "fetch",
  "owner",
  "rollback",
  "spectating",
  "killCam",
  "killCamEntity",
  "killCamEvent",
] as const;
const stages = ["verified", "predicted", "confirmed", "cancelled", "overheard"] as const;
const clientStages = ["outside", "outside", "entering", "playing"] as const;

/** Dial asks for a connection, as Go's `journey.Line` describes. Times are in milliseconds. */
export interface Dial {
  kind: "dial";
  serial: number;
  askWithin: number;
  openWithin: number;
  needsToken: boolean;
  url: string;
  world: string;
  transport: string;
}

/** Request is something that the Go client needs from the network. */
export type Request =
  Dial | { kind: "hangup"; serial: number } | { kind: "fetch"; id: number; serial: number; hash: string };

/** Whereabouts say how the client is connected. */
export interface Whereabouts {
  /** The serial of the connection in use, or 0. */
  line: number;
  world: string;
  /** Why the first transport is not in use, or nothing. */
  fallback: string;
  /** Why the connection dropped, until the client plays again. */
  trouble: Disconnect | undefined;
}

/** Outlook says whose view some entities are. */
export interface Outlook {
  following: number;
  viewpoint: number;
}

/** KillCamReport is a kill cam without the ways to look into it. */
export interface KillCamReport extends Outlook {
  moment: number;
  holding: boolean;
  progress: number;
  time: number;
  predictedTime: number;
  entities: Entity[];
}

/** Report is what one update of the Go client has to tell. */
export interface Report {
  stage: (typeof clientStages)[number];
  player: number;
  progress: Progress;
  stats: Stats;
  /** These two are present when they have changed. */
  roster?: Player[];
  whereabouts?: Whereabouts;
  ending?: Disconnect;
  requests: Request[];
  /** What listeners are to hear, in order. */
  news: { topic: string; detail: unknown }[];
  entities: Entity[];
  outlook?: Outlook;
  spectating?: Spectating;
  killCam?: KillCamReport;
}

/** Names holds what the Go client refers to by index, and reads its reports. */
export class Names {
  readonly #schema: Schema;
  readonly #names: Record<keyof Schema, string[]>;
  readonly #figures: string[];

  constructor(schema: Schema, description: ArrayBuffer) {
    const c = new Cursor(new Float64Array(description));
    const texts = () => c.list(() => c.text());
    this.#schema = schema;
    this.#names = { kinds: texts(), events: texts(), messages: texts() };
    this.#figures = texts();
    for (const group of ["kinds", "events", "messages"] as const) {
      for (const name of Object.keys(schema[group] ?? {})) this.index(group, name);
    }
  }

  index(group: keyof Schema, name: string): number {
    const index = this.#names[group].indexOf(name);
    if (index < 0) throw new Error(`"${name}" is not among the game's ${group}: ${this.#names[group].join(", ")}.`);
    return index;
  }

  read(buffer: ArrayBuffer): Report {
    const c = new Cursor(new Float64Array(buffer));
    const report: Report = {
      stage: clientStages[c.number()] ?? "playing",
      player: c.number(),
      progress: { loaded: c.number(), total: c.number() },
      stats: Object.assign(noStats(), Object.fromEntries(this.#figures.map((name) => [name, c.number()]))),
      requests: [],
      news: [],
      entities: [],
    };
    while (!c.done) this.#section(report, tags[c.number()], c.block());
    return report;
  }

  #section(report: Report, tag: (typeof tags)[number] | undefined, c: Cursor): void {
    switch (tag) {
      case "ended":
        report.ending = readDisconnect(c);
        break;
      case "roster":
        report.roster = c.list(() => ({ id: c.number(), team: c.number(), name: c.text() }));
        break;
      case "event":
        this.#event(report, c);
        break;
      case "message":
        this.#message(report, c);
        break;
      case "explanation":
        report.news.push({ topic: "explanation", detail: readExplanation(c) });
        break;
      case "whereabouts":
        report.whereabouts = readWhereabouts(c);
        break;
      case "travel":
        report.news.push({ topic: "travel", detail: { stage: c.text(), world: c.text(), reason: c.text() } });
        break;
      case "dial":
        report.requests.push(readDial(c));
        break;
      case "hangup":
        report.requests.push({ kind: "hangup", serial: c.number() });
        break;
      case "fetch":
        report.requests.push({ kind: "fetch", id: c.number(), serial: c.number(), hash: c.text() });
        break;
      case "owner":
        report.news.push({ topic: "owner", detail: { entity: c.number(), owner: c.number(), previous: c.number() } });
        break;
      case "rollback":
        report.news.push({ topic: "rollback", detail: { to: c.number(), ticks: c.number() } });
        break;
      case "entity":
        this.#entity(report.entities, c);
        break;
      case "spectating":
        report.outlook = readOutlook(c);
        report.spectating = { delay: c.number(), freeCamera: c.flag() };
        break;
      case "killCam":
        report.killCam = readKillCam(c);
        break;
      case "killCamEntity":
        this.#entity(report.killCam?.entities ?? [], c);
        break;
      case "killCamEvent":
        this.#event(report, c, "killCam");
        break;
    }
  }

  #event(report: Report, c: Cursor, topic = "event"): void {
    const name = this.#names.events[c.number()] ?? "";
    const layout = this.#schema.events?.[name];
    if (!layout) return;
    const stage = stages[c.number()];
    const [entity, tick, serial] = [c.number(), c.number(), c.number()];
    if (stage === "overheard") {
      const place = { x: c.number(), y: c.number(), z: c.number() };
      const detail: Sound<unknown> = { entity, tick, place, value: c.rest(layout, name) };
      report.news.push({ topic: `sound ${name}`, detail });
      return;
    }
    const detail: GameEvent<unknown> = {
      entity,
      tick,
      serial,
      value: c.rest(layout, name),
      predicted: stage === "predicted",
    };
    report.news.push({ topic: `${stage === "confirmed" || stage === "cancelled" ? stage : topic} ${name}`, detail });
  }

  #message(report: Report, c: Cursor): void {
    const name = this.#names.messages[c.number()] ?? "";
    const layout = this.#schema.messages?.[name];
    if (layout) report.news.push({ topic: `message ${name}`, detail: c.rest(layout, name) });
  }

  #entity(entities: Entity[], c: Cursor): void {
    const kind = this.#names.kinds[c.number()] ?? "";
    const layout = this.#schema.kinds[kind]?.state;
    if (layout) entities.push(readEntity(c, kind, layout));
  }
}

function readDisconnect(c: Cursor): Disconnect {
  return { reason: c.text(), message: c.text() };
}

function readOutlook(c: Cursor): Outlook {
  return { following: c.number(), viewpoint: c.number() };
}

function readKillCam(c: Cursor): KillCamReport {
  return {
    ...readOutlook(c),
    moment: c.number(),
    holding: c.flag(),
    progress: c.number(),
    time: c.number(),
    predictedTime: c.number(),
    entities: [],
  };
}

function readWhereabouts(c: Cursor): Whereabouts {
  return { line: c.number(), world: c.text(), fallback: c.text(), trouble: c.flag() ? readDisconnect(c) : undefined };
}

function readDial(c: Cursor): Dial {
  const [serial, askWithin, openWithin, needsToken] = [c.number(), c.number(), c.number(), c.flag()];
  return {
    kind: "dial",
    serial,
    askWithin,
    openWithin,
    needsToken,
    url: c.text(),
    world: c.text(),
    transport: c.text(),
  };
}

function readEntity(c: Cursor, kind: string, layout: Layout<unknown>): Entity {
  const [id, owner, driver, team] = [c.number(), c.number(), c.number(), c.number()];
  const policy = policies[c.number()] ?? "Interpolated";
  const pose = c.pose();
  const state = c.block().rest(layout, kind);
  const verifiedPose = c.done ? undefined : c.pose();
  let verified: unknown;
  return {
    id,
    kind,
    owner,
    driver,
    team,
    policy,
    state,
    pose,
    verifiedPose,
    // Few pages draw it, so it is read on demand.
    get verified() {
      if (verifiedPose) verified ??= c.rest(layout, kind);
      return verified;
    },
  };
}

function readExplanation(c: Cursor): Explanation {
  return {
    tick: c.number(),
    entity: c.number(),
    distance: c.number(),
    own: c.flag(),
    kind: c.text(),
    cause: c.text(),
    fields: c
      .list(() => ({ label: c.text(), predicted: c.text(), verified: c.text() }))
      .map((f) => ({ ...f, field: c.text() })),
  };
}

export function noStats(): Stats {
  return {
    tickRate: 30,
    predictedTick: 0,
    verifiedTick: 0,
    viewTime: 0,
    lead: 0,
    interpolationDelay: 0,
    rtt: 0,
    jitter: 0,
    lossUp: 0,
    lossDown: 0,
    ticks: 0,
    replayedTicks: 0,
    corrections: 0,
    rollbacks: 0,
    softCorrections: 0,
    resyncs: 0,
    doubleTicks: 0,
    pauses: 0,
    bytesIn: 0,
    bytesOut: 0,
    badDatagrams: 0,
    missingBaselines: 0,
    visible: 0,
    memory: 0,
  };
}
