// Championship Formula Racing on the track: plotting a speed, choosing a route, and paying.

import { fill, h } from "../core/dom.js";
import { count } from "../core/words.js";
import { checkbox } from "../parts/forms.js";
import { tip } from "../parts/guide.js";
import { ignoreStrayTaps } from "../parts/taps.js";
import { bid, setUp } from "./cfr-garage.js";
import { choice, ofType, plainChoices, takeWithCare } from "./plain.js";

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
/** With more speeds than this, a phone has no room for a tip below them. */
const ROOM_FOR_A_TIP = 6;
/** The heading for each kind of payment, and why it is due. @type {Record<string, string[]>} */
const DUES = {
  start_speed: ["Take a start test", "You plotted more than your start speed."],
  acceleration: ["Take an acceleration test", "You plotted more than your engine can gain."],
  top_speed: ["Take a top speed test", "You plotted more than your top speed."],
  braking: ["Pay for braking", "You are slowing more than your brakes allow."],
  corner: ["Pay for the corner", "You are over its limit."],
  pass: ["Force a pass", "A car is in your way."],
};

/** A bill in two or three words, to fit on a button. @param {CfrBill} bill */
function brief({ crashes, spins, wear, rolls, odds }) {
  if (crashes) return "crash";
  if (spins) return "spin";
  const parts = [wear > 0 && `${wear} wear`, rolls.length > 0 && `${Math.round(odds * 100)}% safe`];
  return parts.filter(Boolean).join(", ");
}

/** What a plot or a move leads to, and why. @type {(choice: Choice, otherCause: string) => string} */
function outlookOf({ effects: { outlook, finishes } }, otherCause) {
  const cost = brief(outlook.cost);
  if (!cost) return finishes ? "Takes the flag" : "Clear";
  return `${outlook.corners.length ? "Corner" : otherCause}: ${cost}${finishes ? ", then the flag" : ""}`;
}

/** @param {{name: string, spaces: number, speeds: number[]}} ahead */
function landmark({ name, spaces, speeds }) {
  const limits = [...new Set([speeds[0], speeds.at(-1)])].join(" to ");
  return `${name} is ${count(spaces, "space")} on${speeds.length ? `: ${limits} mph` : ""}.`;
}

/** @param {Cockpit} cockpit */
const changeRed = ({ choices, act, rules: { skill } }) =>
  ofType(choices, "cfr.break_red").map(({ action, label }) =>
    h(
      "button.link",
      { type: "button", title: label, onclick: () => act(action) },
      `Swap red for ${skill.green_per_red} green`,
    ),
  );

/** @type {(cockpit: Cockpit, plots: Choice[]) => Child} */
function plotting(cockpit, plots) {
  const { car, act } = cockpit;
  const blocking = checkbox("Block a pass (1 green)", {});
  /** @type {Act} */
  const plot = (action) =>
    act(blocking.querySelector(":checked") ? { ...action, block: true } : action);
  const speeds = plots
    .filter(({ action }) => !action.block)
    .map((each) => {
      const { escape } = each.effects.outlook;
      const cause = each.action.speed < car.last_speed ? "Brakes" : "Test";
      const note = [
        outlookOf(each, cause),
        escape && h("i", `or brake: ${brief(escape.cost) || "free"}`),
      ];
      const element = choice(each.action.speed, note, () => takeWithCare(each, plot), each.risk);
      element.title = each.note;
      return element;
    });
  return [
    h(
      "h2",
      "Plot your speed",
      h("small", car.last_speed ? `now ${car.last_speed} mph` : "from rest"),
    ),
    h("p.hint", landmark(plots[0].effects.ahead)),
    h("div.choices.speeds", speeds),
    h("div.spread", plots.some(({ action }) => action.block) && blocking, changeRed(cockpit)),
    speeds.length <= ROOM_FOR_A_TIP &&
      tip(
        "20 mph is one space. Wear is tyre life: it pays for speed in corners, and never comes back.",
      ),
  ];
}

/** @type {(cockpit: Cockpit, moves: Choice[]) => Child} */
function moving({ car, layout, board, act, track }, moves) {
  const from = car.space ?? "";
  const gain = (/** @type {string[]} */ path) =>
    (layout.at(path.at(-1) ?? from).front - layout.at(from).front + track.length) % track.length;
  /** @type {(move: Choice) => Route} */
  function route(move) {
    const { action, risk } = move;
    const { path, speed } = action;
    const end = layout.at(path.at(-1) ?? from);
    const lanes =
      layout.all.some(({ front, lane }) => front === end.front && lane === 2) || end.lane === 2
        ? ["Left", "Middle", "Right"]
        : ["Left", "Right"];
    const slip = path.length > speed / MPH_PER_SPACE ? ", slip" : "";
    const lined = track.corners?.some(({ line }) => line?.slice(0, -1).includes(end.id))
      ? ", line"
      : "";
    return {
      action,
      path,
      title: path.length ? `${lanes[end.lane ?? 0]} +${gain(path)}${slip}${lined}` : "Stop here",
      note: outlookOf(move, speed < car.speed ? "Brakes" : "Pass"),
      risk,
    };
  }
  const [list, brakes] = [
    h("div.stack"),
    h("div.brakes", { role: "group", "aria-label": "Brake late" }),
  ];
  /** The moves at a speed: safest first, then cheapest, then furthest. @param {number} speed */
  const at = (speed) =>
    moves
      .filter(({ action }) => action.speed === speed)
      .sort((a, b) => {
        const [first, second] = [a.effects.outlook.cost, b.effects.outlook.cost];
        const further = gain(b.action.path) - gain(a.action.path);
        return second.odds - first.odds || first.wear - second.wear || further;
      });
  const speeds = [...new Set(moves.map(({ action }) => action.speed))];
  /** @param {number} chosen */
  function offer(chosen) {
    const routes = at(chosen).map(route);
    fill(
      list,
      board.offer(from, routes, act),
      routes.some(({ title }) => title.includes("slip"))
        ? h("p.hint", "A slip is a free extra space, in the tow of the car ahead.")
        : speeds.length <= ROOM_FOR_A_TIP &&
            tip("Each letter marks a space on the track. Pick where to end."),
    );
    fill(
      brakes,
      speeds.map((speed) => {
        const [{ risk, effects }] = at(speed);
        const onclick = () => {
          offer(speed);
          ignoreStrayTaps(list);
        };
        return h(
          `button.choice.${risk}`,
          {
            type: "button",
            "aria-pressed": speed === chosen,
            "data-key": `speed-${speed}`,
            onclick,
          },
          h("strong", speed < car.speed && h("span.unseen", "Brake to "), speed),
          h("small", brief(effects.outlook.cost) || "clear"),
        );
      }),
    );
  }
  offer(speeds[0]);
  const isDangerous = (/** @type {number} */ speed) => at(speed)[0].risk === "danger";
  const escape = isDangerous(speeds[0]) && speeds.find((speed) => !isDangerous(speed));
  const title = escape
    ? h("h2.fate", `Too fast! You can brake to ${escape}`)
    : h("h2", "Choose your line", speeds.length > 1 && h("small", "or brake late"));
  return [title, speeds.length > 1 && brakes, list];
}

/** @type {(cockpit: Cockpit, reason: string, payments: Choice[]) => Child} */
function paying({ act, rules: { skill } }, reason, payments) {
  const [title, why] = DUES[reason];
  const rolling = `A roll is two dice, and low is good. A green chip takes off ${skill.green_takes_off}, and a red ${skill.red_takes_off}.`;
  return [
    h("h2", title),
    h("p.hint", `${why} `, payments.some(({ action }) => action.roll) && rolling),
    plainChoices(payments, act, "payments"),
  ];
}

/** @param {Cockpit} cockpit */
export function cfrControls(cockpit) {
  const { match, choices } = cockpit;
  const of = (/** @type {string} */ kind) => ofType(choices, `cfr.${kind}`);
  if (of("setup").length) return setUp(cockpit);
  if (of("bid").length) return bid(cockpit);
  return [
    of("plot").length > 0 && plotting(cockpit, of("plot")),
    of("move").length > 0 && moving(cockpit, of("move")),
    match.state.due && [paying(cockpit, match.state.due.reason, of("pay")), changeRed(cockpit)],
  ];
}
