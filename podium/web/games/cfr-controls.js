// Championship Formula Racing on the track: plotting a speed, choosing a route, and paying.

import { fill, h, range } from "../core/dom.js";
import { count, sentence } from "../core/words.js";
import { checkbox, field, select } from "../parts/forms.js";
import { bid, setUp } from "./cfr-garage.js";
import { lateBrakingPrice, MPH_PER_SPACE, plotPrice, routePrice } from "./cfr-prices.js";
import { chips, TESTS } from "./cfr-words.js";
import { choice } from "./plain.js";

/**
 * @typedef {object} Cockpit
 * @property {Match<CfrView>} match
 * @property {Act} act
 * @property {CfrCar} car
 * @property {Track} track
 * @property {CfrRules} rules
 * @property {import("./track-layout.js").Layout} layout
 * @property {ReturnType<typeof import("./track-board.js").trackBoard>} board
 */

const LOOK_AHEAD = 24;
/** The ruleset's name for each roll, and what failing it does. @type {Record<string, [string, string]>} */
const ROLLS = {
  start_speed: ["start", "a slow start or a stall"],
  acceleration: ["engine", "engine damage"],
  top_speed: ["engine", "engine damage"],
  braking: ["brake", "brake damage"],
  corner: ["chance", "a spin or a crash"],
  pass: ["forced_pass", "staying behind"],
};

/** @param {Cockpit} cockpit */
function nextCorner({ car, board, layout, track }) {
  const road = board.ahead(car.space ?? "", LOOK_AHEAD).map(layout.at);
  const steps = road.findIndex(({ corner }, index) => index > 0 && corner);
  if (steps < 0) return "The road ahead is straight.";
  const { corner } = road[steps];
  const speeds = layout.all.flatMap((space) =>
    space.corner === corner && space.speed ? space.speed : [],
  );
  const limits = [...new Set([Math.min(...speeds), Math.max(...speeds)])].join(" to ");
  return `${track.corners?.find(({ id }) => id === corner)?.name ?? "A corner"} is ${count(steps, "space")} on: ${limits} mph.`;
}

/** @type {(cockpit: Cockpit, plots: Tagged[]) => Child} */
function plotting(cockpit, plots) {
  const { car, act } = cockpit;
  const blocking = checkbox("Block a forced pass, for a green chip", {});
  const speeds = plots
    .filter(({ block }) => !block)
    .map((plot) => {
      const { note, risk } = plotPrice(cockpit, plot.speed);
      return choice(
        plot.speed,
        note,
        () => act(blocking.querySelector(":checked") ? { ...plot, block: true } : plot),
        risk,
      );
    });
  return [
    h("h2", "Plot your speed"),
    h(
      "p.hint",
      `${car.last_speed ? `You are doing ${car.last_speed} mph.` : "A standing start."} ${nextCorner(cockpit)}`,
    ),
    h("div.choices.speeds", speeds),
    plots.some(({ block }) => block) && blocking,
  ];
}

/** @type {(cockpit: Cockpit, moves: Tagged[]) => Child} */
function moving(cockpit, moves) {
  const { car, layout, board, act, track } = cockpit;
  const from = car.space ?? "";
  const gain = (/** @type {string[]} */ path) =>
    (layout.at(path.at(-1) ?? from).front - layout.at(from).front + track.length) % track.length;
  /** @type {(action: Tagged) => Route} */
  function route(action) {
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
      ...routePrice(cockpit, path, speed),
    };
  }
  const list = h("div");
  const danger = (/** @type {Route} */ { risk }) => ["", "costly", "bad"].indexOf(risk);
  /** @param {number} speed */
  function offer(speed) {
    const routes = moves.filter((move) => move.speed === speed).map(route);
    fill(
      list,
      board.offer(
        from,
        routes.sort((a, b) => danger(a) - danger(b) || gain(b.path) - gain(a.path)),
        act,
      ),
    );
  }
  const speeds = [...new Set(moves.map(({ speed }) => speed))];
  const label = (/** @type {number} */ speed) =>
    speed === car.speed
      ? `${speed} mph, as plotted`
      : `Brake late to ${speed}: ${lateBrakingPrice(cockpit, speed).note.toLowerCase()}`;
  const picker = select(
    "speed",
    speeds.map((speed) => [speed, label(speed)]),
    speeds[0],
    { onchange: () => offer(Number(picker.value)) },
  );
  offer(speeds[0]);
  return [h("h2", "Choose your line"), list, field("Speed", picker)];
}

/** The chance that two dice come to `most` or less. @param {number} most */
const odds = (most) =>
  Math.round(
    (100 * range(0, 35).filter((n) => (n % 6) + Math.floor(n / 6) + 2 <= most).length) / 36,
  );

/** @type {(cockpit: Cockpit, payments: Tagged[]) => Child} */
function paying(
  {
    match: {
      state: { due },
    },
    rules: { rolls, skill },
    act,
  },
  payments,
) {
  const [roll, failure] = ROLLS[due?.reason ?? "corner"];
  const buttons = payments.map((payment) => {
    const { green = 0, red = 0 } = payment;
    const most =
      rolls[roll] - (due?.penalty ?? 0) + green * skill.green_takes_off + red * skill.red_takes_off;
    const title = payment.roll
      ? `Roll${chips(payment) && `, with ${chips(payment)}`}`
      : `Pay ${chips(payment) || "nothing"}`;
    return choice(
      title,
      payment.roll ? `${odds(most)}% safe` : "Certain",
      () => act(payment),
      payment.roll ? "costly" : "",
    );
  });
  return [
    h("h2", sentence(`settle ${TESTS[due?.reason ?? "corner"]}`)),
    h("p.hint", `A failed roll means ${failure}.`),
    h("div.choices", buttons),
  ];
}

/** @param {Cockpit} cockpit */
export function cfrControls(cockpit) {
  const { match, car, rules, act } = cockpit;
  const of = (/** @type {string} */ kind) =>
    match.legal_actions.filter(({ type }) => type === `cfr.${kind}`);
  if (of("setup").length) return setUp(cockpit);
  if (of("bid").length) return bid(cockpit);
  return [
    of("plot").length > 0 && plotting(cockpit, of("plot")),
    of("move").length > 0 && moving(cockpit, of("move")),
    of("pay").length > 0 && paying(cockpit, of("pay")),
    of("break_red").map((action) =>
      h(
        "button.quiet",
        { type: "button", onclick: () => act(action) },
        `Change a red chip for ${rules.skill.green_per_red} green`,
      ),
    ),
    h(
      "p.hint",
      `Your car: +${car.acceleration} / −${car.deceleration} mph a turn, up to ${car.top_speed}. ${car.wear} wear, ${car.green} green, ${car.red} red.`,
    ),
  ];
}
