// This preview shows what a play would score (rule F8). The server's count is the one that stands.

const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];

/** @type {(a: Card | null, b: Card | null) => boolean} */
const sameAge = (a, b) =>
  Boolean(a && b && (a.color === b.color || a.color === "violet" || b.color === "violet"));

/** @type {(table: (Card | null)[], card: Card, cell: number) => number} */
export function pointsFor(table, card, cell) {
  let points = 0;
  for (const line of LINES.filter((cells) => cells.includes(cell))) {
    const [second, third] = line.filter((other) => other !== cell).map((other) => table[other]);
    if (card.theme && card.theme === second?.theme && card.theme === third?.theme) points += 6;
    else if (sameAge(card, second) && sameAge(card, third) && sameAge(second, third)) points += 3;
    else if (sameAge(card, second) || sameAge(card, third)) points += 1;
  }
  return points;
}
