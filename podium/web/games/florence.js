// The Florence Game: the table, the hand and the lines that score.

import { content } from "../core/catalogue.js";
import { fill, focus, h, pause, range, svg } from "../core/dom.js";
import { count, seatNames } from "../core/words.js";
import { cardFace } from "../parts/card.js";
import { tip } from "../parts/guide.js";
import { seatRow, token } from "../parts/seats.js";
import { ENDING, florenceLessons, REPLACING, SCORING } from "../guides/florence.js";
import { choice, ofType, takeWithCare } from "./plain.js";

const CELLS = [
  "top left",
  "top",
  "top right",
  "left",
  "centre",
  "right",
  "bottom left",
  "bottom",
  "bottom right",
];

/** @param {number} cell */
const middleOf = (cell) => [(cell % 3) * 100 + 50, Math.floor(cell / 3) * 100 + 50];

/** @param {Match<FlorenceView>} match */
function standings(match) {
  const { scores, hand_sizes, deck_sizes } = match.state;
  return scores.map((score, seat) =>
    seatRow(
      match,
      seat,
      count(score, "point"),
      h("span", `${hand_sizes[seat]} in hand`),
      h("span", `${deck_sizes[seat]} in the deck`),
    ),
  );
}

/** What most needs saying at this turn. @type {(state: FlorenceView, choices: Choice[]) => Child} */
function advice({ table, hand }, choices) {
  const plays = ofType(choices, "florence.play");
  if (hand?.length === 1 && plays.some(({ risk }) => risk === "danger")) {
    const hopeless = plays.every(({ risk }) => risk === "danger");
    return h(
      "p.warning",
      `Your last card ends the match, and ${hopeless ? "you would lose" : "on a red cell you lose"}.`,
    );
  }
  return table.includes(null) ? tip(SCORING) : h("p.hint", REPLACING);
}

/** @type {(match: Match) => Promise<Table<FlorenceView>>} */
export async function florenceTable(first) {
  /** @type {CardSet} */
  const set = await content(first.content.cards);
  const cards = new Map(set.cards.map((card) => [card.id, card]));
  const card = (/** @type {string} */ id) => /** @type {Card} */ (cards.get(id));
  const grid = h("div.cells", { role: "group", "aria-label": "The table" });
  const lines = svg("svg.lines", {
    viewBox: "0 0 300 300",
    preserveAspectRatio: "none",
    "aria-hidden": true,
  });
  const hand = h("div.hand", { role: "group", "aria-label": "Hand" });
  const [about, score] = [
    h("p.about", { "aria-live": "polite" }),
    h("div.score", { "aria-hidden": true }),
  ];
  let match = /** @type {Match<FlorenceView>} */ (first);
  /** @type {{act: Act, refuse: Refuse, plays: Choice[], held: string | null} | null} */
  let turn = null;
  /** Why the match ended, in the words of the log. */
  let ending = "";

  /** @type {(cell: number, fresh: Tagged | undefined) => HTMLElement} */
  function drawCell(cell, fresh) {
    const { table, laid_by } = match.state;
    const [id, owner] = [table[cell], laid_by[cell]];
    const play = turn?.plays.find(
      ({ action }) => action.card === turn?.held && action.cell === cell,
    );
    return h(
      `button.cell.${play ? `legal.${play.risk}` : ""}.${fresh?.cell === cell ? "fresh" : ""}`,
      {
        type: "button",
        "data-key": `cell-${cell}`,
        title: play?.note,
        onclick: () => (play ? turn && takeWithCare(play, turn.act) : tapCell(id)),
      },
      h("span.unseen", CELLS[cell], !id && ", empty"),
      id && cardFace(card(id)),
      owner !== null && token(owner),
      play && [
        h("span.unseen", "Play here for"),
        h("span.gain", `+${play.effects.points}`, play.risk === "danger" && h("small", "loses")),
      ],
    );
  }

  /** @param {string} id */
  function tellStory(id) {
    fill(about, h("b", card(id).name), " ", card(id).text);
    turn?.refuse(null);
  }

  /** @param {string | null} laid */
  function tapCell(laid) {
    if (laid) tellStory(laid);
    if (!turn) return;
    if (!turn.held) {
      if (!laid) turn.refuse("Pick a card from your hand first.");
    } else if (match.state.table.includes(null))
      turn.refuse("Until the table is full, a card goes on a free cell.", "F5");
    else turn.refuse("Your card cannot cover that one.", "F6");
  }

  /** @param {string} id */
  function pick(id) {
    tellStory(id);
    if (!turn) return;
    if (!turn.plays.some(({ action }) => action.card === id)) {
      return match.state.drew && id !== match.state.drawn
        ? turn.refuse("Only the card that you drew can be played.", "F7")
        : turn.refuse("It can cover no card on the table.", "F6");
    }
    turn.held = turn.held === id && id !== match.state.drawn ? null : id;
    draw();
    focus(grid.querySelector(".legal"));
  }

  /** @param {Tagged} [fresh] The play to act out. */
  function draw(fresh) {
    fill(
      grid,
      range(0, 8).map((cell) => drawCell(cell, fresh)),
    );
    lines.classList.toggle("faded", Boolean(turn?.held));
    const held = (match.state.hand ?? []).toSorted(
      (a, b) => card(a).color.localeCompare(card(b).color) || card(b).value - card(a).value,
    );
    fill(
      hand,
      held.map((id) => {
        const state =
          turn && (turn.plays.some(({ action }) => action.card === id) ? "playable" : "idle");
        return h(
          `button.${state ?? ""}`,
          {
            type: "button",
            "aria-pressed": turn?.held === id,
            "data-key": id,
            onclick: () => pick(id),
          },
          cardFace(card(id)),
          id === match.state.drawn && h("span.gain", "new"),
        );
      }),
    );
  }

  return {
    board: h("div.florence", h("div.table", grid, lines), h("div.rack", score, hand)),
    caption: about,
    lessons: () => florenceLessons(set),
    handles: ["florence.play", "florence.draw", "florence.pass"],
    hasHands: true,
    note({ events, text }) {
      ending = text[events.findIndex(({ type }) => type === "florence.ended")] ?? ending;
    },
    async show(now, events, beat) {
      match = now;
      const played = events.find(({ type }) => type === "florence.played");
      /** @type {{cells: number[], points: number}[]} */
      const scored = played?.lines ?? [];
      fill(
        lines,
        scored.map(({ cells, points }) =>
          svg(`polyline.worth-${points}`, { points: cells.map(middleOf).join(" ") }),
        ),
      );
      fill(
        score,
        now.state.scores.map((points, seat) =>
          h(
            seat === now.state.active ? "span.active" : "span",
            token(seat),
            h("bdi", seat === now.you ? "You" : seatNames(now)[seat]),
            h("small", count(now.state.hand_sizes[seat], "card")),
            h("b", points),
          ),
        ),
      );
      const passed = events.find(({ type }) => type === "florence.passed");
      if (now.result) fill(about, ending);
      else if (passed && passed.seat !== now.you)
        fill(about, `${seatNames(now)[passed.seat]} passed. `, ENDING);
      else if (played || passed || !about.hasChildNodes()) fill(about, ENDING);
      draw(beat ? played : undefined);
      await pause(played ? beat * 2 : beat);
    },
    offer({ state }, choices, act, refuse) {
      const plays = ofType(choices, "florence.play");
      turn = { act, refuse, plays, held: plays.length ? state.drawn : null };
      draw();
      return [
        h(
          "h2",
          plays.length
            ? state.drew
              ? "Play the card you drew"
              : "Pick a card, then a cell"
            : "No card fits",
        ),
        advice(state, choices),
        h(
          "div.choices",
          ofType(choices, "florence.draw", "florence.pass").map((each) =>
            choice(each.label, each.note, () => takeWithCare(each, act), each.risk),
          ),
        ),
      ];
    },
    withdraw() {
      if (!turn) return;
      turn = null;
      draw();
    },
    standings,
    glossesOver: ({ type }, entry) =>
      type === "florence.drew" && entry.some((event) => event.type === "florence.began"),
    plot: { title: "Points", values: ({ scores }) => scores },
  };
}
