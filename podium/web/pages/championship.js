// One championship: its terms, its table and its matches.

import { address, get, Problem } from "../core/api.js";
import { command } from "../core/commands.js";
import { fill, h, pause } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { invitesMe } from "../core/inbox.js";
import { reload, signInLink } from "../core/navigation.js";
import { me } from "../core/session.js";
import { follow } from "../core/stream.js";
import { count, listed, seatNames, spaced } from "../core/words.js";
import { drawOf } from "../parts/championship-draw.js";
import { organiserPanel } from "../parts/championship-organiser.js";
import { kindOf, STATUSES } from "../parts/championship-row.js";
import { actsList, termsList } from "../parts/championship-terms.js";
import { connectionBanner } from "../parts/connection.js";
import { button, confirmed, heading, panel } from "../parts/feedback.js";
import { dataTable, medal, playerLink } from "../parts/lists.js";
import { offerNewCards } from "../parts/new-cards.js";
import { shareBox } from "../parts/share.js";

/** A large round brings many entries at once, and they share one redraw. */
const REST_MS = 500;

/** @type {(id: string, question: string) => Promise<void>} */
async function withdraw(id, question) {
  const consequence = "You resign your match and play no more rounds. You keep your points.";
  if (await confirmed(question, consequence, "Withdraw"))
    await command(`/v1/championships/${id}/withdraw`);
}

/** @param {string} id */
const leave = (id) =>
  command(`/v1/championships/${id}/leave`).catch((error) => {
    if (!(error instanceof Problem) || error.body.code !== "championship_started") throw error;
    return withdraw(id, "It has just started. Withdraw for good?");
  });

/** @type {(championship: Championship, code: string | null) => Child} */
function tools(championship, code) {
  const { id, status, entrants, you, current_match, fixtures } = championship;
  /** @type {(style: string, label: string, work: () => Promise<unknown>) => HTMLElement} */
  const offer = (style, label, work) => button(style, label, () => work().then(reload));
  const entered = you !== null && !entrants[you].withdrawn;
  if (status === "playing") {
    const mine =
      entered &&
      fixtures.some((fixture) => fixture.match === current_match && fixture.entrants.includes(you));
    return [
      entered && offer("quiet", "Withdraw", () => withdraw(id, "Withdraw?")),
      current_match &&
        h(
          "a.button.primary",
          { href: `#/match/${current_match}?championship=${id}` },
          mine ? "Play your match" : "Watch live",
        ),
    ];
  }
  if (status !== "waiting")
    return h(
      "a.button",
      { href: `/v1/championships/${id}/export`, download: "championship.json" },
      "Download the record",
    );
  async function join() {
    await ensurePlayer();
    await offerNewCards({ game: championship.game });
    await command(`/v1/championships/${id}/join`, { code });
  }
  const invited = invitesMe(championship);
  const open = entrants.some(({ type }) => type === "open") && (code || !championship.private);
  return [
    entered && offer("", "Leave", () => leave(id)),
    invited && offer("", "Decline", () => command(`/v1/championships/${id}/decline`)),
    !entered && (invited || Boolean(open)) && offer("primary", "Enter", join),
  ];
}

/** @type {(championship: Championship, names: string[]) => Child} */
function pointsTable(championship, names) {
  const { standings, entrants, rounds, fixtures, you, reason, format, seeding } = championship;
  const begun = standings.some(({ played }) => played);
  const columns = { swiss: ["Points", "Buchholz"], knockout: ["Seed"] }[format] ?? [
    "Points",
    "Wins",
  ];
  // A small field may never play a tournament's later rounds.
  const paired = seeding ? (fixtures.at(-1)?.round ?? -1) + 1 : rounds.length;
  const shownRounds = format === "knockout" ? [] : rounds.slice(0, paired);
  const rows = standings.map(({ rank, entrant, points, wins, buchholz, matches }) => {
    const { player, name, withdrawn, removed, type, seed } = entrants[entrant];
    const byRound = shownRounds.map((_, round) => matches.filter((each) => each.round === round));
    return h(
      entrant === you ? "tr.mine" : "tr",
      h("td", begun ? medal(rank) : "–"),
      h(
        "th",
        { scope: "row" },
        player ? playerLink(player, name) : names[entrant],
        withdrawn && h("span.tag", removed ? "removed" : "withdrawn"),
        type === "invite" && !reason && h("span.tag", "invited"),
      ),
      format !== "knockout" && h("td", h("strong", points)),
      h("td", format === "knockout" ? (seed ?? "·") : (buchholz ?? wins)),
      byRound.map((finishes) =>
        h("td", finishes.length ? finishes.reduce((sum, finish) => sum + finish.points, 0) : "·"),
      ),
    );
  });
  const roundNames = shownRounds.map((_, round) =>
    fixtures.some((each) => each.final && each.round === round) ? "Final" : `R${round + 1}`,
  );
  return [
    dataTable("Standings", ["Rank", "Entrant", ...columns, ...roundNames], h("tbody", rows)),
    format === "swiss" && h("p.hint", "Buchholz, the sum of your rivals’ points, breaks ties."),
    format === "heats" && h("p.hint", "The final decides the order of those who reach it."),
  ];
}

/** @type {(championship: Championship, code: string | null) => Child} */
function entries(championship, code) {
  const { id, entrants, you, private: secret } = championship;
  const free = entrants.filter(({ type }) => type === "open").length;
  const invited = entrants.filter(({ type }) => type === "invite");
  const outsider = you === null && !invitesMe(championship);
  const taken = `${entrants.length - free - invited.length} of ${count(entrants.length, "place")} taken`;
  return panel(
    "Entries",
    h("p", taken, "."),
    invited.length > 0 && [
      h("p", `Invited: ${listed(seatNames({ seats: invited }))}.`),
      !me() && h("div.row", h("a.button", { href: signInLink() }, "Sign in to answer")),
    ],
    secret && !code
      ? outsider && h("p.hint", "This is private. Only its organiser’s link opens a place.")
      : [
          secret && h("p.hint", "It is not listed. Anyone with this link can enter."),
          shareBox(address(`#/championship/${id}`, { code })),
        ],
  );
}

/** @type {(championship: Championship, code: string | null) => Child} */
function top(championship, code) {
  const { id, name, status, reason, entrants, standings } = championship;
  const names = seatNames({ seats: entrants });
  const champions =
    status === "finished"
      ? standings.filter(({ rank }) => rank === 1).map(({ entrant }) => names[entrant])
      : [];
  const state =
    status === "aborted" && reason !== "called_off"
      ? `Called off: ${spaced(reason ?? "")}`
      : STATUSES[status];
  const kind = kindOf(championship);
  return [
    heading(
      name ?? kind,
      [name && kind, state, championship.rated && "rated"].filter(Boolean).join(" · "),
      tools(championship, code),
      status !== "waiting" && h("a.button", { href: `#/audit/championship/${id}` }, "Audit"),
    ),
    champions.length > 0 &&
      h(
        "div.verdict.pass",
        medal(1),
        h("h2", `${listed(champions)} ${champions.length > 1 ? "share" : "takes"} the title`),
      ),
    status === "waiting" &&
      h("div.columns", panel("Terms", termsList(championship)), entries(championship, code)),
  ];
}

/** @param {Championship} championship */
function results(championship) {
  const { format, status, entrants, standings, fixtures, acts } = championship;
  const names = seatNames({ seats: entrants });
  const table = standings.length > 0 && panel("Standings", pointsTable(championship, names));
  const title = format === "knockout" ? "Bracket" : "Matches";
  const draw = fixtures.length > 0 && panel(title, drawOf(championship, names));
  return [
    format === "knockout" ? [draw, table] : [table, draw],
    status !== "waiting" && panel("Terms", termsList(championship)),
    Boolean(acts?.length) && panel("What the organiser has done", actsList(championship)),
  ];
}

/** Redraws an element, and leaves its wide tables scrolled as they were. @type {typeof fill} */
function refill(element, ...children) {
  const scrolls = () => [...element.querySelectorAll(".scroll")];
  const offsets = scrolls().map(({ scrollLeft }) => scrollLeft);
  fill(element, children);
  scrolls().forEach((each, index) => (each.scrollLeft = offsets[index] ?? 0));
}

/** @type {View} */
export async function championshipPage({ parts: [id], query, signal }) {
  const path = `/v1/championships/${id}`;
  /** @type {Championship} */
  let shown = await get(path);
  const code = shown.join_code ?? query.get("code");
  const [above, below, banner] = [h("div.sections"), h("div.sections"), connectionBanner()];
  const organiser = shown.creator === me()?.id ? organiserPanel(shown, show) : null;
  /** @param {Championship} now */
  function show(now) {
    if (now.seq < shown.seq) return;
    shown = now;
    refill(above, top(now, code));
    refill(below, results(now));
    organiser?.update(now);
  }
  show(shown);

  let [newest, reading] = [shown.seq, false];
  /** @type {(event: string, item: {seq: number}) => Promise<void>} */
  async function catchUp(_, { seq }) {
    newest = Math.max(newest, seq);
    if (reading) return;
    reading = true;
    while (shown.seq < newest && !signal.aborted) {
      await get(path).then(show, () => {});
      await pause(REST_MS);
    }
    reading = false;
  }
  const news = { championship: id, after: shown.position };
  if (!shown.reason) follow("/v1/events/stream", news, signal, catchUp, banner.report);
  return {
    title: shown.name ?? "Championship",
    body: h("div.sections", banner.element, above, organiser?.element, below),
  };
}
