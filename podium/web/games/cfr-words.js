// Championship Formula Racing's events as sentences.

import { count, listed, spaced } from "../core/words.js";
import { plainEvent } from "./plain.js";

/** @type {Record<string, string>} */
export const TESTS = {
  start_speed: "a start test",
  acceleration: "an acceleration test",
  top_speed: "a top speed test",
  braking: "braking",
  corner: "the corner",
  pass: "a forced pass",
};
/** @type {Record<string, string>} */
const ENDINGS = {
  flag: "takes the flag",
  corner: "crashes out",
  engine: "retires with a blown engine",
  brakes: "retires without brakes",
  resigned: "retires",
  turn_limit: "runs out of turns",
};
/** @type {Record<string, string>} */
const STAKES = { "1w": "1 wear", "2w": "2 wear", chance: "a chance", red: "a red chip" };
const SILENT = [
  "chosen",
  "bidding_opened",
  "order_fixed",
  "asked",
  "moved",
  "move_ended",
  "tactic_rolled",
  "wheel_passed",
];

/** @param {Tagged} event */
export const chips = (event) =>
  listed(
    ["wear", "green", "red"].filter((kind) => event[kind]).map((kind) => `${event[kind]} ${kind}`),
  );

/** Why a historical driver chose its speed. @param {Tagged} paced */
export function reasoning({ phase, tactic, symbol, hurried, target, speed, held_by }) {
  const stake = symbol
    ? `will spend ${listed(symbol.split("+").map((/** @type {string} */ part) => STAKES[part]))}`
    : "spends nothing";
  const held = held_by
    ? `, held to ${speed} by ${held_by === "failed_test" ? "a failed test" : spaced(held_by)}`
    : "";
  return `${stake} (phase ${phase}, tactic ${tactic}) and ${hurried ? "hurries to" : "aims for"} ${target} mph${held}`;
}

/** Each function words one type of event as something that a seat did. @type {Record<string, (event: Tagged) => string>} */
const DEEDS = {
  driver_seated: ({ historical }) => `takes the ${spaced(historical.strategy)} strategy`,
  car_built: (car) => `builds a car for ${car.top_speed} mph, with ${chips(car)}`,
  bid_paid: (bid) => `bids ${bid.half_points / 2} for pole`,
  tie_rolled: ({ dice }) => `rolls ${dice[0] + dice[1]} to break a tie`,
  red_broken: ({ green }) => `changes a red chip for ${green} green`,
  paid: (event) => chips(event) && `spends ${chips(event)} on ${TESTS[event.reason]}`,
  rolled: ({ total, reason, outcome }) => `rolls ${total} for ${TESTS[reason]}: ${outcome}`,
  held_back: ({ speed }) => `is held to ${speed} mph`,
  damaged: ({ part, value }) => `takes damage: ${spaced(part)} falls to ${value}`,
  worn: ({ wear }) => `loses ${wear} wear`,
  skidded: () => "skids",
  route_chosen: ({ path, speed, slip }) =>
    `drives ${count(path.length, "space")} at ${speed} mph${slip ? ", in a slipstream" : ""}`,
  blocked: () => "blocks",
  stopped_behind: ({ speed }) => `cannot pass, and brakes to ${speed} mph`,
  spun: () => "spins",
  left_track: ({ cause }) => ENDINGS[cause],
  paced: reasoning,
};

/** @type {Table["describe"]} */
export function describeCfr(event, names) {
  const kind = event.type.replace("cfr.", "");
  if (SILENT.includes(kind)) return null;
  if (kind === "turn_began") return `Turn ${event.turn}.`;
  if (kind === "grid_formed")
    return `The grid: ${listed(event.seats.map((/** @type {number} */ seat) => names[seat]))}.`;
  if (kind === "plots_revealed")
    return event.plots
      .map((/** @type {Tagged} */ plot) => `${names[plot.seat]} plots ${plot.speed} mph.`)
      .join(" ");
  if (!DEEDS[kind]) return plainEvent(event, names);
  const deed = DEEDS[kind](event);
  return deed && `${names[event.seat]} ${deed}.`;
}
