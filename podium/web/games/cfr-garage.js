// Championship Formula Racing before the start: building the car, and bidding for pole.

import { fill, h, range } from "../core/dom.js";
import { count, sentence } from "../core/words.js";
import { field, form, select, valuesOf } from "../parts/forms.js";
import { tip } from "../parts/guide.js";
import { ignoreStrayTaps } from "../parts/taps.js";
import { choice } from "./plain.js";

/** @typedef {import("./cfr-controls.js").Cockpit} Cockpit */

const POINTS = [-1, 0, 1, 2];
/** @type {Record<string, string>} */
const ATTRIBUTES = {
  acceleration: "Gain this many mph a turn.",
  deceleration: "Shed this many mph a turn.",
  top_speed: "Go this many mph at most.",
  start_speed: "Pull away at this many mph.",
  wear: "Spend it to corner faster.",
  skill: "Green + red chips improve rolls.",
};
const PLAIN_CAR = Object.fromEntries(Object.keys(ATTRIBUTES).map((name) => [name, 0]));
/** @type {[name: string, about: string, points: Record<string, number>][]} */
const READY_MADE = [
  [
    "All-rounder",
    "Quick out of corners, with tyres to spare. A good first car.",
    { acceleration: 1, wear: 1 },
  ],
  ["Late braker", "Strong brakes forgive a fast approach.", { acceleration: 1, deceleration: 1 }],
  [
    "Rocket",
    "Fast on long straights, but with few chips.",
    { acceleration: 1, top_speed: 2, skill: -1 },
  ],
];

/** @param {Record<string, number>} car */
const pointsOf = (car) => Object.values(car).reduce((sum, points) => sum + points);

/** @type {(values: Record<string, string>) => Record<string, number>} */
const numbers = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));

/** @param {Cockpit} cockpit */
export function setUp(cockpit) {
  const cars = READY_MADE.filter(([, , points]) => pointsOf(points) <= cockpit.rules.build.points);
  function tune() {
    fill(element, tuning(cockpit));
    ignoreStrayTaps(element);
  }
  const element = h(
    "div.stack",
    h("h2", "Choose your car"),
    h(
      "div.choices.cars",
      cars.map(([name, about, points]) =>
        choice(name, about, () => cockpit.act({ type: "cfr.setup", ...PLAIN_CAR, ...points })),
      ),
    ),
    h("button", { type: "button", onclick: tune }, "Build my own"),
  );
  return element;
}

/** @param {Cockpit} cockpit */
function tuning({ match: { state }, rules: { build }, act }) {
  /** @type {(name: string, level: number) => string | number} */
  function bought(name, level) {
    if (name === "skill") return `${build.green_per_lap[level] * state.laps}+${build.red[level]}`;
    return name === "wear" ? build.wear_per_lap[level] * state.laps : build[name][level];
  }
  const rows = Object.entries(ATTRIBUTES).map(([name, about]) =>
    h(
      "div.levels",
      { role: "radiogroup", "aria-label": sentence(name) },
      h("span", h("b", sentence(name)), h("small", about)),
      POINTS.map((points, level) =>
        h(
          "label",
          h("input", {
            type: "radio",
            name,
            value: points,
            checked: points === (state.secret?.[name] ?? READY_MADE[0][2][name] ?? 0),
          }),
          h("span", bought(name, level), h("small", `${points} pt`)),
        ),
      ),
    ),
  );
  const budget = h("p.hint", { role: "status" });
  const element = form(
    "Build this car",
    (values) => act({ type: "cfr.setup", ...numbers(values) }),
    h("div.garage", rows),
    budget,
  );
  function tally() {
    const left = build.points - pointsOf(numbers(valuesOf(element)));
    fill(
      budget,
      left < 0
        ? `${count(-left, "point")} too many: lower something.`
        : `${count(left, "point")} left of ${build.points}.`,
    );
    budget.classList.toggle("problem", left < 0);
  }
  element.addEventListener("change", tally);
  tally();
  return [h("h2", "Build your car"), element];
}

/** @param {Cockpit} cockpit */
export function bid({ match: { state }, car, rules: { skill }, act }) {
  const amount = (/** @type {"wear" | "skill"} */ name) =>
    field(
      sentence(name),
      select(
        name,
        range(0, car[name]).map((n) => [n, `${n} of ${car[name]}`]),
        state.secret?.[name],
      ),
    );
  return [
    h("h2", "Bid for pole"),
    h(
      "p.hint",
      `The highest bid starts first, and everyone pays. A wear counts ${skill.half_points_per_wear / 2} and a point of skill ${skill.half_points_per_skill / 2}.`,
    ),
    tip("Wear pays for fast corners, and skill improves rolls. It is fine to bid nothing."),
    form(
      "Place the bid",
      (values) => act({ type: "cfr.bid", ...numbers(values) }),
      h("div.fields", amount("wear"), amount("skill")),
    ),
  ];
}
