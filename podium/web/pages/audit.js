// The audit of a match or a championship. It goes ahead even if the server cannot show them.

import { auditChampionship } from "../audit/championship.js";
import { auditMatch, rowOf } from "../audit/match.js";
import { get, Problem } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { day, listed, seatNames } from "../core/words.js";
import { auditReport } from "../parts/audit.js";
import { kindOf } from "../parts/championship-row.js";
import { empty, heading } from "../parts/feedback.js";

/** @param {string} id */
async function ofMatch(id) {
  /** @type {Match | Error} */
  const page = await get(`/v1/matches/${id}`).catch((error) => error);
  const findings = await auditMatch(id, page);
  const match = page instanceof Error ? null : page;
  const known = match ?? (await rowOf(id).catch(() => null));
  const about =
    known &&
    [
      gameName(known.game),
      listed(seatNames(known)),
      day(known.finished_at ?? known.created_at),
    ].join(" · ");
  const back =
    match &&
    h(
      "a.button",
      { href: `#/${match.result ? "replay" : "match"}/${id}` },
      match.result ? "Replay" : "Open the match",
    );
  const report = findings
    ? auditReport(findings)
    : empty(
        "The seed stays secret until the match is over, so it can be audited only then. The server has committed to it: ",
        h("code", match?.seed_commitment),
      );
  return [heading("Audit", about, back), report];
}

/** @param {string} id */
async function ofChampionship(id) {
  /** @type {Championship | Error} */
  const page = await get(`/v1/championships/${id}`).catch((error) => error);
  if (page instanceof Problem && page.status === 404) throw page;
  const about =
    !(page instanceof Error) && `${page.name ?? kindOf(page)} · ${day(page.created_at)}`;
  const back = h("a.button", { href: `#/championship/${id}` }, "Championship");
  return [heading("Audit", about, back), auditReport(await auditChampionship(id, page))];
}

/** @type {View} */
export async function auditPage({ parts: [first, id] }) {
  const body = await (first === "championship" ? ofChampionship(id) : ofMatch(first));
  return { title: "Audit", body };
}
