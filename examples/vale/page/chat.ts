import { byId, make } from "./arena/page/hud/dom";
import type { ValeClient } from "./game";

const mostLines = 9;
/** The cap of rules.Say, in bytes. */
const longestLine = 240;

/** Chat is the log, and the line that Enter opens. What players write is only ever text. */
export class Chat {
  constructor(client: ValeClient) {
    client.onMessage("chat", ({ from, text, toParty }) => this.show(text, from, toParty));
    const line = byId("line") as HTMLInputElement;
    addEventListener("keydown", ({ code }) => code === "Enter" && line.focus());
    line.addEventListener("keydown", (event) => {
      event.stopPropagation(); // or Enter would open the line again
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      if (event.key === "Enter" && line.value) {
        if (new TextEncoder().encode(line.value).length > longestLine) return this.show("That line is too long.");
        if (client.status !== "playing") return this.show("Nobody can hear you until you are connected.");
        client.send("say", { text: line.value });
      }
      line.value = "";
      line.blur();
    });
  }

  /** show adds a line. One from nobody is the game's own. */
  show(text: string, from = "", toParty = false): void {
    const log = byId("log");
    log.append(from ? make("p", toParty ? "party" : "", make("b", "", from), text) : make("p", "notice", text));
    if (log.childElementCount > mostLines) log.firstElementChild?.remove();
  }
}
