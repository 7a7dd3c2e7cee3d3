// How to play the Florence Game. The pictures use the match's own cards.

import { h } from "../core/dom.js";
import { cardFace } from "../parts/card.js";
import { captioned } from "./pictures.js";

export const SCORING =
  "A line through your card scores 1 for two of a colour, 3 for three, and 6 for three of a theme.";
export const REPLACING =
  "The table is full. Cover a jolly, an equal value, or your card's colour at a lower value.";
export const ENDING =
  "The match ends when a hand is empty, or when you both pass. The higher score wins.";

/** @type {(set: CardSet) => Lesson[]} */
export function florenceLessons({ cards }) {
  const [top] = cards.filter(({ theme }) => theme).toSorted((a, b) => b.value - a.value);
  const kin = cards.filter(({ color }) => color === top?.color);
  const trio = kin.filter(({ theme }) => theme === top.theme).slice(0, 3);
  const [cousin] = kin.filter(({ theme, value }) => theme !== top.theme && value < top.value);
  const [stranger] = cards.filter(({ color, theme }) => theme && color !== top.color);
  const twin = cards.find((card) => card.color !== top?.color && card.value === cousin?.value);
  /** Another set may lack the cards for an example. @type {(caption: string, ...row: (Card | string | undefined)[]) => Child} */
  const example = (caption, ...row) =>
    row.every(Boolean) &&
    captioned(
      row.map((item) => (typeof item === "object" ? cardFace(item) : h("b", item))),
      caption,
    );
  return [
    {
      title: "Line up cards, and score more than your rival",
      rules: ["F1", "F4", "F8"],
      picture: [
        example("Two of a colour: 1 point", trio[0], stranger, cousin),
        example("Three of a colour: 3 points", trio[0], trio[1], cousin),
        example("Three of a theme: 6 points", trio[0], trio[1], trio[2]),
      ],
      text: [
        "A card has a value, a colour (also shown as I to IV) and a theme, which is on its coloured band. Tap any card to read its story.",
        "Your card scores in each row, column and diagonal through it, whoever laid the others. A jolly counts as any colour, but has no theme.",
      ],
    },
    {
      title: "Your turn",
      rules: ["F5", "F7"],
      text: [
        "Tap a card in your hand, and then a cell. Each cell shows what it would score. While any cell is free, you must use a free one.",
        "Or draw one card, and then play that card or pass and keep it. You can also just pass.",
      ],
    },
    {
      title: "When the table is full",
      rules: ["F6"],
      picture: [
        example("The same colour, and no lower", top, "covers", cousin),
        example("The same value", twin, "covers", cousin),
      ],
      text: [
        "Your card covers another: one of its own colour whose value is no higher, or one of any colour with the same value. A jolly covers anything, and anything covers a jolly.",
      ],
    },
    {
      title: "How it ends",
      rules: ["F9"],
      text: [
        "The match ends as soon as someone plays the last card in their hand, when both pass in a row without drawing, or when neither can move.",
        "The higher score wins. So hurry to empty your hand when you lead, and draw when you are behind.",
      ],
    },
  ];
}
