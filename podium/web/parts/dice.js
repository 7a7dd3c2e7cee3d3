// Dice, and rows of pips for what a kart or car has in store.

import { h, range, svg } from "../core/dom.js";

/** Each face's pips, as cells of a 3 by 3 grid. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} face */
export const die = (face) =>
  svg(
    "svg.die",
    { viewBox: "0 0 40 40", role: "img", "aria-label": `Die showing ${face}` },
    svg("rect", { width: 40, height: 40, rx: 8 }),
    PIPS[face].map((cell) =>
      svg("circle", { cx: 10.5 + (cell % 3) * 9.5, cy: 10.5 + Math.floor(cell / 3) * 9.5, r: 3.6 }),
    ),
  );

/** @type {(label: string, value: number, most: number) => HTMLElement} */
export const meter = (label, value, most) =>
  h(
    "span.meter",
    { role: "img", "aria-label": `${label} ${value} of ${most}` },
    label,
    range(1, most).map((pip) => h(pip <= value ? "i.full" : "i")),
  );
