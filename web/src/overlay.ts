import type { Client } from "./client.js";
import type { Conditions } from "./conditioner.js";
import { element, row, setText } from "./dom.js";
import { Playback } from "./playback.js";
import { Explanations, Readout } from "./readout.js";
import { style } from "./style.js";
import type { Schema } from "./types.js";

export interface OverlayOptions {
  /** Whether the panel starts open. The default is yes, unless the window is small. */
  open?: boolean;
  /** The default is the body. */
  parent?: Element;
}

/** Overlay is a panel that shows the link and makes it worse, and a banner for when the game is not playing. */
export interface Overlay {
  /** Adds a switch of the game's own. */
  addSwitch(label: string, on: boolean, change: (on: boolean) => void): void;
  /** Adds a menu of the game's own, with its first choice selected. */
  addMenu<Choice extends string>(label: string, choices: readonly Choice[], change: (choice: Choice) => void): void;
  remove(): void;
}

const refreshMs = 250;
const transports = { webtransport: "WebTransport", websocket: "WebSocket" };

/** Shows the overlay. It keeps itself up to date, and the page's styles do not reach it. */
export function showOverlay<S extends Schema>(client: Client<S>, options: OverlayOptions = {}): Overlay {
  return new Panel(client, options);
}

class Panel<S extends Schema> implements Overlay {
  readonly #client: Client<S>;
  readonly #host = element("div", { className: "foretick-overlay" });
  readonly #shadow = this.#host.attachShadow({ mode: "open" });
  readonly #panel = element("details", { className: "panel card" });
  readonly #light = element("i", { className: "light" });
  readonly #transport = element("b");
  readonly #rtt = element("span");
  readonly #fallback = element("p", { className: "note" });
  readonly #controls = element("section");
  readonly #banner = element("div", { className: "banner card", role: "status" });
  readonly #headline = element("b");
  readonly #reason = element("span");
  readonly #reload = element("button", { onclick: () => location.reload() }, "Reload");
  readonly #readout = new Readout();
  readonly #explanations = new Explanations();
  /** Each brings a control in line with the client, which the game may have changed. */
  readonly #followers: (() => void)[] = [];
  readonly #timer = setInterval(() => this.#tick(), refreshMs);
  readonly #stopWatching: () => void;
  #stopExplaining: (() => void) | undefined;
  #playback: Playback | undefined;

  constructor(
    client: Client<S>,
    { open = innerWidth >= 900 && innerHeight >= 480, parent = document.body }: OverlayOptions,
  ) {
    this.#client = client;
    this.#addSlider("Latency", "latency", 500, 1, "ms");
    this.#addSlider("Jitter", "jitter", 100, 1, "ms");
    this.#addSlider("Loss", "loss", 50, 100, "%");
    const predicting = this.#addCheckbox("Prediction", (on) => {
      client.predicting = on;
    });
    this.#followers.push(() => {
      predicting.checked = client.predicting;
    });

    const summary = element("summary", {}, this.#light, this.#transport, this.#rtt);
    this.#panel.append(summary, this.#fallback, this.#readout.root, this.#controls, this.#explanations.root);
    this.#panel.open = open;
    this.#panel.ontoggle = () => this.#refresh();
    this.#banner.append(this.#headline, this.#reason, this.#reload);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#shadow.append(this.#panel, this.#banner);
    this.#keepInputApart();
    parent.append(this.#host);
    this.#stopWatching = client.onStatus((status) => {
      if (status === "ended" && document.pointerLockElement) document.exitPointerLock(); // for the Reload button
      this.#refresh();
    });
    this.#refresh();
  }

  addSwitch(label: string, on: boolean, change: (on: boolean) => void): void {
    this.#addCheckbox(label, change).checked = on;
  }

  addMenu<Choice extends string>(label: string, choices: readonly Choice[], change: (choice: Choice) => void): void {
    const menu = element("select", {}, ...choices.map((choice) => element("option", { value: choice }, choice)));
    menu.onchange = () => {
      change(menu.value as Choice);
      menu.blur(); // or the game's keys would go on choosing
    };
    this.#controls.append(row(label, menu));
  }

  remove(): void {
    clearInterval(this.#timer);
    this.#stopWatching();
    this.#explain(false);
    this.#host.remove();
  }

  #addCheckbox(label: string, change: (on: boolean) => void): HTMLInputElement {
    const box = element("input", { type: "checkbox", role: "switch", onchange: () => change(box.checked) });
    this.#controls.append(row(label, box));
    return box;
  }

  #addSlider(label: string, name: keyof Conditions, max: number, scale: number, unit: string): void {
    const { conditions } = this.#client;
    const slider = element("input", { type: "range", min: "0", max: `${max}`, ariaLabel: label });
    const shown = element("output");
    const follow = () => {
      slider.valueAsNumber = conditions[name] * scale;
      setText(shown, `+${Math.round(conditions[name] * scale)} ${unit}`);
    };
    slider.oninput = () => {
      conditions[name] = slider.valueAsNumber / scale;
      follow();
    };
    this.#followers.push(follow);
    this.#controls.append(row(label, slider, shown));
  }

  /** A click on the overlay is not a shot, and it leaves the keyboard with the game. */
  #keepInputApart(): void {
    for (const type of ["pointerdown", "mousedown", "click", "wheel"]) {
      this.#host.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
    }
    this.#host.addEventListener("click", ({ detail: clicks }) => {
      const blur = () => {
        const focused = this.#shadow.activeElement;
        if (focused instanceof HTMLElement && !(focused instanceof HTMLSelectElement)) focused.blur();
      };
      if (clicks > 0) setTimeout(blur);
    });
  }

  #tick(): void {
    if (this.#client.status === "playing" && !document.hidden) this.#readout.sample(this.#client.stats);
    this.#refresh();
  }

  #refresh(): void {
    const { status, transport, fallback, stats } = this.#client;
    const watched = this.#panel.open && !document.hidden;
    this.#explain(watched);
    this.#light.dataset.status = status;
    setText(this.#transport, transport ? transports[transport] : "Offline");
    setText(this.#rtt, status === "playing" ? `${stats.rtt.toFixed(0)} ms` : status);
    setText(this.#fallback, fallback ?? "");
    this.#showBanner();
    if (!document.hidden) this.#showPlayback();
    if (!watched) return;
    for (const follow of this.#followers) follow();
    this.#readout.draw();
    this.#explanations.draw();
  }

  #explain(on: boolean): void {
    if (on) {
      this.#stopExplaining ??= this.#client.onExplanation((e) => this.#explanations.add(e));
    } else {
      this.#stopExplaining?.();
      this.#stopExplaining = undefined;
    }
  }

  #showBanner(): void {
    const { status, disconnect, progress } = this.#client;
    const loading = progress.total > 0 && status !== "ended";
    const headlines = {
      loading: "Loading…",
      connecting: "Connecting…",
      playing: "",
      reconnecting: "Reconnecting…",
      ended: "Disconnected",
    };
    this.#banner.hidden = status === "playing" && !loading;
    this.#reload.hidden = status !== "ended";
    setText(
      this.#headline,
      loading ? `Loading… ${Math.floor((100 * progress.loaded) / progress.total)}%` : headlines[status],
    );
    setText(this.#reason, disconnect?.message ?? "");
  }

  #showPlayback(): void {
    const { playback, status } = this.#client;
    if (playback && !this.#playback) {
      this.#playback = new Playback(playback, this.#client);
      this.#shadow.append(this.#playback.root);
    }
    if (status !== "ended") this.#playback?.refresh();
  }
}
