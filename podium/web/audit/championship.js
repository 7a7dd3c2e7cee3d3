// The audit of a championship: its matches must hold, and its points must add up to the page's table.

import { address, get, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, seatNames } from "../core/words.js";
import { dataTable, medal } from "../parts/lists.js";
import { checkChain, same } from "../verify.js";
import { anyFails, attempt, checkFile, compared, couldNot, fetchExport } from "./lines.js";
import { followLog, holdsLeaves, leavesOf, provedInOneLog } from "./log.js";
import { note, seen } from "./memory.js";

/** @typedef {import("./lines.js").Line} Line */
/** @typedef {Championship["standings"]} Standings */

/** @type {(file: any) => Tagged[]} */
const eventsOf = (file) => file.entries.flatMap((/** @type {any} */ { events }) => events);

/** @param {Standings} standings */
const table = (standings) =>
  standings.map(({ rank, entrant, points, wins }) => [rank, entrant, points, wins]);

/** @type {(id: string, file: any) => Promise<Line>} */
async function chainOf(id, file) {
  try {
    await checkChain(`championship:${id}`, file.entries);
  } catch (/** @type {any} */ { failure, message }) {
    const where = failure ? `Entry ${failure.seq}: ` : "The file is misshapen: ";
    return { name: "chain", state: "fail", detail: where + message };
  }
  return compared(
    "chain",
    file.championship?.id === id && file.championship.hash === file.entries.at(-1)?.hash,
    `Each of ${file.entries.length} entries is hashed onto the one before.`,
    "The file's table is not of its last entry.",
  );
}

/** @type {(file: any, key?: string) => Promise<Line>} */
async function citedMatches(file, key) {
  const cited = eventsOf(file).flatMap((event) => event.cited ?? []);
  for (const [index, { match, hash, result }] of cited.entries()) {
    // A file that would be too large comes without its matches.
    file.matches[match] ??= await fetchExport(`/v1/matches/${match}/export`);
    const played = file.matches[match];
    const fault = (await checkFile(played, key)).find(({ state }) => state === "fail");
    if (
      fault ||
      !same([played.match?.id, played.match?.hash, played.match?.result], [match, hash, result])
    )
      return {
        name: "matches",
        state: "fail",
        detail: `Match ${index + 1}: ${fault?.detail ?? "It did not end as the championship says."}`,
        remedy: h("a.button", { href: `#/audit/${match}` }, "Audit that match"),
      };
  }
  const detail = `${count(cited.length, "match", "matches")} checked: the hashes, every draw, and the ending that was scored.`;
  return { name: "matches", state: "pass", detail };
}

/** @param {any} file */
function pointsAddUp(file) {
  const awards = eventsOf(file).flatMap((event) => event.awards ?? []);
  const total = (/** @type {number} */ entrant) =>
    awards.reduce((sum, award) => sum + (award.entrant === entrant ? award.points : 0), 0);
  /** @type {Standings} */
  const standings = file.championship.standings;
  return compared(
    "points",
    standings.every(({ entrant, points }) => points === total(entrant)),
    "Each entrant's points are the sum of what the entries award.",
    "The table's points are not what the entries award.",
  );
}

/** @type {(page: Championship, file: any) => Line} */
function showsTheFile({ standings, entrants, status }, file) {
  const joined = eventsOf(file).filter(({ type }) => type === "championship.joined");
  const seated = entrants.every(
    ({ type, player }, entrant) =>
      type !== "player" || player === joined.findLast((event) => event.entrant === entrant)?.player,
  );
  const proved = file.championship;
  return compared(
    "championship page",
    seated && status === proved.status && same(table(standings), table(proved.standings)),
    "It shows the file's entrants and table.",
    "It shows other entrants or another table than the file.",
  );
}

/** @type {(file: any, page?: Championship) => Child} */
function provedTable({ championship }, page) {
  const names = page ? seatNames({ seats: page.entrants }) : [];
  const rows = table(championship.standings).map(([rank, entrant, points]) =>
    h(
      "tr",
      h("td", medal(rank)),
      h("th", { scope: "row" }, h("bdi", names[entrant] ?? `Entrant ${entrant + 1}`)),
      h("td", points),
    ),
  );
  return [
    dataTable("The proved table", ["Rank", "Entrant", "Points"], h("tbody", rows)),
    championship.status === "playing" && h("p.hint", "This is the table so far."),
  ];
}

/** @type {(id: string, shown: Championship | Error) => Promise<import("./lines.js").Findings>} */
export async function auditChampionship(id, shown) {
  const route = `/v1/championships/${id}`;
  /** @type {Line[]} */
  const lines = shown instanceof Error ? [couldNot("championship page", shown)] : [];
  const head = await attempt(lines, "public log", () => followLog(lines));
  const leaves =
    head && (await attempt(lines, "public log", () => leavesOf(`championship:${id}`, "records")));
  const query = { matches: true };
  const file = await attempt(lines, "file", () =>
    fetchExport(`${route}/export`).catch((error) => {
      if (!(error instanceof Problem) || error.body.code !== "export_too_large") throw error;
      query.matches = false;
      return fetchExport(address(`${route}/export`, query));
    }),
  );
  const path = address(`${route}/audit`, query);
  if (!file || !crypto.subtle) return { lines, path, file };
  const own = [await chainOf(id, file)];
  if (anyFails(own)) return { lines: [...own, ...lines], path, file };

  const matches = structuredClone(file.matches);
  await attempt(own, "matches", async () => {
    own.push(await citedMatches({ ...file, matches }, head?.key), pointsAddUp(file));
    if (head && !anyFails(own)) own.push(...(await provedInOneLog(head, Object.values(matches))));
  });
  if (leaves?.length) own.push(holdsLeaves(leaves, file.entries));
  const { seq, hash } = file.championship;
  const before = seen("championships", id);
  if (before)
    own.push(
      compared(
        "earlier audit",
        file.entries[before.seq - 1]?.hash === before.hash,
        "It still begins with the entries that this browser audited before.",
        "It has lost or changed entries that this browser audited before.",
      ),
    );
  if (!anyFails(own)) note("championships", id, { seq, hash });

  /** @type {Championship | undefined} */
  let page = shown instanceof Error ? undefined : shown;
  if (page && page.seq < seq) page = await get(route, { min_position: 0 });
  if (page && page.seq > seq && !(shown instanceof Error) && shown.seq <= seq)
    own.push({
      name: "championship page",
      state: "stuck",
      detail: "It moved on during the audit.",
    });
  else if (page) own.push(showsTheFile(page, file));
  const rules =
    "That the fixtures, each move, the points for each place and the tie-breaks follow the rules.";
  own.push({ name: "rules", state: "open", detail: rules });
  return { lines: [...own, ...lines], path, file, proved: provedTable(file, page) };
}
