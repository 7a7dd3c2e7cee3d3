// A match's entries as sentences.

import { h } from "../core/dom.js";

/** The server words each event. @type {(entry: Entry, table: Table) => string} */
export const tell = ({ events, text }, table) =>
  text.filter((told, index) => told && !table.glossesOver?.(events[index], events)).join(" ");

export const logList = () => h("ol.log", { tabindex: 0, "aria-label": "Log of the match" });

/** @type {(seq: number, text: Child) => HTMLElement} */
export const logLine = (seq, text) => h("li", h("span.seq", seq), h("span", text));
