// Florence's events as sentences.

import { count, listed } from "../core/words.js";
import { plainEvent } from "./plain.js";

/** @type {Record<string, string>} */
const COMBOS = { theme_trio: "theme trio", age_trio: "age trio", age_pair: "pair" };
/** @type {Record<string, string>} */
const ENDINGS = {
  empty_hand: "That was the last card in hand.",
  no_moves: "Neither player can move.",
  both_passed: "Both have passed.",
};

/** @type {(event: Tagged, names: string[], card: (id: string) => Card) => string | null} */
export function describeFlorence(event, names, card) {
  const who = names[event.seat];
  switch (event.type) {
    case "florence.drew":
      return `${who} draws ${event.card ? card(event.card).name : "a card"}.`;
    case "florence.began":
      return `The hands are dealt, and ${who} goes first.`;
    case "florence.played": {
      /** @type {{combo: string, points: number}[]} */
      const lines = event.lines;
      const points = count(
        lines.reduce((sum, line) => sum + line.points, 0),
        "point",
      );
      const combos = Object.keys(COMBOS)
        .map((kind) => lines.filter(({ combo }) => combo === kind))
        .filter(({ length }) => length);
      const over = event.replaced ? ` over ${card(event.replaced).name}` : "";
      return `${who} plays ${card(event.card).name}${over}${lines.length ? `: ${points} for ${listed(combos.map((same) => count(same.length, COMBOS[same[0].combo])))}` : ""}.`;
    }
    case "florence.passed":
      return `${who} passes.`;
    case "florence.conceded":
      return null;
    case "florence.ended":
      return ENDINGS[event.reason] ?? null;
    default:
      return plainEvent(event, names);
  }
}
