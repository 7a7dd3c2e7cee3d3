// The audit of a match: its file must hold, and its page, its row in the list and the log must agree.

import { get, Problem } from "../core/api.js";
import { lastReceipt } from "../core/commands.js";
import { h } from "../core/dom.js";
import { seatNames } from "../core/words.js";
import { dataTable, medal } from "../parts/lists.js";
import { same } from "../verify.js";
import { anyFails, attempt, checkFile, compared, couldNot, fetchExport } from "./lines.js";
import { followLog, holdsLeaves, leavesOf, provedInOneLog } from "./log.js";
import { seen } from "./memory.js";

/** @typedef {import("./lines.js").Line} Line */

/** @type {Record<string, string>} */
const ENDINGS = {
  resigned: "It ended by a resignation.",
  timeout: "It ended when a player ran out of time.",
  limit: "It was stopped before the finish.",
};

/** @type {(id: string, position?: number) => Promise<MatchSummary | null>} */
export const rowOf = async (id, position = 0) =>
  (await get("/v1/matches", { id, min_position: position })).items[0] ?? null;

/** What a page or a list says that the file can confirm. @param {MatchSummary} match */
const claims = ({ id, game, status, rated, result, seats }) => ({
  id,
  game,
  status,
  rated,
  result,
  players: seats.map(({ type, player }) => (type === "player" ? player : null)),
});

/** @param {any} file */
function facts({ match: { id, game, result }, entries }) {
  const { rated, seats } = entries[0].command;
  const players = seats.map(() => null);
  for (const { type, seat, player } of entries.flatMap((/** @type {any} */ { events }) => events))
    if (type === "match.seat_taken" || type === "match.seat_freed") players[seat] = player ?? null;
  return { id, game, status: entries.at(-1).events.at(-1).status, rated, result, players };
}

/** @type {(name: string, shown: MatchSummary | null, file: any) => Line} */
function agrees(name, shown, file) {
  if (!shown) return { name, state: "fail", detail: "The list of matches leaves this one out." };
  /** @type {Record<string, unknown>[]} */
  const [said, proved] = [claims(shown), facts(file)];
  const differing = Object.keys(said).filter((field) => !same(said[field], proved[field]));
  if ("hash" in shown && shown.hash !== file.match.hash) differing.push("last entry");
  return compared(
    name,
    !differing.length,
    "It shows the file's players and result.",
    `It differs from the file in: ${differing.join(", ")}.`,
  );
}

/** @type {(file: any, shown?: MatchSummary | null) => Child} */
function provedPodium({ match: { result } }, shown) {
  if (!result) return h("p", "The match was called off, and has no result.");
  const names = shown ? seatNames(shown) : [];
  const rows = result.podium.map((/** @type {any} */ { seat, place, score }) =>
    h(
      "tr",
      h("td", medal(place)),
      h("th", { scope: "row" }, h("bdi", names[seat] ?? `Seat ${seat + 1}`)),
      h("td", score),
    ),
  );
  return [
    dataTable("The proved result", ["Place", "Player", "Score"], h("tbody", rows)),
    h("p.hint", ENDINGS[result.reason]),
    shown?.void && h("p.hint", "A ruling has made this match void, so it counts in no chart."),
  ];
}

/**
 * Null if the match is still running, and nothing says otherwise.
 * @type {(id: string, page: Match | Error) => Promise<import("./lines.js").Findings | null>}
 */
export async function auditMatch(id, page) {
  const match = page instanceof Error ? undefined : page;
  /** @type {Line[]} */
  const lines = [];
  // The file is read last, so a match that ends meanwhile is never taken for one that lost its end.
  const head = await attempt(lines, "public log", () => followLog(lines));
  const [row, leaves] = await Promise.all([
    attempt(lines, "list of matches", () => rowOf(id, match?.position)),
    head && attempt(lines, "public log", () => leavesOf(`match:${id}`)),
  ]);
  const path = `/v1/matches/${id}/audit`;
  const file = await fetchExport(`/v1/matches/${id}/export`).catch((error) => error);
  const code = file instanceof Problem ? file.body.code : null;
  if (code === "match_not_over" || code === "not_found") {
    const gone = code === "not_found";
    const witnesses = Object.entries({
      "public log": leaves?.some(({ kind }) => gone || kind === "ended"),
      "list of matches": gone ? row : row?.finished_at,
      "match page": match?.finished_at,
    }).filter(([, objects]) => objects);
    const detail = gone
      ? "It has this match, but the server says that there is no such match."
      : "It says that this match is over, but the match's record has no ending.";
    for (const [name] of witnesses) lines.push({ name, state: "fail", detail });
    if (gone && !witnesses.length) throw file;
    if (!gone && !match) lines.push(couldNot("match page", page));
    return anyFails(lines) || !match ? { lines, path: "" } : null;
  }
  if (!match) lines.push(couldNot("match page", page));
  if (file instanceof Error) return { lines: [...lines, couldNot("file", file)], path };
  if (match && !match.finished_at) {
    /** @type {Match} */
    const now = await get(`/v1/matches/${id}`);
    if (now.finished_at) return auditMatch(id, now);
  }

  const own = (await attempt(lines, "file", () => checkFile(file, head?.key))) ?? [];
  lines.unshift(...own);
  if (!own.length || anyFails(own)) return { lines, path, file };
  if (file.match?.id !== id) {
    lines.push({ name: "this page", state: "fail", detail: "The file is of another match." });
    return { lines, path, file };
  }
  if (match) lines.push(agrees("match page", match, file));
  if (row !== undefined) lines.push(agrees("list of matches", row, file));
  if (leaves) lines.push(holdsLeaves(leaves, file.entries));
  if (head)
    lines.push(...((await attempt(lines, "one log", () => provedInOneLog(head, [file]))) ?? []));
  const receipt = lastReceipt(id);
  if (receipt) {
    /** @type {{hash: string, command: {signature?: string}}[]} */
    const entries = file.entries;
    const { seq, hash, signature } = receipt;
    const signed = !signature || entries.some((entry) => entry.command.signature === signature);
    lines.push(
      compared(
        "receipt",
        entries[seq - 1]?.hash === hash && signed,
        "The file has this browser's last command, and all that came before it.",
        "The file lacks this browser's last command, or something before it has changed.",
      ),
    );
  }
  const commitment = seen("commitments", id);
  if (commitment)
    lines.push(
      compared(
        "commitment",
        commitment === file.entries[0].events[0].seed_commitment,
        "The seed's commitment is the one that this browser saw during play.",
        "This browser saw another commitment during play.",
      ),
    );
  return { lines, path, file, proved: provedPodium(file, match ?? row) };
}
