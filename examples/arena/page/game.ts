// The names in the Go game, paired with the layouts that `go generate` wrote.

import type { Client, View } from "foretick";
import { kitSchema } from "./kit";
import * as rules from "./rules.gen";

const fighter = { state: rules.Fighter, input: rules.Input };

export const schema = {
  kinds: {
    ...kitSchema.kinds,
    player: fighter,
    monster: fighter,
    pet: fighter,
    board: { state: rules.Board },
    match: { state: rules.Match },
  },
  events: { ...kitSchema.events, verdict: rules.Verdict },
};

export type ArenaClient = Client<typeof schema>;
export type ArenaView = View<typeof schema>;
