// The time that is left for a decision, and what running out of it will cost.

import { every, fill, h } from "../core/dom.js";
import { serverNow } from "../core/server-time.js";
import { count, duration } from "../core/words.js";

const URGENT_SECONDS = 10;

/** @type {(newest: () => Match, signal: AbortSignal) => HTMLElement} */
export function countdown(newest, signal) {
  const element = h("span.clock", { role: "timer" });
  function tick() {
    const { deadline } = newest();
    const seconds = deadline ? Math.max(0, (Date.parse(deadline) - serverNow()) / 1000) : null;
    fill(element, seconds !== null && `${duration(seconds)} left`);
    element.classList.toggle("urgent", seconds !== null && seconds < URGENT_SECONDS);
  }
  tick();
  every(250, signal, tick);
  return element;
}

/** Whether a seat left the match by running out of time. @type {(match: Match, seat: number) => boolean} */
export const timedOut = (match, seat) => match.timeouts?.[seat].left === 0;

/** @param {Match} match */
export function timeoutWarning({ timeouts, you, resigned, result }) {
  if (you === null || !timeouts?.[you].in_a_row || result || resigned.includes(you)) return null;
  const { in_a_row, left } = timeouts[you];
  return left === 1
    ? `${count(in_a_row, "time-out")} in a row. One more puts you out.`
    : `Time-out: a move was made for you. ${left} more put you out.`;
}
