// Any game that has no board here: its state as a list, and a button for each legal action.

import { fill, h } from "../core/dom.js";
import { sentence } from "../core/words.js";
import { confirmed } from "../parts/feedback.js";
import { seatRow } from "../parts/seats.js";

/** @type {(title: Child, note: Child, onclick: () => void, style?: string) => HTMLElement} */
export const choice = (title, note, onclick, style = "") =>
  h(
    `button.choice.${style}`,
    { type: "button", onclick },
    h("strong", title),
    note ? h("small", note) : null,
  );

/** @type {(choices: Choice[], act: Act, style?: string) => Child} */
export const plainChoices = (choices, act, style = "") =>
  choices.length > 0 &&
  h(
    `div.choices.${style}`,
    choices.map(({ action, label, note, risk }) => choice(label, note, () => act(action), risk)),
  );

/** Takes a choice, but asks first if it can lose the match. @type {(choice: Choice, act: Act) => Promise<void>} */
export async function takeWithCare({ action, label, note, risk }, act) {
  if (risk !== "danger" || (await confirmed(`${label}?`, note, "Do it anyway", "Think again")))
    act(action);
}

/** @type {(choices: Choice[], ...types: string[]) => Choice[]} */
export const ofType = (choices, ...types) =>
  choices.filter(({ action }) => types.includes(action.type));

/** @type {(match: Match) => Promise<Table>} */
export async function plainTable() {
  const board = h("dl.plain-board");
  return {
    board,
    handles: [],
    async show({ state }) {
      fill(
        board,
        Object.entries(state).map(([name, value]) =>
          h("div", h("dt", sentence(name)), h("dd", JSON.stringify(value))),
        ),
      );
    },
    offer: () => h("h2", "Choose a move"),
    withdraw() {},
    standings: (match) => match.seats.map(({ seat }) => seatRow(match, seat)),
  };
}
