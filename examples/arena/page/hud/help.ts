import type { Controls } from "../controls";
import { byId } from "./dom";

/** showHelp lets H toggle the help, which goes away once the player plays. */
export function showHelp(controls: Controls, atFirst: boolean): void {
  const help = byId("help");
  help.hidden = !atFirst;
  controls.devices.onPress("KeyH", () => (help.hidden = !help.hidden));
  byId("scene").addEventListener("pointerdown", () => (help.hidden = true));
}
