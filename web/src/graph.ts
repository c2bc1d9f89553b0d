import { element, setText } from "./dom.js";

const width = 240;
const height = 52;
const samples = 60;

/** Graph is a figure with a line of its recent values. */
export class Graph {
  readonly root: HTMLElement;
  readonly #value = element("b");
  readonly #canvas = element("canvas", { width, height });
  readonly #history: number[] = [];
  readonly #colour: string;
  readonly #floor: number;

  /** The top of the graph is never below floor, so that a quiet figure looks quiet. */
  constructor(label: string, colour: string, floor: number) {
    this.root = element("div", { className: "graph" }, element("span", {}, label), this.#value, this.#canvas);
    this.#colour = colour;
    this.#floor = floor;
  }

  add(value: number, text: string): void {
    this.#history.push(value);
    if (this.#history.length > samples) this.#history.shift();
    setText(this.#value, text);
  }

  draw(): void {
    const pen = this.#canvas.getContext("2d");
    if (!pen) return;
    const top = 1.15 * Math.max(this.#floor, ...this.#history);
    const step = width / (samples - 1);
    const left = width - step * (this.#history.length - 1);
    pen.clearRect(0, 0, width, height);
    pen.beginPath();
    for (const [i, value] of this.#history.entries()) pen.lineTo(left + i * step, (height - 2) * (1 - value / top));
    pen.lineWidth = 2.5;
    pen.lineJoin = "round";
    pen.strokeStyle = this.#colour;
    pen.stroke();
    pen.lineTo(width, height);
    pen.lineTo(left, height);
    pen.fillStyle = `${this.#colour}28`;
    pen.fill();
  }
}
