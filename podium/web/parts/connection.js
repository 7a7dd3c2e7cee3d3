// The banner that shows while a live page is cut off.

import { fill, h } from "../core/dom.js";

export function connectionBanner() {
  const element = h("p.connection", { role: "status" });
  /** @param {boolean} connected */
  const report = (connected) => fill(element, !connected && "Connection lost. Reconnecting…");
  return { element, report };
}
