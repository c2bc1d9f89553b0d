import { element, setText } from "./dom.js";
import { Graph } from "./graph.js";
import type { Explanation, Stats } from "./types.js";

/** Readout is the overlay's figures and graphs. */
export class Readout {
  readonly #rtt = new Graph("Round trip", "#5cc8ff", 50);
  readonly #lead = new Graph("Lead", "#b79cff", 6);
  readonly #corrections = new Graph("Own corrections", "#ffb454", 5);
  readonly #bytes = new Graph("Down", "#63e6a8", 1000);
  readonly #graphs = [this.#rtt, this.#lead, this.#corrections, this.#bytes];
  readonly #details = element("div", { className: "details" });
  readonly root = element("section", { className: "graphs" }, ...this.#graphs.map((g) => g.root), this.#details);
  /** The samples of about the last second, from which rates are worked out. */
  readonly #recent: { stats: Stats; at: number }[] = [];

  sample(stats: Stats): void {
    const now = { stats, at: performance.now() };
    const before = this.#recent[0] ?? now;
    if (this.#recent.push(now) > 4) this.#recent.shift();
    const rate = (name: keyof Stats) => (1000 * (stats[name] - before.stats[name])) / (now.at - before.at || 1);

    this.#rtt.add(stats.rtt, `${stats.rtt.toFixed(0)} ms`);
    this.#lead.add(Math.max(stats.lead, 0), `${stats.lead} ticks`);
    this.#corrections.add(rate("corrections"), `${stats.corrections}`);
    this.#bytes.add(rate("bytesIn"), bytesPerSecond(rate("bytesIn")));
    const loss = (50 * (stats.lossUp + stats.lossDown)).toFixed(0);
    const rollbacks = rate("rollbacks").toFixed(0);
    setText(this.#details, `up ${bytesPerSecond(rate("bytesOut"))} · loss ${loss}% · rollbacks ${rollbacks}/s`);
  }

  draw(): void {
    for (const graph of this.#graphs) graph.draw();
  }
}

function bytesPerSecond(rate: number): string {
  return rate < 1000 ? `${rate.toFixed(0)} B/s` : `${(rate / 1000).toFixed(1)} kB/s`;
}

const causes: Record<string, string> = {
  input: "An input was late, lost or misjudged",
  world: "The server or another entity changed it",
  rules: "The rules are not deterministic",
};

/** Explanations lists the reasons for the latest corrections. */
export class Explanations {
  readonly #list = element("ol", {}, element("li", { className: "quiet" }, "None yet."));
  readonly root = element("section", {}, element("h2", {}, "Latest corrections, of any entity"), this.#list);
  readonly #latest: Explanation[] = [];
  #changed = false;

  add(explanation: Explanation): void {
    if (this.#latest.unshift(explanation) > 3) this.#latest.pop();
    this.#changed = true;
  }

  /** The list holds still under the pointer, so that it can be read. */
  draw(): void {
    if (!this.#changed || this.root.matches(":hover")) return;
    this.#changed = false;
    this.#list.replaceChildren(...this.#latest.map(describe));
  }
}

function describe({ tick, entity, own, kind, cause, fields }: Explanation): HTMLElement {
  const lines = fields.map((f) => `${f.label} ${shorten(f.predicted)} → ${shorten(f.verified)}`);
  const why = element("div", { className: "cause" }, causes[cause] ?? cause);
  why.dataset.cause = cause;
  const more = fields.length > 1 ? `, and ${fields.length - 1} more` : "";
  return element(
    "li",
    { title: [`Entity ${entity} on tick ${tick}, predicted → verified`, ...lines].join("\n") },
    why,
    element("p", {}, element("b", {}, `${own ? "Your" : "The"} ${kind}: `), `${lines[0] ?? ""}${more}`),
  );
}

/** Cuts long decimals. */
function shorten(value: string): string {
  return value.replace(/(\.\d{3})\d+(?![\de])/g, "$1…");
}
