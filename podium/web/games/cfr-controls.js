// Championship Formula Racing on the track: plotting a speed, choosing a route, and paying.

import { fill, h } from "../core/dom.js";
import { count } from "../core/words.js";
import { checkbox, field, select } from "../parts/forms.js";
import { bid, setUp } from "./cfr-garage.js";
import { choice, ofType, plainChoices } from "./plain.js";

/**
 * @typedef {object} Cockpit
 * @property {Match<CfrView>} match
 * @property {Choice[]} choices
 * @property {Act} act
 * @property {CfrCar} car
 * @property {Track} track
 * @property {CfrRules} rules
 * @property {import("./track-layout.js").Layout} layout
 * @property {ReturnType<typeof import("./track-board.js").trackBoard>} board
 */

const MPH_PER_SPACE = 20;
/** @type {Record<string, string>} */
const DUES = {
  start_speed: "Take a start test",
  acceleration: "Take an acceleration test",
  top_speed: "Take a top speed test",
  braking: "Pay for braking",
  corner: "Pay for the corner",
  pass: "Force a pass",
};

/** @param {{name: string, spaces: number, speeds: number[]}} ahead */
function landmark({ name, spaces, speeds }) {
  const limits = [...new Set([speeds[0], speeds.at(-1)])].join(" to ");
  return `${name} is ${count(spaces, "space")} on${speeds.length ? `: ${limits} mph` : ""}.`;
}

/** @type {(cockpit: Cockpit, plots: Choice[]) => Child} */
function plotting({ car, act }, plots) {
  const blocking = checkbox("Block a forced pass, for a green chip", {});
  const speeds = plots
    .filter(({ action }) => !action.block)
    .map(({ action, note, risk }) =>
      choice(
        action.speed,
        note,
        () => act(blocking.querySelector(":checked") ? { ...action, block: true } : action),
        risk,
      ),
    );
  return [
    h("h2", "Plot your speed"),
    h(
      "p.hint",
      `${car.last_speed ? `You are doing ${car.last_speed} mph.` : "A standing start."} ${landmark(plots[0].effects.ahead)}`,
    ),
    h("div.choices.speeds", speeds),
    plots.some(({ action }) => action.block) && blocking,
  ];
}

/** @type {(cockpit: Cockpit, moves: Choice[]) => Child} */
function moving({ car, layout, board, act, track }, moves) {
  const from = car.space ?? "";
  const gain = (/** @type {string[]} */ path) =>
    (layout.at(path.at(-1) ?? from).front - layout.at(from).front + track.length) % track.length;
  /** @type {(move: Choice) => Route} */
  function route({ action, note, risk }) {
    const { path, speed } = action;
    const end = layout.at(path.at(-1) ?? from);
    const lanes =
      layout.all.some(({ front, lane }) => front === end.front && lane === 2) || end.lane === 2
        ? ["Left", "Middle", "Right"]
        : ["Left", "Right"];
    const slip = path.length > speed / MPH_PER_SPACE ? ", slip" : "";
    const lined = track.corners?.some(({ line }) => line?.slice(0, -1).includes(end.id))
      ? ", on the line"
      : "";
    return {
      action,
      path,
      title: path.length ? `${lanes[end.lane ?? 0]} +${gain(path)}${slip}${lined}` : "Stop here",
      note,
      risk,
    };
  }
  const list = h("div");
  /** The moves at a speed: safest first, then cheapest, then furthest. @param {number} speed */
  const at = (speed) =>
    moves
      .filter(({ action }) => action.speed === speed)
      .sort((a, b) => {
        const [first, second] = [a.effects.outlook.cost, b.effects.outlook.cost];
        const further = gain(b.action.path) - gain(a.action.path);
        return second.odds - first.odds || first.wear - second.wear || further;
      });
  const offer = (/** @type {number} */ speed) =>
    fill(list, board.offer(from, at(speed).map(route), act));
  const speeds = [...new Set(moves.map(({ action }) => action.speed))];
  const label = (/** @type {number} */ speed) =>
    speed === car.speed
      ? `${speed} mph, as plotted`
      : `Brake late to ${speed}: ${at(speed)[0].note}`;
  const picker = select(
    "speed",
    speeds.map((speed) => [speed, label(speed)]),
    speeds[0],
    { onchange: () => offer(Number(picker.value)) },
  );
  offer(speeds[0]);
  return [h("h2", "Choose your line"), list, field("Speed", picker)];
}

/** @param {Cockpit} cockpit */
export function cfrControls(cockpit) {
  const { match, choices, car, act } = cockpit;
  const of = (/** @type {string} */ kind) => ofType(choices, `cfr.${kind}`);
  if (of("setup").length) return setUp(cockpit);
  if (of("bid").length) return bid(cockpit);
  return [
    of("plot").length > 0 && plotting(cockpit, of("plot")),
    of("move").length > 0 && moving(cockpit, of("move")),
    match.state.due && [h("h2", DUES[match.state.due.reason]), plainChoices(of("pay"), act)],
    of("break_red").map(({ action, label }) =>
      h("button.quiet", { type: "button", onclick: () => act(action) }, label),
    ),
    h(
      "p.hint",
      `Your car: +${car.acceleration} / −${car.deceleration} mph a turn, up to ${car.top_speed}. ${car.wear} wear, ${car.green} green, ${car.red} red.`,
    ),
  ];
}
