// The audit of a match.

import { get } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { day, listed, seatNames } from "../core/words.js";
import { audit } from "../parts/audit.js";
import { empty, heading } from "../parts/feedback.js";

/** @type {View} */
export async function auditPage({ parts: [id] }) {
  /** @type {Match} */
  const match = await get(`/v1/matches/${id}`);
  const about = [
    gameName(match.game),
    listed(seatNames(match)),
    day(match.finished_at ?? match.created_at),
  ].join(" · ");
  const back = h(
    "a.button",
    { href: `#/${match.result ? "replay" : "match"}/${id}` },
    match.result ? "Replay" : "Open the match",
  );
  const report = match.finished_at
    ? audit(`/v1/matches/${id}`, match)
    : empty(
        "The seed stays secret until the match is over, so it can be audited only then. The server has committed to it: ",
        h("code", match.seed_commitment),
      );
  return { title: "Audit", body: [heading("Audit", about, back), report] };
}
