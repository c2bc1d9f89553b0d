import type { Entity } from "foretick";
import type { Paddle, Puck } from "./rules.gen.ts";

interface Point {
  x: number;
  y: number;
}

const [nearColour, farColour, puckColour] = ["#4fd6ff", "#ff6b9d", "#ffe27a"];
const rim = 0.13;
const [trailMs, sparkMs, celebrationMs] = [140, 260, 1300];

/** Table draws the game in metres, turned so that the player's own end is on the left. */
export class Table {
  nearSide = -1;

  readonly #pen: CanvasRenderingContext2D;
  readonly #size;
  #trail: (Point & { at: number })[] = [];
  #sparks: (Point & { at: number })[] = [];
  #celebration = { scorer: 0, text: "", at: Number.NEGATIVE_INFINITY };

  constructor(canvas: HTMLCanvasElement, sizes: Float64Array) {
    const [x = 0, y = 0, goal = 0, paddle = 0, puck = 0] = sizes;
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("This browser cannot draw on a canvas.");
    this.#pen = pen;
    this.#size = { x, y, goal, paddle, puck };
  }

  /** Returns what is at a point of the window. */
  pointAt({ x, y }: Point): Point {
    const { left, top, width, height } = this.#pen.canvas.getBoundingClientRect();
    const scale = -this.nearSide * this.#scale(width, height);
    return { x: (x - left - width / 2) / scale, y: (y - top - height / 2) / scale };
  }

  /** Returns the point of the player's half that a stick's tilt stands for. */
  pointFor({ x, y }: Point): Point {
    return { x: (this.nearSide * (1 - x) * this.#size.x) / 2, y: this.nearSide * y * this.#size.y };
  }

  spark({ x, y }: Point): void {
    this.#sparks.push({ x, y, at: performance.now() });
  }

  celebrate(scorer: number, text: string): void {
    this.#celebration = { scorer, text, at: performance.now() };
  }

  draw(paddles: Entity<"paddle", Paddle>[], puck: Entity<"puck", Puck>, ghosts: boolean): void {
    const now = performance.now();
    this.#begin();
    this.#drawRink();
    this.#drawTrail(puck.state.position, now);
    this.#drawSparks(now);
    this.#drawDisc(puck.state.position, this.#size.puck, puckColour);
    for (const { state } of paddles) {
      this.#drawDisc(state.position, this.#size.paddle, this.#colourOf(state.side));
      this.#circle(state.position, 0.42 * this.#size.paddle).#fill(this.#colourOf(state.side));
    }
    for (const { kind, verified } of ghosts ? [...paddles, puck] : []) {
      if (verified) this.#circle(verified.position, this.#size[kind]).#stroke("#ffffffa0", 0.004);
    }
    this.#drawCelebration(now);
  }

  #scale(width: number, height: number): number {
    return Math.min(width / (this.#size.x + rim), height / (this.#size.y + rim / 2)) / 2;
  }

  #colourOf(side: number): string {
    return side === this.nearSide ? nearColour : farColour;
  }

  #begin(): void {
    const { canvas } = this.#pen;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = -this.nearSide * this.#scale(width, height);
    this.#pen.reset();
    this.#pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
    this.#pen.lineCap = "round";
  }

  #drawRink(): void {
    const pen = this.#pen;
    const { x, y, goal } = this.#size;
    pen.beginPath();
    pen.roundRect(-x - 0.008, -y - 0.008, 2 * x + 0.016, 2 * y + 0.016, 0.05);
    this.#fill("#111b33").#stroke("#7f9cff18", 0.05).#stroke("#7f9cff", 0.012);

    pen.beginPath();
    for (let holeX = 0.1 - x; holeX < x - 0.05; holeX += 0.1) {
      for (let holeY = -0.5; holeY < y; holeY += 0.1) pen.rect(holeX - 0.002, holeY - 0.002, 0.004, 0.004);
    }
    this.#fill("#ffffff28");
    this.#line({ x: 0, y: -y }, { x: 0, y }).#stroke("#7f9cff50", 0.006);
    this.#circle({ x: 0, y: 0 }, 0.18).#fill("#111b33").#stroke("#7f9cff50", 0.006);

    for (const side of [-1, 1]) {
      const colour = this.#colourOf(side);
      pen.beginPath();
      pen.arc(side * x, 0, goal + 0.07, (side * Math.PI) / 2, (side * 3 * Math.PI) / 2);
      this.#fill(`${colour}12`).#stroke(`${colour}60`, 0.006);
      const [mouth, back] = [side * (x + 0.001), side * (x + 0.11)];
      pen.beginPath();
      pen.moveTo(mouth, -goal);
      pen.arcTo(back, -goal, back, 0, 0.04);
      pen.arcTo(back, goal, mouth, goal, 0.04);
      pen.lineTo(mouth, goal);
      this.#fill("#05070e").#stroke(`${colour}28`, 0.04).#stroke(colour, 0.012);
    }
  }

  #drawTrail({ x, y }: Point, now: number): void {
    const last = this.#trail.at(-1);
    const served = last && Math.hypot(x - last.x, y - last.y) > 0.25;
    this.#trail = [...this.#trail.filter(({ at }) => !served && now - at < trailMs), { x, y, at: now }];
    for (const [i, to] of this.#trail.entries()) {
      const life = 1 - (now - to.at) / trailMs;
      this.#line(this.#trail[i - 1] ?? to, to).#stroke(`${puckColour}20`, 2 * this.#size.puck * life);
    }
  }

  #drawSparks(now: number): void {
    this.#sparks = this.#sparks.filter(({ at }) => now - at < sparkMs);
    for (const spark of this.#sparks) {
      const age = (now - spark.at) / sparkMs;
      this.#circle(spark, this.#size.puck * (1 + 2 * age)).#stroke(`${puckColour}90`, 0.012 * (1 - age));
    }
  }

  #drawDisc(centre: Point, radius: number, colour: string): void {
    const glow = this.#pen.createRadialGradient(centre.x, centre.y, radius, centre.x, centre.y, radius + 0.06);
    glow.addColorStop(0, `${colour}55`);
    glow.addColorStop(1, `${colour}00`);
    this.#circle(centre, radius + 0.06).#fill(glow);
    this.#circle(centre, radius - 0.008)
      .#fill("#0b1122")
      .#fill(`${colour}38`)
      .#stroke(colour, 0.016);
  }

  #drawCelebration(now: number): void {
    const pen = this.#pen;
    const { scorer, text, at } = this.#celebration;
    const age = (now - at) / celebrationMs;
    if (age >= 1) return;
    const colour = this.#colourOf(scorer);
    pen.globalAlpha = 1 - age * age;
    const { x, y } = this.#size;
    pen.beginPath();
    pen.rect(-x, -y, 2 * x, 2 * y);
    pen.clip();
    this.#circle({ x: -scorer * x, y: 0 }, 0.2 + 1.8 * age).#stroke(`${colour}70`, 0.06 * (1 - age));
    const scale = -this.nearSide * (0.002 + 0.0005 * age);
    pen.scale(scale, scale);
    Object.assign(pen, { font: "800 100px system-ui", textAlign: "center", textBaseline: "middle", fillStyle: colour });
    pen.fillText(text, 0, -140);
  }

  #circle({ x, y }: Point, radius: number): this {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, 2 * Math.PI);
    return this;
  }

  #line(from: Point, to: Point): this {
    this.#pen.beginPath();
    this.#pen.moveTo(from.x, from.y);
    this.#pen.lineTo(to.x, to.y);
    return this;
  }

  #fill(style: string | CanvasGradient): this {
    this.#pen.fillStyle = style;
    this.#pen.fill();
    return this;
  }

  #stroke(style: string, width: number): this {
    this.#pen.strokeStyle = style;
    this.#pen.lineWidth = width;
    this.#pen.stroke();
    return this;
  }
}
