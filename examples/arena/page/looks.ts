// How the content looks. Whatever is not named here, as with --content, gets a default.

/** Look is a colour, and an icon as SVG strokes in a square of 24. */
export interface Look {
  colour: string;
  icon: string;
}

const star = "M12 3l2.5 6.5L21 12l-6.5 2.5L12 21l-2.5-6.5L3 12l6.5-2.5z";
const drop = "M12 3c3 5 6 8 6 12a6 6 0 0 1-12 0c0-4 3-7 6-12zM9 15a3 3 0 0 0 3 3";
const spiral = "M12 12a1.5 1.5 0 0 1 3 0 3.5 3.5 0 0 1-7 0 5.5 5.5 0 0 1 11 0 7.5 7.5 0 0 1-15 0";
const snowflake = "M12 3v18M4 7.5l16 9M20 7.5l-16 9M9 4l3 3 3-3M9 20l3-3 3 3";
const horseshoe =
  "M5 20h4c-2-3-2.5-6-1-9a4.5 4.5 0 0 1 8 0c1.5 3 1 6-1 9h4c2-5 2-9 0-12.5a8.5 8.5 0 0 0-14 0C3 11 3 15 5 20z";

const looks: Record<string, Look> = {
  ray: { colour: "#5fd8ff", icon: "M13 2L5 14h6l-1 8 9-13h-6z" },
  fireball: {
    colour: "#ff7a26",
    icon: "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-3 2-4 3-7 1 1 1 2 2 3 1-3 2-5 2-9zM12 21c-3-2-2-5 0-7 2 2 3 5 0 7",
  },
  "charged-shot": { colour: "#ffd54a", icon: "M4 20L20 4M13 4h7v7M4 16h4v4M7 13h4v4" },
  beam: { colour: "#d56bff", icon: "M3 12a3 3 0 0 0 6 0 3 3 0 0 0-6 0M9 12h13M10 8l11-2M10 16l11 2" },
  sweep: { colour: "#e8f1ff", icon: "M4 20c9 1 17-5 16-16-2 8-7 14-16 16zM4 13c4-1 7-4 9-8" },
  stun: { colour: "#ffe96b", icon: spiral },
  stunned: { colour: "#ffe96b", icon: spiral },
  poison: { colour: "#9be02e", icon: drop },
  poisoned: { colour: "#9be02e", icon: drop },
  heal: { colour: "#5df2a0", icon: "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z" },
  haste: { colour: "#6ff0e0", icon: "M4 5l7 7-7 7M13 5l7 7-7 7" },
  shield: { colour: "#7fb0ff", icon: "M12 3l8 3v6c0 5-4 8-8 10-4-2-8-5-8-10V6zM12 7v11" },
  steadfast: { colour: "#c9b79a", icon: "M5 21V4h3v3h2.5V4h3v3H16V4h3v17zM10 21v-6h4v6" },
  mount: { colour: "#f0c27b", icon: horseshoe },
  mounted: { colour: "#f0c27b", icon: horseshoe },
  wolf: { colour: "#b8c4dc", icon: "M4 3l5 4h6l5-4v10l-5 4-3 5-3-5-5-4zM8 11l2 1M16 11l-2 1" },
  "frost-bolt": { colour: "#9fe9ff", icon: snowflake },
  chilled: { colour: "#9fe9ff", icon: snowflake },
  smash: { colour: "#ff6a4d", icon: star },
  strike: { colour: "#e8f1ff", icon: "M20 4v4L10 17l-3-3 9-10zM5 12l7 7M4 20l4-4" },
  taunt: { colour: "#ff6a4d", icon: "M4 10v4h4l6 5V5l-6 5zM18 8c2 2 2 6 0 8" },
  charge: { colour: "#ffd54a", icon: "M4 5l7 7-7 7M13 5l7 7-7 7" },
  smite: { colour: "#ffe96b", icon: "M13 2L5 14h6l-1 8 9-13h-6z" },
  revive: { colour: "#fff3c4", icon: "M12 21V9M7 13h10M9 6a3 3 0 0 1 6 0c0 2-3 3-3 3S9 8 9 6" },
  blizzard: { colour: "#9fe9ff", icon: snowflake },
  blink: { colour: "#d56bff", icon: spiral },
  dagger: { colour: "#b8e0c8", icon: "M18 6v3l-7 7-3-3 7-7zM6 12l6 6M5 19l3-3" },
  potion: { colour: "#ff6b8b", icon: "M9 3h6M10 3v6a6.5 6.5 0 1 0 4 0V3M6 15h12" },
  sword: { colour: "#d5dde8", icon: "M20 4v4L10 17l-3-3 9-10zM5 12l7 7M4 20l4-4" },
  staff: { colour: "#7df3ff", icon: "M4 20L15 9M14 7a3 3 0 0 0 6 0 3 3 0 0 0-6 0" },
  helm: { colour: "#d5dde8", icon: "M5 20v-9a7 7 0 0 1 14 0v9h-5v-5l3-3H7l3 3v5z" },
  breastplate: { colour: "#d5dde8", icon: "M8 4l4 2 4-2 5 3-2 4-2-1v10H7V10l-2 1-2-4z" },
  boots: { colour: "#c99a6b", icon: "M7 3h7v10l6 3v4H7zM7 7h7" },
  amulet: { colour: "#ff5d8f", icon: "M5 3c0 6 3 9 7 10 4-1 7-4 7-10M12 13l4 4-4 5-4-5z" },
};

export function lookOf(name = ""): Look {
  return (Object.hasOwn(looks, name) && looks[name]) || { colour: "#ffffff", icon: star };
}

const colours = ["#2f7bff", "#f0433a", "#ffb020", "#a257f5", "#17c3a5", "#ff62ad", "#8fd12f", "#ff7a2e"];

/** The teams of the arena's rules, by their numbers there. */
export const teams = { blue: 101, red: 102 } as const;

/** playerColour is that of a player's team, or else the player's own. */
export function playerColour(player: number, team = 0): string {
  const place = team === teams.blue ? 0 : team === teams.red ? 1 : player + colours.length - 1;
  return colours[place % colours.length] ?? "white";
}

/** title turns a name such as "charged-shot" into words. */
export function title(name = ""): string {
  return name.replace(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());
}
