import { bind, Controls } from "./arena/page/controls";
import { type Aim, Guide } from "./arena/page/guide";
import { byId, setText } from "./arena/page/hud/dom";
import { showHelp } from "./arena/page/hud/help";
import { Labels } from "./arena/page/hud/labels";
import { Own } from "./arena/page/hud/own";
import { title } from "./arena/page/looks";
import { Battle } from "./arena/page/scene/battle";
import { Boom } from "./arena/page/scene/camera";
import { Flashes } from "./arena/page/scene/flashes";
import { discard } from "./arena/page/scene/shapes";
import { Sparks } from "./arena/page/scene/sparks";
import type { Stage } from "./arena/page/scene/stage";
import { Terrain } from "./arena/page/scene/terrain";
import type { Chat } from "./chat";
import { Doors } from "./doors";
import type { Hero, ValeClient, ValeView } from "./game";
import { Ground } from "./ground";
import { targetFor } from "./targets";
import { Trade } from "./trade";

/** The keys of each class's abilities, in the order of the hotbar. */
const keys = new Map([
  ["strike", "Mouse0"],
  ["smite", "Mouse0"],
  ["fireball", "Mouse0"],
  ["taunt", "Mouse2"],
  ["heal", "Mouse2"],
  ["blizzard", "Mouse2"],
  ["charge", "Digit1"],
  ["revive", "Digit1"],
  ["blink", "Digit1"],
  ["shield", "Digit2"],
  ["potion", "KeyR"],
]);

/** Vale is the whole game on the page. It lasts from world to world. */
export class Vale {
  readonly controls: Controls;
  /** View is what the last frame drew, and world where that was. */
  view: ValeView;
  world = "";

  private readonly guide: Guide;
  private readonly sparks = new Sparks();
  private readonly flashes = new Flashes();
  private readonly battle: Battle;
  private readonly boom: Boom;
  private readonly labels: Labels;
  private readonly own: Own;
  private readonly ground: Ground;
  private readonly doors: Doors;
  private readonly trade: Trade;
  private terrain: Terrain | undefined;
  private turned = false;

  constructor(
    private readonly client: ValeClient,
    readonly stage: Stage,
    chat: Chat,
  ) {
    const guide = new Guide(client);
    this.guide = guide;
    this.controls = new Controls(stage.canvas, guide);
    this.battle = new Battle(client, guide, this.sparks, this.flashes);
    this.boom = new Boom(stage.camera, this.controls, guide);
    this.labels = new Labels(client, guide, this.battle, stage.camera);
    this.own = new Own(client, guide, this.controls);
    this.own.equipment.onDrop = ({ id }) => client.send("drop", { item: id, gold: 0 });
    this.ground = new Ground(client, this.controls, stage.camera);
    this.doors = new Doors(client, this.controls);
    this.trade = new Trade(client, guide, this.controls, chat);
    stage.scene.add(this.battle, this.ground, this.doors, this.flashes, this.sparks);
    this.view = client.frame();
    showHelp(this.controls, true);
    client.on("refused", ({ value }) => {
      setText(byId("refusal"), title(client.call("refusal", "text", [value.reason])));
      byId("refusal").animate({ opacity: [1, 1, 0] }, 1200);
    });
    // Ticks go on between frames, so a key does not wait for a slow one.
    this.controls.devices.onChange(() => client.status === "playing" && this.steer());
  }

  /** enter swaps the level for that of the world in which the client has arrived. */
  enter(world: string): void {
    if (this.terrain) discard(this.terrain);
    this.terrain = new Terrain(this.guide.level(), this.sparks);
    this.stage.scene.add(this.terrain);
    this.battle.forget();
    this.ground.enter();
    [this.world, this.turned] = [world, false];

    const [type, channel] = world.split("/");
    setText(byId("world"), type === "wilds" ? `Wilds ${channel}` : title(type));
    byId("curtain").animate({ opacity: [1, 0] }, 500);
  }

  /** frame reads the controls, runs the game and draws it, dt seconds after the last frame. */
  frame(dt: number): void {
    const aim = this.steer();
    const view = this.client.frame();
    this.view = view;
    const own = view.own("player");
    if (own) this.follow(own, dt);

    this.terrain?.update(view, dt);
    this.flashes.update(dt);
    this.sparks.update(dt);
    this.battle.update(view, dt, aim);
    this.battle.clearView(this.stage.camera.position);
    this.labels.update(view, own?.id ?? 0, dt);
    this.own.update(own?.state, aim);
    this.ground.update(view, dt);
    this.doors.update(view);
    this.trade.update(view);
    this.prompt();
    this.stage.draw(dt, this.terrain?.fogOf(own?.state.region.region));
  }

  /** prompt offers what is at hand, on a button that presses its key. */
  private prompt(): void {
    const offers = { KeyT: this.trade.invitation, KeyE: this.doors.atHand ? "Door" : "", KeyF: this.ground.offer };
    const [key = "", text = ""] = Object.entries(offers).find(([, text]) => text) ?? [];
    const [button, name] = [byId("prompt"), this.controls.nameOf(key)];
    button.dataset.key = key;
    setText(button, name ? `${name} · ${text}` : text);
  }

  /** steer sets the input. It aims at what is still on the screen, which is what the server will rewind to. */
  private steer(): Aim | undefined {
    this.controls.read();
    const own = this.view.own("player");
    if (!own || !this.turned) return undefined;
    const aim = this.boom.aim(own.id);
    this.controls.bindings = bind(this.guide, own.state, keys);
    const input = this.controls.input(own.state, aim);
    const ability = this.guide.abilities.get(input.ability || own.state.casting.ability);
    if (ability) input.target = targetFor(ability, aim.target, own, this.controls.yaw, this.view);
    this.client.setInput("player", input);
    return aim;
  }

  /** follow moves the camera. A hero who has just arrived faces as its spawn point does. */
  private follow(own: Hero, dt: number): void {
    if (!this.turned) this.controls.yaw = own.state.motion.yaw;
    this.turned = true;
    this.boom.follow(own, dt);
    const { gold, password, creature } = own.state;
    const party = password ? ` · Party “${password}”` : "";
    setText(byId("purse"), `${title(this.guide.creatures.get(creature)?.name)} · ${gold} gold${party}`);
  }
}
