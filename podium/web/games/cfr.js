// Championship Formula Racing: the circuit and the timing screen.

import { content } from "../core/catalogue.js";
import { fill, h, pause } from "../core/dom.js";
import { ordinal, sentence } from "../core/words.js";
import { die } from "../parts/dice.js";
import { seatRow, token } from "../parts/seats.js";
import { cfrControls } from "./cfr-controls.js";
import { cfrLessons } from "../guides/cfr.js";
import { trackBoard } from "./track-board.js";
import { drawRoad, layOut } from "./track-layout.js";

/** Finishers as they crossed the line, then the others by progress (rule C11). @param {CfrView} state */
function running({ cars }) {
  const home = (/** @type {CfrCar} */ car) =>
    car.status === "finished" ? Number(car.out) : cars.length + 1;
  const lasted = (/** @type {CfrCar} */ car) => car.out ?? cars.length + 1;
  return cars.toSorted(
    (a, b) => home(a) - home(b) || b.progress - a.progress || lasted(b) - lasted(a),
  );
}

/** @type {Record<string, string>} */
const FATES = {
  crashed: "You crashed. Your race is over.",
  retired: "Your car has retired. Your race is over.",
};

/** @param {CfrCar} car */
const supplies = (car) =>
  /** @type {const} */ (["wear", "green", "red"]).map((kind) =>
    h(`span.chip.${kind}`, `${car[kind]} ${kind}`),
  );

/** @type {(car: CfrCar, paced: string | undefined) => Child[]} */
function details(car, paced) {
  const driver = car.historical;
  return [
    car.top_speed > 0 && [
      h("b", car.status === "running" ? `${car.speed} mph` : sentence(car.status)),
      supplies(car),
      !driver &&
        h("span", `+${car.acceleration} / −${car.deceleration} mph a turn, up to ${car.top_speed}`),
    ],
    car.engine_damage > 0 && h("span.tag.urgent", "engine"),
    car.brake_damage > 0 && h("span.tag.urgent", "brakes"),
    driver &&
      h("span.reasoning", `${"★".repeat(driver.stars)} `, paced || sentence(driver.strategy)),
  ];
}

/** @type {(match: Match) => Promise<Table<CfrView>>} */
export async function cfrTable({ content: digests }) {
  /** @type {[Track, CfrRules]} */
  const [track, rules] = await Promise.all([content(digests.track), content(digests.ruleset)]);
  const layout = layOut(track);
  const board = trackBoard(
    layout,
    drawRoad(layout, ({ speed }) => speed, track.corners),
    `The ${track.name} circuit. The standings give each car's place.`,
  );
  board.element.append(h("small.credit", track.credit));
  /** The seat and sentence of each `cfr.paced` so far, by seq. @type {Map<number, [number, string]>} */
  const paces = new Map();
  /** @param {Match} match */
  const pacesAt = (match) =>
    new Map([...paces].filter(([seq]) => seq <= match.seq).map(([, pace]) => pace));
  /** Each seat's failed roll, until the next plots are shown. @type {Map<number, string>} */
  const setbacks = new Map();
  const caption = h("p.commentary");

  /** The visitor's own setback, or else the nearest driver's reason. @param {Match<CfrView>} match */
  function commentary(match) {
    const { state, you, result } = match;
    if (result) return null;
    if (you !== null && setbacks.has(you)) return h("span.fate", setbacks.get(you));
    const reasons = pacesAt(match);
    const { progress } = you === null ? running(state)[0] : state.cars[you];
    const [nearest] = state.cars
      .filter(({ seat, space }) => space && reasons.has(seat))
      .sort((a, b) => Math.abs(a.progress - progress) - Math.abs(b.progress - progress));
    return nearest && reasons.get(nearest.seat);
  }

  return {
    board: board.element,
    caption,
    handles: ["cfr.setup", "cfr.bid", "cfr.plot", "cfr.move", "cfr.pay", "cfr.break_red"],
    lessons: () => cfrLessons(rules),
    fate({ state, you, result }) {
      const { status } = state.cars[you ?? 0];
      return FATES[status] ?? (status === "finished" && !result ? "You take the flag!" : null);
    },
    note({ seq, events, text }) {
      events.forEach(({ type, seat, outcome }, index) => {
        const told = text[index] ?? "";
        if (type === "cfr.paced") paces.set(seq, [seat, told]);
        if (type === "cfr.plots_revealed") setbacks.clear();
        if (type === "cfr.rolled" && outcome !== "passed") setbacks.set(seat, told);
      });
    },
    async show(match, events, beat) {
      const { state, to_act, you, result } = match;
      fill(board.tray);
      for (const { type, seat, ...event } of events) {
        if (type === "cfr.moved" && beat) await board.drive(seat, event.path, beat * 1.3);
        if (type === "cfr.rolled") {
          fill(
            board.tray,
            token(seat),
            h("span.thrown", event.dice.map(die)),
            h("strong", sentence(event.outcome)),
          );
          await pause(beat * 2);
        }
        if (type === "cfr.left_track" && event.status === "crashed") {
          fill(board.tray, token(seat), h("strong.crash", "Crashes out!"));
          await pause(beat * 4);
        }
      }
      for (const { seat, space, status } of state.cars)
        board.place(seat, space, 0, status === "spun");
      // An onlooker who saw no animation is shown the car that moved, not the next one.
      const mover = you === null && !beat ? events.find(({ type }) => type === "cfr.moved") : null;
      const watched = [
        mover?.seat,
        state.due?.seat,
        state.order[0],
        you,
        ...running(state).map(({ seat }) => seat),
      ]
        .map((seat) => state.cars[seat ?? -1])
        .find((car) => car?.space);
      if (result)
        board.park(
          result.podium
            .map(({ seat }) => seat)
            .filter((seat) => state.cars[seat].status === "finished"),
          track.grid,
        );
      board.highlight(to_act);
      fill(caption, commentary(match));
      if (watched?.space)
        board.watch(board.ahead(watched.space, Math.max(7, watched.speed / 20 + 3)));
      const lap = Math.min(state.laps, Math.max(0, ...state.cars.map((car) => car.lap)) + 1);
      fill(
        board.status,
        h("strong", track.name),
        state.turn ? `Turn ${state.turn} · Lap ${lap} of ${state.laps}` : "Before the start",
        you !== null &&
          state.cars[you].top_speed > 0 &&
          h("span.mine", token(you), "You", supplies(state.cars[you])),
      );
    },
    offer: (match, choices, act) =>
      cfrControls({
        match,
        choices,
        act,
        car: match.state.cars[match.you ?? 0],
        track,
        rules,
        layout,
        board,
      }),
    withdraw: board.withdraw,
    standings(match) {
      const latest = pacesAt(match);
      return running(match.state).map((car, index) =>
        seatRow(
          match,
          car.seat,
          match.state.turn > 0 && ordinal(index + 1),
          details(car, latest.get(car.seat)),
        ),
      );
    },
    glossesOver: ({ type }, entry) =>
      type === "cfr.car_built" && entry.some((event) => event.type === "cfr.driver_seated"),
    plot: {
      title: "Spaces from the leader",
      values({ cars, phase, run }) {
        // Within a turn the gaps only show who has moved so far.
        if (phase !== "over" && (run || cars.some((car) => car.moved && car.space))) return null;
        const progress = cars.map((car) => Math.max(0, car.progress));
        return progress.map((spaces) => spaces - Math.max(...progress));
      },
    },
  };
}
