import { type Camera, Vector3 } from "three";
import type { Guide } from "../guide";
import type { Tally } from "../guide.gen";
import { type Character, characters, type KitClient, type KitView, playerName, pool, resource } from "../kit";
import { title } from "../looks";
import type { Battle } from "../scene/battle";
import { Troupe } from "../troupe";
import { byId, fill, make, setText } from "./dom";
import { Streams } from "./streams";

const plateRange = 40;
const mostNumbers = 40;

export function nameOf(client: KitClient, guide: Guide, { kind, owner, state }: Character): string {
  const creature = guide.creatures.get(state.creature)?.name;
  if (kind === "monster") return title(creature);
  return playerName(client, owner) + (kind === "pet" ? `'s ${creature}` : "");
}

function add(label: HTMLElement): HTMLElement {
  return byId("labels").appendChild(label);
}

/** Labels is the text that follows characters about: names, health bars and numbers. */
export class Labels {
  private readonly plates = new Troupe<Character, HTMLElement>(
    () => add(make("div", "plate", make("div"), make("div", "bar", make("i")))),
    (plate) => plate.remove(),
  );

  private readonly streams = new Streams();
  /** A number rises from where its target was at the newest of its hits, whose serial it keeps. */
  private readonly numbers = new Troupe<
    Tally & { id: number },
    { label: HTMLElement; serial: number; start?: Vector3 }
  >(
    () => ({ label: add(make("div", "number")), serial: 0 }),
    ({ label }) => label.remove(),
  );

  constructor(
    private readonly client: KitClient,
    private readonly guide: Guide,
    private readonly battle: Battle,
    private readonly camera: Camera,
  ) {}

  update(view: KitView, self: number, dt: number): void {
    const team = this.battle.figure(self)?.character.state.team ?? 0;
    for (const [plate, character] of this.plates.match(
      characters(view).filter(({ id, state }) => id !== self && !state.dead),
    )) {
      this.showPlate(plate, character, team);
    }
    const concernsSelf = ({ source, target }: Tally) => Number(source === self || target === self);
    const tallies = this.streams
      .merge(this.guide.numbers(dt))
      .sort((a, b) => concernsSelf(a) - concernsSelf(b))
      .slice(-mostNumbers);
    for (const [number, tally] of this.numbers.match(tallies)) {
      if (number.serial !== tally.serial) number.start = this.battle.figure(tally.target)?.above(0.9);
      number.serial = tally.serial;
      this.showNumber(number.label, number.start, tally, self);
    }
  }

  private showPlate(plate: HTMLElement, character: Character, team: number): void {
    const head = this.battle.figure(character.id)?.above(1.18);
    if (!pin(this.camera, plate, head && this.inSight(head) ? head : undefined)) return;
    const { current, max } = resource(character.state, pool.health);
    setText(plate.firstElementChild ?? plate, nameOf(this.client, this.guide, character));
    plate.style.setProperty(
      "--tint",
      character.owner === this.client.player || (team && character.state.team === team) ? "#3ccf7c" : "#e2413c",
    );
    fill(plate, current / Math.max(max, 1));
  }

  private showNumber(
    label: HTMLElement,
    start: Vector3 | undefined,
    tally: Tally & { id: number },
    self: number,
  ): void {
    const { id, source, target, amount, healing, progress } = tally;
    setText(label, healing ? `+${amount}` : `${amount}`);
    label.dataset.role = healing ? "healed" : target === self ? "taken" : source === self ? "dealt" : "seen";
    label.dataset.status = tally.grey ? "grey" : tally.predicted ? "predicted" : "settled";
    label.classList.toggle("small", amount < 4);
    label.style.opacity = `${Math.min(3 * (1 - progress), 1)}`;
    // Numbers fan out by their ids, so that several can be read.
    const flown = Math.sqrt(progress);
    pin(this.camera, label, start, Math.sin(2.4 * id) * (20 + 50 * flown), -10 - 90 * flown);
  }

  private inSight(point: Vector3): boolean {
    const path = point.clone().sub(this.camera.position);
    return path.length() < plateRange && this.guide.clearance(this.camera.position, path, 0) > path.length() - 0.5;
  }
}

/** pin puts a label some pixels from a point of the scene, and reports whether that is on the screen. */
export function pin(camera: Camera, label: HTMLElement, point: Vector3 | undefined, right = 0, down = 0): boolean {
  const { x, y, z } = point?.clone().project(camera) ?? new Vector3(2, 2, 2);
  const visible = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1;
  label.hidden = !visible;
  if (visible)
    label.style.transform = `translate(${((1 + x) / 2) * innerWidth + right}px, ${((1 - y) / 2) * innerHeight + down}px)`;
  return visible;
}
