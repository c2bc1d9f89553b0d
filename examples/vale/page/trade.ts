import type { Controls } from "./arena/page/controls";
import type { Guide } from "./arena/page/guide";
import { byId, fingerprint, freeMouse, setText } from "./arena/page/hud/dom";
import { itemButton } from "./arena/page/hud/equipment";
import { playerName } from "./arena/page/kit";
import type { Chat } from "./chat";
import { type Hero, nearest, type ValeClient, type ValeView } from "./game";
import type { Offer } from "./rules.gen";

/** These are rules.TradeRange, and the length of a proposal's items. */
const [range, mostWares] = [8, 6];

/** Trade is the window in which two players swap items and gold. It shows the server's offers, and keeps none of its own. */
export class Trade {
  /** Invitation tells of a player who is waiting for an answer, if there is one. */
  invitation = "";
  private view: ValeView | undefined;
  private shown = "";
  private readonly gold = byId("my-gold") as HTMLInputElement;

  constructor(
    private readonly client: ValeClient,
    private readonly guide: Guide,
    controls: Controls,
    private readonly chat: Chat,
  ) {
    controls.devices.onPress("KeyT", () => this.open());
    byId("cancel").onclick = () => this.propose(0, 0, []);
    client.on("traded", () => chat.show("The trade is made."));
  }

  update(view: ValeView): void {
    this.view = view;
    const own = view.own("player");
    const partner = view.all("player").find(({ id }) => id === own?.state.offer.to);
    const suitor = view.all("player").find(({ state }) => state.offer.to === own?.id);
    byId("trade").hidden = !partner;
    this.invitation = suitor && !partner ? `${playerName(this.client, suitor.owner)} wants to trade` : "";
    if (!own || !partner) return;
    // Rebuilding the buttons under the pointer would lose a click.
    const contents = fingerprint([own.state.offer, own.state.items.inventory, partner.id, partner.state.offer]);
    if (contents !== this.shown) this.show(own, partner);
    this.shown = contents;
  }

  /** open offers nothing yet, to one who has asked or else to the nearest player. */
  private open(): void {
    const [own, players] = [this.view?.own("player"), this.view?.all("player") ?? []];
    if (!own || players.some(({ id }) => id === own.state.offer.to)) return;
    const suitors = players.filter(({ state }) => state.offer.to === own.id);
    const partner = nearest(suitors, own, range) ?? nearest(players, own, range);
    if (!partner) {
      this.chat.show("Nobody is near enough to trade with.");
      return;
    }
    freeMouse();
    this.propose(partner.id, 0, []);
  }

  private propose(to: number, gold: number, ids: number[]): void {
    this.client.send("propose", { to, gold, items: Array.from({ length: mostWares }, (_, i) => ids[i] ?? 0) });
  }

  private show(own: Hero, partner: Hero): void {
    const mine = own.state.offer;
    const theirs: Offer | undefined = partner.state.offer.to === own.id ? partner.state.offer : undefined;
    const offered = mine.wares.map(({ id }) => id);
    const bag = own.state.items.inventory.map((item) => {
      const [button, chosen] = [itemButton(this.guide, item), offered.includes(item.id)];
      button.classList.toggle("chosen", chosen);
      const others = offered.filter((id) => id !== item.id);
      button.onclick = () => this.propose(mine.to, mine.gold, chosen ? others : [...others, item.id]);
      return button;
    });
    byId("mine").replaceChildren(...bag);
    if (document.activeElement !== this.gold) this.gold.value = `${mine.gold}`;
    this.gold.onchange = () => {
      const gold = Math.min(Math.max(Math.floor(this.gold.valueAsNumber || 0), 0), own.state.gold);
      this.gold.value = `${gold}`;
      this.propose(mine.to, gold, offered);
    };

    setText(byId("partner"), `${playerName(this.client, partner.owner)} gives`);
    byId("theirs").replaceChildren(...(theirs?.wares ?? []).map((ware) => itemButton(this.guide, ware)));
    const accepted = theirs?.accepts === mine.revision ? ", and has accepted" : "";
    setText(byId("their-gold"), theirs ? `${theirs.gold} gold${accepted}` : "No answer yet");

    const accept = byId("accept") as HTMLButtonElement;
    accept.disabled = !theirs || mine.accepts === theirs.revision;
    accept.onclick = () => theirs && this.client.send("accept", { revision: theirs.revision });
  }
}
