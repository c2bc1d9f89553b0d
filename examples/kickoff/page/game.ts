import type { Client, View } from "foretick";
import { Ball, Car, Crate, Go, Impact, Input, Match, Scored, Stayed } from "./rules.gen.js";

export const schema = {
  kinds: { car: { state: Car, input: Input }, ball: { state: Ball }, crate: { state: Crate }, match: { state: Match } },
  events: { scored: Scored, impact: Impact },
  messages: { go: Go, stayed: Stayed },
};

export type GameClient = Client<typeof schema>;
export type GameView = View<typeof schema>;

/** The teams' names and colours. A car's team is its seat modulo 2. */
export const teams = [
  { name: "Blue", colour: "#2f8fff" },
  { name: "Orange", colour: "#ff8420" },
] as const;

export function teamOf(seat: number): (typeof teams)[number] {
  return seat % 2 === 0 ? teams[0] : teams[1];
}

/** Returns the sizes that the rules play with, in metres. */
export function readSizes(client: GameClient) {
  const [halfWidth = 0, halfLength = 0, corner = 0, halfGoal = 0, goalHeight = 0, goalDepth = 0, ball = 0, crate = 0] =
    client.call("sizes", "numbers");
  return { halfWidth, halfLength, corner, halfGoal, goalHeight, goalDepth, ball, crate };
}

export type Sizes = ReturnType<typeof readSizes>;
