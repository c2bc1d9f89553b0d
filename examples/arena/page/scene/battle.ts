import type { GameEvent } from "foretick";
import * as THREE from "three";
import type { Aim, Guide } from "../guide";
import { type Character, castProgress, characters, type KitClient, type KitView, missiles } from "../kit";
import { lookOf } from "../looks";
import type { Cast, Impact, KitObject as Missile, Shot } from "../rules.gen";
import { Troupe } from "../troupe";
import { Aura } from "./aura";
import { Figure } from "./figure";
import { type Flashes, orb } from "./flashes";
import { discard } from "./shapes";
import type { Sparks } from "./sparks";

/** Battle draws the characters, what they throw, and what happens to them. */
export class Battle extends THREE.Group {
  private readonly fighters = new Troupe<Character, { figure: Figure; aura: Aura }>(
    (character) => {
      const figure = new Figure(character, this.guide);
      const aura = new Aura(figure, this.guide, this.sparks);
      this.add(figure, aura);
      return { figure, aura };
    },
    ({ figure, aura }) => [figure, aura].forEach(discard),
  );

  private readonly missiles = new Troupe<ReturnType<typeof missiles>[number], THREE.Object3D>(({ state, pose }) => {
    const ball = orb(this.colourOf(state), this.guide.abilities.get(state.ability)?.splash ? 1.5 : 0.8);
    ball.position.copy(pose.position);
    this.add(ball);
    return ball;
  }, discard);

  constructor(
    private readonly client: KitClient,
    private readonly guide: Guide,
    private readonly sparks: Sparks,
    private readonly flashes: Flashes,
  ) {
    super();
    // A hidden page draws nothing, so effects would pile up.
    const seen =
      <T>(show: (event: T) => void) =>
      (event: T) =>
        document.hidden || show(event);
    client.on(
      "cast",
      seen((event) => this.showCast(event)),
    );
    client.on(
      "shot",
      seen((event) => this.showShot(event)),
    );
    client.on(
      "impact",
      seen((event) => this.showImpact(event.value)),
    );
    client.on(
      "death",
      seen(({ entity }) => this.burst(entity, "#ff5544")),
    );
    client.on(
      "revival",
      seen(({ entity }) => this.burst(entity, "#fff3c4")),
    );
  }

  figure(id: number): Figure | undefined {
    return this.fighters.get(id)?.figure;
  }

  /** forget drops all that is drawn, since another world gives the same ids to other entities. */
  forget(): void {
    this.fighters.match([]);
    this.missiles.match([]);
  }

  /** clearView hides the figures that the camera is inside, as it is when a wall has pushed it in. */
  clearView(camera: THREE.Vector3): void {
    for (const child of this.children) {
      if (child instanceof Figure) child.visible = child.above(0.75).distanceTo(camera) > 1;
    }
  }

  update(view: KitView, dt: number, aim?: Aim): void {
    for (const [{ figure, aura }, character] of this.fighters.match(characters(view))) {
      const own = character.driver === this.client.player;
      figure.update(character, dt);
      aura.update(
        dt,
        castProgress(character.state, own ? this.client.stats.predictedTick : view.time),
        own ? aim?.point : undefined,
      );
    }
    for (const [ball, { state, pose }] of this.missiles.match(missiles(view))) {
      const trail = {
        colour: this.colourOf(state),
        count: 1,
        size: 0.45 * ball.scale.x,
        life: 0.35,
        speed: 0.7,
        lift: 1.5,
      };
      const steps = Math.min(Math.ceil(ball.position.distanceTo(pose.position) / 0.15), 30);
      for (let left = steps; left > 0; left--) this.sparks.emit(ball.position.lerp(pose.position, 1 / left), trail);
    }
  }

  private colourOf({ ability }: Missile | Impact | Shot): string {
    return lookOf(this.guide.abilities.get(ability)?.name).colour;
  }

  private showCast({ entity, value: { ability, item, stage } }: GameEvent<Cast>): void {
    const completed = 0;
    const [figure, definition] = [this.figure(entity), this.guide.abilities.get(ability)];
    if (!figure || stage !== completed) return;
    const name = definition?.name ?? this.guide.items.get(item)?.name;
    const { colour } = lookOf(name);
    figure.attack(definition?.melee ?? false);
    if (definition?.melee)
      this.flashes.slash(figure.above(0.55), figure.quaternion, colour, (definition.reach || 1.6) + 0.4);
    if (!definition || definition.onSelf) this.burst(entity, colour);
    else if (definition.locksOn) this.showLock(figure, definition.melee, colour);
  }

  /** showLock shows a cast that needs no shot to reach the character that it has locked. */
  private showLock(caster: Figure, melee: boolean, colour: string): void {
    const target = this.figure(caster.locked);
    if (target) this.sparks.emit(target.above(0.55), { colour, count: 24, size: 0.26, life: 0.5, speed: 2.5, lift: 1 });
    if (target && target !== caster && !melee) this.flashes.tracer(caster.hand(), target.above(0.55), colour);
  }

  private showShot({ entity, value }: GameEvent<Shot>): void {
    const [fighter, definition] = [this.fighters.get(entity), this.guide.abilities.get(value.ability)];
    const end = new THREE.Vector3().addVectors(value.from, value.path);
    if (value.target || !definition?.melee) this.showImpact({ ...value, point: end, last: false });
    if (fighter) fighter.aura.shotLength = end.distanceTo(value.from);
    if (definition?.melee || definition?.variant === "channelled") return;
    this.flashes.tracer(fighter?.figure.hand() ?? new THREE.Vector3().copy(value.from), end, this.colourOf(value));
  }

  private showImpact(impact: Impact): void {
    const [colour, splash] = [this.colourOf(impact), this.guide.abilities.get(impact.ability)?.splash ?? 0];
    this.figure(impact.target)?.flinch();
    this.sparks.emit(impact.point, {
      colour,
      count: impact.target ? 18 : 8,
      size: 0.24,
      life: 0.4,
      speed: 5,
      lift: -9,
    });
    if (impact.head)
      this.sparks.emit(impact.point, { colour: "#ffd24a", count: 36, size: 0.3, life: 0.6, speed: 3, lift: 2 });
    if (!impact.last || splash === 0) return;
    this.flashes.blast(impact.point, colour, splash);
    this.sparks.emit(impact.point, { colour, count: 70, size: 0.6, life: 0.7, speed: 2.5 * splash, lift: -2 });
  }

  /** burst surrounds a character with rising light. */
  private burst(entity: number, colour: string): void {
    const figure = this.figure(entity);
    if (!figure) return;
    this.flashes.ripple(figure.position, colour, 1.4);
    this.sparks.emit(figure.above(0.35), {
      colour,
      count: 40,
      size: 0.28,
      life: 0.9,
      speed: 0.7,
      spread: 0.7,
      lift: 4,
    });
  }
}
