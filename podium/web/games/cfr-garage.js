// Championship Formula Racing before the start: building the car, and bidding for pole.

import { fill, h, range } from "../core/dom.js";
import { count, sentence } from "../core/words.js";
import { field, form, select, valuesOf } from "../parts/forms.js";

/** @typedef {import("./cfr-controls.js").Cockpit} Cockpit */

const POINTS = [-1, 0, 1, 2];
/** A car that is easy to drive, offered to start from. @type {Record<string, number>} */
const SUGGESTED = {
  acceleration: 1,
  deceleration: 0,
  top_speed: 0,
  start_speed: 0,
  wear: 1,
  skill: 0,
};

/** @type {(values: Record<string, string>) => Record<string, number>} */
const numbers = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));

/** @param {Cockpit} cockpit */
export function setUp({ match: { state }, rules: { build }, act }) {
  /** @type {(name: string, level: number) => string | number} */
  function bought(name, level) {
    if (name === "skill") return `${build.green_per_lap[level] * state.laps}+${build.red[level]}`;
    return name === "wear" ? build.wear_per_lap[level] * state.laps : build[name][level];
  }
  const rows = Object.entries(SUGGESTED).map(([name, suggested]) =>
    h(
      "div.levels",
      { role: "radiogroup", "aria-label": sentence(name) },
      h("span", name === "skill" ? "Skill: green+red" : sentence(name)),
      POINTS.map((points, level) =>
        h(
          "label",
          h("input", {
            type: "radio",
            name,
            value: points,
            checked: points === (state.secret?.[name] ?? suggested),
          }),
          h("span", bought(name, level)),
        ),
      ),
    ),
  );
  const budget = h("p.hint", { role: "status" });
  const element = form(
    "Build this car",
    (values) => act({ type: "cfr.setup", ...numbers(values) }),
    h(
      "div.levels",
      { "aria-hidden": true },
      h("span", "Points"),
      POINTS.map((points) => h("small", points)),
    ),
    rows,
    budget,
  );
  function tally() {
    const left =
      build.points -
      Object.values(numbers(valuesOf(element))).reduce((sum, points) => sum + points);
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
    form(
      "Place the bid",
      (values) => act({ type: "cfr.bid", ...numbers(values) }),
      h("div.fields", amount("wear"), amount("skill")),
    ),
  ];
}
