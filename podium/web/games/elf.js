// Formula Elf: the board and the standings.

import { content } from "../core/catalogue.js";
import { fill, h, pause } from "../core/dom.js";
import { ordinal } from "../core/words.js";
import { die, meter } from "../parts/dice.js";
import { seatRow, token } from "../parts/seats.js";
import { elfControls } from "./elf-controls.js";
import { forest } from "./elf-forest.js";
import { elfLessons } from "../guides/elf.js";
import { trackBoard } from "./track-board.js";
import { drawRoad, layOut } from "./track-layout.js";

/** @param {ElfView} state */
const running = ({ karts }) =>
  karts.toSorted((a, b) => (a.place && b.place ? a.place - b.place : b.progress - a.progress));

/** @param {Match<ElfView>} match */
function standings(match) {
  const { level, vroom, phase } = match.state;
  const order = running(match.state).sort(
    (a, b) => Number(match.resigned.includes(a.seat)) - Number(match.resigned.includes(b.seat)),
  );
  return order.map((kart, index) =>
    seatRow(
      match,
      kart.seat,
      kart.place ? `⚑ ${ordinal(kart.place)}` : ordinal(index + 1),
      meter("Boost", kart.boost, vroom),
      level === "advanced" &&
        !kart.place && [
          h(
            "span",
            kart.gear
              ? `Gear ${kart.gear}`
              : phase === "gear" && kart.gear_chosen
                ? "Gear chosen"
                : "No gear yet",
          ),
          h(
            "span.gears",
            { role: "img", "aria-label": `Gears used: ${kart.gears_used.join(", ") || "none"}` },
            kart.gears_used.map((gear) => h("i", gear)),
          ),
        ],
    ),
  );
}

/** @type {(match: Match) => Promise<Table<ElfView>>} */
export async function elfTable({ content: digests, options, state: first }) {
  /** @type {Track} */
  const track = await content(digests.track);
  const layout = layOut(track);
  const road = drawRoad(layout, ({ sharp }) =>
    options.level === "introductory" ? undefined : sharp,
  );
  road.prepend(forest(layout));
  const board = trackBoard(
    layout,
    road,
    `The ${track.name} track. The standings give each kart's place.`,
  );

  return {
    board: board.element,
    lessons: () => elfLessons(first),
    fate: ({ state, you, result }) => {
      const place = state.karts[you ?? 0].place;
      return place && !result ? `You finish ${ordinal(place)}.` : null;
    },
    handles: ["elf.gear", "elf.roll", "elf.reroll", "elf.move", "elf.vroom"],
    async show({ state, to_act, you, result }, events, beat) {
      for (const { type, seat, ...event } of beat ? events : []) {
        if (type === "elf.dice_rolled") {
          fill(
            board.tray,
            token(seat),
            event.kept.map(die),
            h("span.thrown", event.faces.map(die)),
          );
          await pause(beat);
        }
        if (type === "elf.bumped") await board.drive(seat, [event.to], beat);
        if (type === "elf.moved") await board.drive(seat, event.path, beat * 1.4, event.spun);
      }
      for (const { seat, space } of state.karts) board.place(seat, space);
      if (result)
        board.park(
          result.podium.map(({ seat }) => seat),
          track.grid,
        );
      board.highlight(to_act);
      const watched = state.karts[state.active ?? you ?? running(state)[0].seat].space;
      if (watched) board.watch(board.ahead(watched, 4));
      const lap = Math.min(state.laps, Math.max(0, ...state.karts.map((kart) => kart.lap)) + 1);
      fill(
        board.status,
        h("strong", track.name),
        `Round ${state.round} · Lap ${lap} of ${state.laps}`,
        you !== null &&
          h("span.mine", token(you), "You", meter("Boost", state.karts[you].boost, state.vroom)),
      );
      fill(
        board.tray,
        state.phase === "rolling" &&
          state.dice.length > 0 && [token(state.active ?? 0), state.dice.map(die)],
      );
    },
    offer: (match, choices, act) => elfControls(match, choices, act, layout, board),
    withdraw: board.withdraw,
    standings,
    plot: {
      title: "Laps driven",
      values: ({ karts, laps }) =>
        karts.map(({ progress }) => Math.min(laps, Math.max(0, progress / track.length))),
    },
  };
}
