// A match's entries as sentences.

import { h } from "../core/dom.js";

/** @type {Record<string, (name: string, event: Tagged) => string>} */
const MATCH_EVENTS = {
  "match.created": () => "The server commits to a secret seed.",
  "match.seat_taken": (name) => `${name} takes a seat.`,
  "match.seat_freed": () => "A seat is free again.",
  "match.started": () => "The match starts.",
  "match.timed_out": (name) => `${name} runs out of time.`,
  "match.seat_resigned": (name) => `${name} resigns.`,
  "match.ended": (_, { status }) =>
    `The match is ${status === "aborted" ? "called off" : "over"}, and the seed is revealed.`,
};

/** @type {(entry: Entry, table: Table, names: string[]) => string} */
export const tell = ({ events }, table, names) =>
  events
    .filter((event) => !table.glossesOver?.(event, events))
    .map((event) =>
      event.type.startsWith("match.")
        ? MATCH_EVENTS[event.type]?.(names[event.seat], event)
        : table.describe(event, names),
    )
    .filter(Boolean)
    .join(" ");

export const logList = () => h("ol.log", { tabindex: 0, "aria-label": "Log of the match" });

/** @type {(seq: number, text: Child) => HTMLElement} */
export const logLine = (seq, text) => h("li", h("span.seq", seq), h("span", text));
