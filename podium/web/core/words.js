// Numbers, times and names as people say them.

import { serverNow } from "./server-time.js";

/** @type {(number: number, one: string, many?: string) => string} */
export const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} place */
export const ordinal = (place) => `${place}${SUFFIXES[ordinals.select(place)] ?? "th"}`;

/** @param {string} id */
export const spaced = (id) => id.replace(/[-_]/g, " ");

/** @param {string} id */
export const sentence = (id) => id.charAt(0).toUpperCase() + spaced(id.slice(1));

/** @param {string} id */
export const titled = (id) => spaced(id).replace(/\b[a-z]/g, (letter) => letter.toUpperCase());

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 86_400) return count(Math.round(seconds / 86_400), "day");
  if (seconds >= 3600) return count(Math.round(seconds / 3600), "hour");
  return seconds >= 120
    ? count(Math.round(seconds / 60), "minute")
    : count(Math.round(seconds), "second");
}

/** @type {(instant: string | number, now?: number) => string} */
export function ago(instant, now = serverNow()) {
  const seconds = (now - new Date(instant).getTime()) / 1000;
  return seconds < 120 ? "just now" : `${duration(seconds)} ago`;
}

/** @param {string} instant */
export const day = (instant) =>
  new Date(instant).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {number} metres */
export function distance(metres) {
  if (metres < 995) return `${metres < 100 ? Math.round(metres) : Math.round(metres / 10) * 10} m`;
  return `${(metres / 1000).toLocaleString("en", { maximumFractionDigits: metres < 10_000 ? 1 : 0 })} km`;
}

/** Every script that reads right to left comes after this range. */
const LEFT_TO_RIGHT = /^[ -\u058f]*$/;

/**
 * A name that may read right to left is isolated, or it would swap places with its neighbours.
 * @param {string | null | undefined} name
 */
export function personName(name) {
  if (name == null) return "Erased player";
  return LEFT_TO_RIGHT.test(name) ? name : `\u2068${name}\u2069`;
}

/**
 * A name for each seat. Bots that share one are told apart by their seat's number.
 * @param {{seats: Seat[]}} match
 */
export function seatNames({ seats }) {
  const names = seats.map(({ type, name, driver, bot }) => {
    if (type === "open") return "Open seat";
    return type === "historical"
      ? (name ?? (driver ? titled(driver) : "Historical driver"))
      : personName(name) + (bot ? " (bot)" : "");
  });
  const shared = (/** @type {string} */ name) => names.indexOf(name) !== names.lastIndexOf(name);
  return names.map((name, seat) =>
    seats[seat].type === "bot" && shared(name) ? `${name} ${seat + 1}` : name,
  );
}

/** @param {Pick<MatchSummary, "options" | "rated" | "clock" | "void">} match */
export function terms({ options, rated, clock, void: voided }) {
  const { track, level, laps } = options;
  const time = clock && `${duration(clock.seconds_per_decision)} a move`;
  return [
    track && titled(`${track}`),
    level,
    laps && count(laps, "lap"),
    rated && "rated",
    voided && "void: counts in no chart",
    time,
  ]
    .filter(Boolean)
    .join(" · ");
}
