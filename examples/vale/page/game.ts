// The names in the Go game, paired with the layouts that `go generate` wrote.
// The server puts the arena's drawing code in this folder, as arena/page.

import type { Client, EntityOf, View } from "foretick";
import { kitSchema } from "./arena/page/kit";
import { Input } from "./arena/page/rules.gen";
import * as rules from "./rules.gen";

const hero = { state: rules.Hero, input: Input };

export const schema = {
  kinds: { ...kitSchema.kinds, player: hero, monster: hero, loot: { state: rules.Pile }, door: { state: rules.Door } },
  events: { ...kitSchema.events, traded: rules.Traded, refused: rules.Refused },
  messages: {
    propose: rules.Propose,
    accept: rules.Accept,
    drop: rules.Drop,
    say: rules.Say,
    chat: rules.Chat,
    arrived: rules.Arrived,
  },
};

export type ValeClient = Client<typeof schema>;
export type ValeView = View<typeof schema>;
export type Hero = EntityOf<typeof schema, "player">;
export type Pile = EntityOf<typeof schema, "loot">;

/** nearest returns the entity that is nearest to another, if it is within some metres. */
export function nearest<E extends Hero | Pile>(entities: E[], to: Hero, metres: number): E | undefined {
  const { x, y, z } = to.pose.position;
  const distance = ({ pose: { position: p } }: E) => Math.hypot(p.x - x, p.y - y, p.z - z);
  return entities.filter((e) => e.id !== to.id && distance(e) <= metres).sort((a, b) => distance(a) - distance(b))[0];
}
