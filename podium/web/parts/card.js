// A Florence card.

import { h, svg } from "../core/dom.js";
import { sentence } from "../core/words.js";

const MOST_LETTERS_ON_A_LINE = 14;

/** @type {Record<string, string>} */
export const AGES = {
  yellow: "Middle Ages",
  red: "Renaissance",
  green: "Modern Age",
  blue: "Contemporary",
  violet: "Any age",
};

/** The age in a form that does not rely on colour. @type {Record<string, string>} */
const NUMERALS = { yellow: "I", red: "II", green: "III", blue: "IV", violet: "✱" };

/** @type {Record<string, string>} */
const EMBLEMS = {
  character: "M12 2a4.5 5 0 1 0 0 10a4.5 5 0 1 0 0-10M3 23c0-6 4-9 9-9s9 3 9 9z",
  place: "M11 0h2v4c4 1 6 5 6 10h2v9h-7v-4a2 2 0 0 0-4 0v4H3v-9h2c0-5 2-9 6-10z",
  symbol:
    "M12 0c4 5 3 9 1 14c2-7 10-7 10-2c0 3-3 4-4 2c-2-1-4 1-4 3l2 4l-3-1l-2 4l-2-4l-3 1l2-4c0-2-2-4-4-3c-1 2-4 1-4-2c0-5 8-5 10 2c-2-5-3-9 1-14",
  jolly: "M12 1l3 8l8 3l-8 3l-3 8l-3-8l-8-3l8-3z",
};

/** @param {Card} card */
const cardLabel = ({ name, value, color, theme }) =>
  [name, `value ${value}`, AGES[color], theme && `theme ${sentence(theme)}`]
    .filter(Boolean)
    .join(", ");

/** The styles shrink a name until its longest word fits the card. @param {Card} card */
function nameOf({ name }) {
  const element = h("span.name", name);
  const longest = Math.max(...name.split(/[ -]/).map((word) => word.length));
  element.style.setProperty("--letters", `${Math.min(longest, MOST_LETTERS_ON_A_LINE)}`);
  return element;
}

/** @param {Card} card */
export const cardFace = (card) =>
  h(
    `span.card.${card.color in AGES ? card.color : "violet"}`,
    { role: "img", "aria-label": cardLabel(card), title: card.text || null },
    h("span.corners", h("b", card.value), h("span", NUMERALS[card.color])),
    svg(
      "svg",
      { viewBox: "0 0 24 24" },
      svg("path", { d: EMBLEMS[card.category] ?? EMBLEMS.jolly }),
    ),
    nameOf(card),
    h("span.theme", sentence(card.theme ?? "jolly")),
  );
