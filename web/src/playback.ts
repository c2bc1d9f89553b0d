import { element, setText } from "./dom.js";
import { messageOf } from "./network.js";
import type { Player } from "./types.js";

interface Position {
  tick: number;
  first: number;
  last: number;
  rate: number;
  paused: boolean;
}

type Command = { paused: boolean } | { step: number } | { seek: number };

/** Spectator is what the controls need of a client. */
interface Spectator {
  readonly roster: readonly Player[];
  following: number;
}

/** Playback controls a server that plays a recording. */
export class Playback {
  readonly #toggle = element("button", { onclick: () => this.#ask({ paused: !this.#position?.paused }) }, "Pause");
  readonly #step = element("button", { onclick: () => this.#ask({ step: 1 }) }, "Step");
  readonly #seek = element("input", { type: "range", ariaLabel: "Tick" });
  readonly #time = element("output");
  readonly #follow = element("select", { ariaLabel: "Follow" });
  readonly root = element(
    "div",
    { className: "playback card" },
    this.#toggle,
    this.#step,
    this.#seek,
    this.#time,
    this.#follow,
  );

  readonly #spectator: Spectator;
  readonly #url: URL;
  #position: Position | undefined;
  #listed: readonly Player[] | undefined;
  #dragging = false;
  #waiting = 0;
  #asked = 0;

  constructor(url: URL, spectator: Spectator) {
    this.#url = url;
    this.#spectator = spectator;
    this.#follow.onchange = () => {
      spectator.following = Number(this.#follow.value);
    };
    this.#seek.oninput = () => {
      this.#dragging = true;
    };
    this.#seek.onchange = () => {
      this.#dragging = false;
      void this.#ask({ seek: this.#seek.valueAsNumber });
    };
  }

  refresh(): void {
    if (this.#waiting === 0) void this.#ask();
    this.#listPlayers();
  }

  #listPlayers(): void {
    const { roster, following } = this.#spectator;
    if (roster !== this.#listed) {
      this.#listed = roster;
      const option = ({ id, name }: Player) => element("option", { value: String(id) }, name || `Player ${id}`);
      this.#follow.replaceChildren(element("option", { value: "0" }, "Follow anyone"), ...roster.map(option));
    }
    const value = String(roster.some(({ id }) => id === following) ? following : 0);
    if (this.#follow.value !== value) this.#follow.value = value;
  }

  async #ask(command?: Command): Promise<void> {
    const request = command && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(command),
    };
    const turn = ++this.#asked;
    this.#waiting++;
    try {
      const response = await fetch(this.#url, { ...request, signal: AbortSignal.timeout(30_000) });
      if (!response.ok) throw new Error((await response.text()).slice(0, 80));
      const position: Position = await response.json();
      if (turn === this.#asked) this.#show(position);
    } catch (error) {
      setText(this.#time, messageOf(error));
    } finally {
      this.#waiting--;
    }
  }

  #show(position: Position): void {
    const { tick, first, last, rate, paused } = position;
    const clock = (t: number) => new Date((1000 * (t - first)) / rate).toISOString().slice(11, 19).replace(/^00:/, "");
    this.#position = position;
    setText(this.#toggle, paused ? "Play" : "Pause");
    setText(this.#time, `${clock(tick)} / ${clock(last)} · tick ${tick}`);
    if (!this.#dragging) Object.assign(this.#seek, { min: first, max: last, value: tick });
  }
}
