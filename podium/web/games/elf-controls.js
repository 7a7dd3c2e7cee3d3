// Formula Elf: choosing a gear, rolling, re-rolling and driving.

import { fill, h } from "../core/dom.js";
import { count } from "../core/words.js";
import { die } from "../parts/dice.js";
import { tip } from "../parts/guide.js";
import { ofType, plainChoices } from "./plain.js";

/** @typedef {import("./track-layout.js").Layout} Layout */

const LANES = ["Left lane", "Middle lane", "Right lane"];
const MOVING = "Each die is a space, but with a pair you move only one.";

/** Corners and Boost are explained before the dice are chosen. @type {(state: ElfView) => Child} */
const beforeRolling = ({ level, vroom }) => [
  level !== "introductory" &&
    tip("A number on the road is a limit. Enter it with more dice than that, and you spin out."),
  tip(`A 1 is set aside as Boost. ${vroom} Boost buy an extra turn.`),
];

/** @type {(moves: Choice[], layout: Layout) => Route[]} */
const routes = (moves, { at }) =>
  moves.map(({ action, label, note, risk, effects: { drive } }) => ({
    action,
    path: action.path,
    title: (action.path.length && LANES[at(drive.to).lane ?? -1]) || label,
    note,
    risk,
  }));

/** Dice to pick for a re-roll, with the repeats picked already. @type {(state: ElfView, rerolls: Choice[], act: Act) => HTMLElement} */
function rerolling({ dice, rerolls_left }, rerolls, act) {
  const element = h("div.reroll");
  if (!rerolls.length) {
    fill(element, h("div.dice", dice.map(die)), h("p.hint", "No re-rolls left."));
    return element;
  }
  const picked = dice.map((face, index) => dice.indexOf(face) < index);
  function draw() {
    const faces = dice.filter((_, index) => picked[index]);
    const reroll = rerolls.find(({ action }) => `${action.faces}` === `${faces}`);
    const toggle = (/** @type {number} */ index) => () => {
      picked[index] = !picked[index];
      draw();
    };
    fill(
      element,
      h(
        "div.dice",
        { role: "group", "aria-label": "Dice to roll again" },
        dice.map((face, index) =>
          h(
            "button",
            {
              type: "button",
              "aria-pressed": picked[index],
              "data-key": `die-${index}`,
              onclick: toggle(index),
            },
            die(face),
          ),
        ),
      ),
      h(
        "button.choice",
        {
          type: "button",
          disabled: !reroll,
          onclick: () => reroll && act(reroll.action),
        },
        h("strong", reroll?.label ?? "Pick dice to re-roll"),
        h("small", rerolls_left > 0 && `${rerolls_left} free. `, reroll?.note),
      ),
    );
  }
  draw();
  return element;
}

/** @type {(match: Match<ElfView>, choices: Choice[], act: Act, layout: Layout, board: ReturnType<typeof import("./track-board.js").trackBoard>) => Child} */
export function elfControls(match, choices, act, layout, board) {
  const { state } = match;
  switch (state.phase) {
    case "gear":
      return [
        h("h2", "Pick a gear", h("small", "in secret")),
        h("p.hint", `You roll that many dice. ${MOVING}`),
        plainChoices(choices, act, "numbers"),
        beforeRolling(state),
      ];
    case "dice":
      return [
        h("h2", choices.length > 1 ? "How many dice?" : "Roll your gear"),
        h("p.hint", `${MOVING} You get two re-rolls.`),
        plainChoices(choices, act, "numbers"),
        beforeRolling(state),
      ];
    case "vroom":
      return [h("h2", "Your Boost is full"), plainChoices(choices, act)];
    default: {
      const from = state.karts[match.you ?? 0].space ?? "";
      const matching = new Set(state.dice).size < state.dice.length;
      const title = matching ? "Wheelspin: only 1 space" : `Drive ${count(state.move, "space")}`;
      return [
        h(
          "h2",
          title,
          !matching && state.move > state.dice.length && h("span.tag", "perfect control"),
        ),
        state.dice.length > 0 && rerolling(state, ofType(choices, "elf.reroll"), act),
        board.offer(from, routes(ofType(choices, "elf.move"), layout), act),
        tip(
          matching && state.rerolls_left
            ? "You have a pair. Roll the red ones again, or drive one space."
            : "Each letter marks a space on the track. Pick where to end.",
        ),
      ];
    }
  }
}
