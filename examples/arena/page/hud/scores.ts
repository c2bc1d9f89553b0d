import type { ArenaClient, ArenaView } from "../game";
import { playerName } from "../kit";
import { playerColour, teams, title } from "../looks";
import type { Match, Standing } from "../rules.gen";
import { byId, make } from "./dom";

const feedLines = 4;
const feedMs = 6000;

/** announce adds a line to the feed under the score board. */
export function announce(text: string): void {
  const feed = byId("feed");
  const line = feed.appendChild(make("p", "", text));
  if (feed.childElementCount > feedLines) feed.firstElementChild?.remove();
  setTimeout(() => line.remove(), feedMs);
}

function side(team: keyof typeof teams, match: Match): HTMLElement {
  const score = make("span", "", `${title(team)} ${match[team]}`);
  score.style.setProperty("--tint", playerColour(0, teams[team]));
  return score;
}

/** Scores is the score board: the leaders, and the player wherever it stands. */
export class Scores {
  private shown = "";

  constructor(private readonly client: ArenaClient) {}

  update(view: ArenaView): void {
    const { player, roster } = this.client;
    const self = view.own("player")?.state;
    const standings = (view.all("board")[0]?.state.leaders ?? []).filter((leader) => leader.player !== player);
    if (self) standings.push({ player, kills: self.kills, deaths: self.deaths });
    standings.sort((a, b) => b.kills - a.kills || a.deaths - b.deaths || a.player - b.player);

    const match = view.all("match")[0]?.state;
    const contents = JSON.stringify([standings, roster.length, match]);
    if (contents === this.shown) return;
    this.shown = contents;
    byId("board").replaceChildren(...standings.map((standing) => this.row(standing)));
    byId("match").hidden = !match;
    if (match) byId("match").replaceChildren(side("blue", match), side("red", match));
  }

  private row({ player, kills, deaths }: Standing): HTMLElement {
    const cells = [playerName(this.client, player), `${kills}`, `${deaths}`].map((text) => make("td", "", text));
    const row = make("tr", player === this.client.player ? "own" : "", ...cells);
    row.style.setProperty("--tint", playerColour(player, this.client.roster.find(({ id }) => id === player)?.team));
    return row;
  }
}
