// The audit of a collection: its file must hold, be this player's, and grant the cards on the page.

import { getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, listed } from "../core/words.js";
import { anyFails, attempt, checkFile, compared, fetchExport } from "./lines.js";
import { followLog, holdsLeaves, leavesOf, provedInOneLog } from "./log.js";

/** @typedef {{set: string, card: string, seq: number}} Grant */

/** @type {(grants: Grant[], set: CardSet, shown: Owned[]) => Child} */
function provedCards(grants, set, shown) {
  const names = grants.map(({ card }) => {
    const revoked = shown.some((item) => item.card === card && item.revoked);
    return (set.cards.find(({ id }) => id === card)?.name ?? card) + (revoked ? " (revoked)" : "");
  });
  return h(
    "p",
    h("strong", count(names.length, "collected card")),
    names.length > 0 && `: ${listed(names)}`,
    ".",
  );
}

/** @type {(player: string, set: CardSet, shown: Owned[]) => Promise<import("./lines.js").Findings>} */
export async function auditCollection(player, set, shown) {
  /** @type {import("./lines.js").Line[]} */
  const lines = [];
  const collection = `/v1/players/${player}/collection`;
  const path = `${collection}/audit`;
  const head = await attempt(lines, "public log", () => followLog(lines));
  const leaves = head && (await attempt(lines, "public log", () => leavesOf(`player:${player}`)));
  const file = await attempt(lines, "file", () => fetchExport(`${collection}/export`));
  const own = (file && (await attempt(lines, "file", () => checkFile(file, head?.key)))) ?? [];
  lines.unshift(...own);
  if (!own.length || anyFails(own)) return { lines, path, file };
  const theirs = file.player === player && Array.isArray(file.cards);
  lines.push(
    compared(
      "owner",
      theirs,
      "The file is this player's.",
      "The file is not this player's collection.",
    ),
  );
  if (!theirs) return { lines, path, file };

  /** @type {Grant[]} */
  const grants = file.cards.filter((/** @type {Grant} */ grant) => grant.set === set.id);
  const granted = (/** @type {Owned} */ { card, seq, hash, site }) =>
    grants.some((grant) => grant.card === card && grant.seq === seq) &&
    file.entries[(seq ?? 0) - 1].hash === hash &&
    file.entries[(seq ?? 0) - 1].command.site === site;
  const unproved = shown.filter((item) => item.source === "check_in" && !granted(item));
  // A card may have been granted since the page was drawn, so what is left out is judged afresh.
  const now = await attempt(lines, "this page", () => getAll(collection, { set: set.id }));
  const leftOut = now ? grants.filter(({ card }) => !now.some((item) => item.card === card)) : [];
  lines.push(
    compared(
      "this page",
      !unproved.length && !leftOut.length,
      "The collected cards on this page are those that the file grants.",
      `The page and the file disagree about ${count(unproved.length + leftOut.length, "card")}.`,
    ),
  );
  if (leaves) lines.push(holdsLeaves(leaves, file.entries));
  if (head)
    lines.push(...((await attempt(lines, "one log", () => provedInOneLog(head, [file]))) ?? []));
  return { lines, path, file, proved: provedCards(grants, set, shown) };
}
