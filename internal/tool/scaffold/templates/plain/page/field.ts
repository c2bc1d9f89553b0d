export interface Point {
  x: number;
  z: number;
}

// As in rules.go.
const halfWidth = 12;
const halfDepth = 7;

const flashMs = 350;

/** Field draws on a canvas, from above and in metres. */
export class Field {
  readonly #pen: CanvasRenderingContext2D;
  #scale = 1;
  #flashes: { start: number; draw: (age: number) => void }[] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.#pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  /** Starts a frame. */
  clear(): void {
    const pen = this.#pen;
    const { canvas } = pen;
    canvas.width = innerWidth * devicePixelRatio;
    canvas.height = innerHeight * devicePixelRatio;
    this.#scale = Math.min(canvas.width / (2 * halfWidth + 2), canvas.height / (2 * halfDepth + 3));
    pen.setTransform(this.#scale, 0, 0, this.#scale, canvas.width / 2, canvas.height / 2);
    pen.lineWidth = 0.06;

    pen.roundRect(-halfWidth, -halfDepth, 2 * halfWidth, 2 * halfDepth, 0.5);
    this.#fill("#151d38");
    this.#stroke("#33427a");
    for (let x = 1 - halfWidth; x < halfWidth; x++) {
      for (let z = 1 - halfDepth; z < halfDepth; z++) this.disc({ x, z }, 0.04, "#27325e");
    }

    const now = performance.now();
    this.#flashes = this.#flashes.filter(({ start }) => now - start < flashMs);
    for (const { start, draw } of this.#flashes) {
      const age = (now - start) / flashMs;
      pen.globalAlpha = 1 - age;
      draw(age);
    }
    pen.globalAlpha = 1;
  }

  /** Draws something that fades, for a moment. Its age runs from 0 to 1. */
  flash(draw: (age: number) => void): void {
    this.#flashes.push({ start: performance.now(), draw });
  }

  disc(at: Point, radius: number, colour: string): void {
    this.#circle(at, radius);
    this.#fill(colour);
  }

  ring(at: Point, radius: number, colour: string): void {
    this.#circle(at, radius);
    this.#stroke(colour);
  }

  line(from: Point, to: Point, colour: string): void {
    this.#pen.beginPath();
    this.#pen.moveTo(from.x, from.z);
    this.#pen.lineTo(to.x, to.z);
    this.#stroke(colour);
  }

  star(at: Point): void {
    this.disc(at, 0.7, "#ffd45e14");
    this.#pen.beginPath();
    for (let i = 0; i < 10; i++) {
      const angle = performance.now() / 900 + (i * Math.PI) / 5;
      const reach = i % 2 ? 0.22 : 0.5;
      this.#pen.lineTo(at.x + reach * Math.cos(angle), at.z + reach * Math.sin(angle));
    }
    this.#fill("#ffd45e");
  }

  text(at: Point, text: string): void {
    const pen = this.#pen;
    pen.save();
    pen.translate(at.x, at.z);
    pen.scale(0.01, 0.01); // browsers have a least font size
    pen.font = "bold 52px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.fillStyle = "#0b1020";
    pen.fillText(text, 0, 18);
    pen.restore();
  }

  /** Returns the point of the field under the mouse or a finger. */
  pointOf(pointer: { x: number; y: number }): Point {
    const metres = devicePixelRatio / this.#scale;
    return { x: (pointer.x - innerWidth / 2) * metres, z: (pointer.y - innerHeight / 2) * metres };
  }

  #circle(at: Point, radius: number): void {
    this.#pen.beginPath();
    this.#pen.arc(at.x, at.z, radius, 0, 2 * Math.PI);
  }

  #fill(colour: string): void {
    this.#pen.fillStyle = colour;
    this.#pen.fill();
  }

  #stroke(colour: string): void {
    this.#pen.strokeStyle = colour;
    this.#pen.stroke();
  }
}
