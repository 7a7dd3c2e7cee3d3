// Formula Elf: choosing a gear, rolling, re-rolling and driving.

import { fill, h, range } from "../core/dom.js";
import { count, listed, seatNames } from "../core/words.js";
import { die } from "../parts/dice.js";
import { choice } from "./plain.js";

/** @typedef {import("./track-layout.js").Layout} Layout */

const LANES = ["Left lane", "Middle lane", "Right lane"];

/** The chance that so many dice all differ in one throw. @param {number} dice */
const odds = (dice) =>
  `${Math.round(100 * range(0, dice - 1).reduce((chance, taken) => (chance * (6 - taken)) / 6, 1))}%`;

/** @type {(match: Match<ElfView>, from: string, track: Track, layout: Layout) => Route[]} */
function routes(match, from, track, { at, all, onward }) {
  const { dice, karts, level } = match.state;
  const speed = new Set(dice).size === dice.length ? dice.length : 1;
  const moves = match.legal_actions.filter(({ type }) => type === "elf.move");
  const gain = (/** @type {string[]} */ path) =>
    (at(path.at(-1) ?? from).front - at(from).front + track.length) % track.length;
  const furthest = Math.max(...moves.map(({ path }) => gain(path)));
  const stride = all.map((space) => onward(space).front - space.front).sort((a, b) => a - b)[
    all.length >> 1
  ];
  return moves.map((action) => {
    /** @type {string[]} */
    const path = action.path;
    const spins =
      level !== "introductory" &&
      path.slice(0, speed).some((id) => (at(id).sharp ?? speed) < speed);
    const bumped = karts
      .filter(({ space }) => space && path.includes(space))
      .map(({ seat }) => seatNames(match)[seat]);
    const behind = Math.round(((furthest - gain(path)) / stride) * 2) / 2;
    const notes = [
      spins ? "Spins out" : behind ? `${behind} back` : "Furthest",
      bumped.length && `bumps ${listed(bumped)}`,
    ];
    const title = path.length
      ? (LANES[at(path[path.length - 1]).lane ?? -1] ?? `To ${path.at(-1)}`)
      : "Stay put";
    return {
      action,
      path,
      title,
      note: notes.filter(Boolean).join(", "),
      risk: spins ? "bad" : "",
    };
  });
}

/** Dice to pick for a re-roll, with the repeats picked already. @type {(match: Match<ElfView>, act: Act) => HTMLElement} */
function rerolling({ state: { dice, rerolls_left }, legal_actions }, act) {
  const element = h("div.reroll");
  if (!legal_actions.some(({ type }) => type === "elf.reroll")) {
    fill(element, h("div.dice", dice.map(die)), h("p.hint", "No re-rolls left."));
    return element;
  }
  const picked = dice.map((face, index) => dice.indexOf(face) < index);
  function draw() {
    const faces = dice.filter((_, index) => picked[index]);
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
          disabled: !faces.length,
          onclick: () => act({ type: "elf.reroll", faces }),
        },
        h("strong", faces.length ? `Re-roll ${faces.join(" ")}` : "Pick dice to re-roll"),
        h("small", rerolls_left ? `${rerolls_left} free` : "Costs 1 Boost"),
      ),
    );
  }
  draw();
  return element;
}

/** @type {(match: Match<ElfView>, act: Act, track: Track, layout: Layout, board: ReturnType<typeof import("./track-board.js").trackBoard>) => Child} */
export function elfControls(match, act, track, layout, board) {
  const { state, legal_actions: actions } = match;
  /** @type {(type: string, draw: (action: Tagged) => [Child, Child]) => Child[]} */
  const buttons = (type, draw) =>
    actions
      .filter((action) => action.type === type)
      .map((action) => choice(...draw(action), () => act(action)));
  switch (state.phase) {
    case "gear":
      return [
        h("h2", "Pick a gear, in secret"),
        h("p.hint", "You will roll that many dice. Used gears come back after four rounds."),
        h(
          "div.choices.numbers",
          buttons("elf.gear", ({ gear }) => [`Gear ${gear}`, `${odds(gear)} all differ`]),
        ),
      ];
    case "dice":
      return [
        h("h2", actions.length > 1 ? "How many dice?" : "Roll your gear"),
        h(
          "p.hint",
          "Each die is a space, but if any two match you move only one. You get two re-rolls, and a 1 becomes Boost.",
        ),
        h(
          "div.choices.numbers",
          buttons("elf.roll", ({ dice }) => [
            count(dice, "die", "dice"),
            `${odds(dice)} all differ`,
          ]),
        ),
      ];
    case "vroom":
      return [
        h("h2", "Your Boost is full"),
        h(
          "div.choices",
          buttons("elf.vroom", ({ take }) =>
            take ? ["Vroom!", "Spend it on another turn"] : ["Save it", "End your turn"],
          ),
        ),
      ];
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
        state.dice.length > 0 && rerolling(match, act),
        board.offer(from, routes(match, from, track, layout), act),
      ];
    }
  }
}
