import { type GameClient, type GameView, teamOf } from "./game.js";

function element<E extends HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Hud is the score, the banner and the lobby's form. */
export class Hud {
  readonly #client: GameClient;
  #banner = { text: "", until: 0 };

  constructor(client: GameClient) {
    this.#client = client;
    element("lobby").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#go(true, element<HTMLInputElement>("code").value);
    });
    element("leave").addEventListener("click", () => this.#go(false, ""));
    client.onMessage("stayed", ({ reason }) => this.#announce(reason));
    client.on("scored", ({ value }) => this.#announce(`${teamOf(value.team).name} ${value.wins ? "wins!" : "scores"}`));
  }

  draw(view: GameView): void {
    const { status, disconnect, roster } = this.#client;
    const match = view.all("match")[0]?.verified;
    const [blue = 0, orange = 0] = match?.score ?? [];
    setText("blue", String(blue));
    setText("orange", String(orange));
    const news = performance.now() < this.#banner.until ? this.#banner.text : "";
    setText("banner", status === "playing" ? news : (disconnect?.message ?? "Joining…"));
    setText("waiting", `Here: ${roster.map((player) => player.name || `Player ${player.id}`).join(", ")}`);
    element("lobby").hidden = status !== "playing" || match?.lobby !== true;
    element("leave").hidden = status !== "playing" || match?.lobby !== false;
  }

  #go(match: boolean, code: string): void {
    this.#client.send("go", { match, code });
    (document.activeElement as HTMLElement | null)?.blur(); // the keys are for driving again
  }

  #announce(text: string): void {
    this.#banner = { text, until: performance.now() + 3000 };
  }
}
