// These estimates show what a speed or a route would cost before it is chosen (rules C4, C6 and C7).
// The server works out the real cost.

import { count } from "../core/words.js";

export const MPH_PER_SPACE = 20;

/** @typedef {import("./cfr-controls.js").Cockpit} Cockpit */
/** @typedef {{note: string, risk: Route["risk"]}} Estimate */

/** What is left of each cost after `paid`, leaving out any that is dearer than another. @type {(costs: Cost[], paid: Cost) => Required<Cost>[]} */
function remaining(costs, paid) {
  const left = costs.map(({ wear = 0, roll = false }) => ({
    wear: Math.max(0, wear - (paid.wear ?? 0)),
    roll: roll && !paid.roll,
  }));
  return left.filter(
    (cost, index) =>
      !left.some(
        (other, at) =>
          other.wear <= cost.wear &&
          other.roll <= cost.roll &&
          (at < index || other.wear < cost.wear || other.roll < cost.roll),
      ),
  );
}

/** @param {Required<Cost>[]} costs */
const spoken = (costs) =>
  costs
    .map(({ wear, roll }) => [wear && `${wear} wear`, roll && "a roll"].filter(Boolean).join(" + "))
    .join(" or ");

/** @type {(cockpit: Cockpit, beyond: number, paid: Cost) => Estimate} */
function braking({ rules, car }, beyond, paid) {
  const price = rules.braking[Math.min(beyond / MPH_PER_SPACE, rules.braking.length) - 1];
  const costs = remaining(price.costs, paid).filter(({ wear }) => wear <= car.wear);
  if (price.spin || !costs.length) return { note: "Spins", risk: "bad" };
  return spoken(costs) ? { note: spoken(costs), risk: "costly" } : { note: "Paid for", risk: "" };
}

/** @type {(cockpit: Cockpit, speed: number) => Estimate} */
export function plotPrice(cockpit, speed) {
  const { last_speed: last, acceleration, deceleration, start_speed, top_speed } = cockpit.car;
  if (speed > Math.min(top_speed, last ? last + acceleration : start_speed))
    return { note: last ? "Engine test" : "Start test", risk: "costly" };
  const beyond = Math.min(last - deceleration, top_speed) - speed;
  return beyond > 0
    ? braking(cockpit, beyond, {})
    : { note: count(speed / MPH_PER_SPACE, "space"), risk: "" };
}

/** @type {(cockpit: Cockpit, speed: number) => Estimate} */
export function lateBrakingPrice(cockpit, speed) {
  const { speed: plotted, last_speed: last, deceleration, top_speed, braking_paid } = cockpit.car;
  const freeTo = plotted < last ? Math.min(last - deceleration, top_speed) : plotted - deceleration;
  return braking(cockpit, Math.max(freeTo - speed, MPH_PER_SPACE), braking_paid);
}

/** The worst excess of speed in each corner of a route. @type {(cockpit: Cockpit, path: string[], speed: number) => Map<Corner, number>} */
function excesses({ car, track, rules, layout }, path, speed) {
  const worst = new Map();
  let [here, onLine] = [car.space, car.on_line];
  for (const id of path) {
    const space = layout.at(id);
    const corner = track.corners?.find((each) => each.id === space.corner);
    const step = corner?.line?.indexOf(id) ?? -1;
    onLine = step > 0 && corner?.line?.[step - 1] === here && (onLine || step === 1);
    const over = speed - (space.speed ?? speed) - (onLine ? rules.line_bonus : 0);
    if (corner && over > (worst.get(corner) ?? 0)) worst.set(corner, over);
    here = id;
  }
  return worst;
}

/** @type {(cockpit: Cockpit, path: string[], speed: number) => Estimate} */
export function routePrice(cockpit, path, speed) {
  const { car, rules, match } = cockpit;
  const notes = [];
  for (const [corner, over] of excesses(cockpit, path, speed)) {
    const all = rules.cornering[over / MPH_PER_SPACE - 1]?.costs ?? [];
    const costs = remaining(all, corner.id === car.corner ? car.corner_paid : {}).filter(
      ({ wear }) => wear <= car.wear,
    );
    if (!costs.length) return { note: `${over} too fast: crashes`, risk: "bad" };
    if (spoken(costs)) notes.push(`${over} too fast: ${spoken(costs)}`);
  }
  if (match.state.cars.some(({ space }) => space && path.includes(space)))
    notes.push("Forces a pass");
  return notes.length ? { note: notes.join("; "), risk: "costly" } : { note: "Clear", risk: "" };
}
