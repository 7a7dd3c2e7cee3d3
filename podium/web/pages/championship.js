// One championship: its table and its matches.

import { get } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { command } from "../core/commands.js";
import { every, fill, h } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { invitesMe } from "../core/inbox.js";
import { reload } from "../core/navigation.js";
import { me } from "../core/session.js";
import { count, listed, seatNames, sentence, spaced, titled } from "../core/words.js";
import { STATUSES } from "../parts/championship-row.js";
import { button, confirmed, heading, panel } from "../parts/feedback.js";
import { dataTable, medal, playerLink } from "../parts/lists.js";
import { offerNewCards } from "../parts/new-cards.js";
import { shareBox } from "../parts/share.js";

const POLL_MS = 2000;

/** @param {Championship} championship */
function tools(championship) {
  const { id, status, entrants, you, creator, current_match, fixtures } = championship;
  /** @type {(style: string, label: string, verb: string, warning?: string) => HTMLElement} */
  const offer = (style, label, verb, warning) =>
    button(style, label, async () => {
      if (warning && !(await confirmed(`${label}?`, warning, label))) return;
      await ensurePlayer();
      if (verb === "join") await offerNewCards({ game: championship.game });
      await command(`/v1/championships/${id}/${verb}`);
      reload();
    });
  const player = me()?.id;
  const entered = you !== null && !entrants[you].withdrawn;
  if (status === "playing") {
    const mine =
      entered &&
      fixtures.some((fixture) => fixture.match === current_match && fixture.entrants.includes(you));
    return [
      entered &&
        offer(
          "quiet",
          "Withdraw",
          "withdraw",
          "You resign your match and play no more rounds. You keep your points.",
        ),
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
  const invited = invitesMe(championship);
  return [
    creator === player
      ? offer("quiet", "Call it off", "abort")
      : entered && offer("", "Leave", "withdraw"),
    invited && offer("", "Decline", "decline"),
    !entered &&
      (invited || entrants.some(({ type }) => type === "open")) &&
      offer("primary", "Enter", "join"),
  ];
}

/** @type {(championship: Championship, names: string[]) => Child} */
function pointsTable({ standings, entrants, rounds, you, reason }, names) {
  const rows = standings.map(({ rank, entrant, points, wins, matches }) => {
    const { player, name, withdrawn, type } = entrants[entrant];
    const byRound = rounds.map((_, round) => matches.filter((finish) => finish.round === round));
    return h(
      entrant === you ? "tr.mine" : "tr",
      h("td", standings.some(({ played }) => played) ? medal(rank) : "–"),
      h(
        "th",
        { scope: "row" },
        player ? playerLink(player, name) : names[entrant],
        withdrawn && h("span.tag", "withdrawn"),
        type === "invite" && !reason && h("span.tag", "invited"),
      ),
      h("td", h("strong", points)),
      h("td", wins),
      byRound.map((finishes) =>
        h("td", finishes.length ? finishes.reduce((sum, finish) => sum + finish.points, 0) : "·"),
      ),
    );
  });
  return dataTable(
    "Standings",
    ["Rank", "Entrant", "Points", "Wins", ...rounds.map((_, round) => `R${round + 1}`)],
    h("tbody", rows),
  );
}

/** @type {(championship: Championship, names: string[]) => Child} */
function calendar({ id, fixtures, rounds, format, standings, reason }, names) {
  /** @type {Record<string, string>} */
  const labels = { finished: "Replay", scheduled: reason ? "Not played" : "Scheduled" };
  return h(
    "ul.items.across",
    fixtures.map(({ fixture, round, entrants, status, match }) => {
      const { track } = rounds[round].options;
      const winners = standings
        .filter(({ matches }) =>
          matches.some((finish) => finish.fixture === fixture && finish.place === 1),
        )
        .map(({ entrant }) => names[entrant]);
      const href =
        match &&
        (status === "playing" ? `#/match/${match}?championship=${id}` : `#/replay/${match}`);
      return h(
        "li",
        h(
          href ? "a.item" : "div.item",
          { href, "data-key": `fixture-${fixture}` },
          h(
            "span.what",
            h("strong", `Round ${round + 1}`, track && `: ${titled(track)}`),
            format === "round_robin" &&
              h("span", entrants.map((entrant) => names[entrant]).join(" v ")),
            winners.length > 0 && h("small", `First: ${listed(winners)}`),
          ),
          h(`span.tag.${status}`, labels[status] ?? sentence(status)),
        ),
      );
    }),
  );
}

/** @param {Championship} championship */
function page(championship) {
  const { id, game, format, status, reason, rounds, entrants, points, standings } = championship;
  const names = seatNames({ seats: entrants });
  const champions =
    status === "finished"
      ? standings.filter(({ rank }) => rank === 1).map(({ entrant }) => names[entrant])
      : [];
  const state =
    status === "aborted" && reason !== "called_off"
      ? `Called off: ${spaced(reason ?? "")}`
      : STATUSES[status];
  return [
    heading(
      `${gameName(game)} ${spaced(format)}`,
      `${state} · ${count(rounds.length, "round")}`,
      tools(championship),
      status !== "waiting" && h("a.button", { href: `#/audit/championship/${id}` }, "Audit"),
    ),
    champions.length > 0 &&
      h(
        "div.verdict.pass",
        medal(1),
        h("h2", `${listed(champions)} ${champions.length > 1 ? "share" : "takes"} the title`),
      ),
    status === "waiting" &&
      panel(
        "Fill the grid",
        h("p.hint", "It starts once every place is taken."),
        shareBox(`#/championship/${id}`),
      ),
    panel(
      "Standings",
      pointsTable(championship, names),
      h("p.hint", `Points by place: ${points.join(", ")}.`),
    ),
    panel("Matches", calendar(championship, names)),
  ];
}

/** @type {View} */
export async function championshipPage({ parts: [id], signal }) {
  /** @type {Championship} */
  let shown = await get(`/v1/championships/${id}`);
  const body = h("div.sections", page(shown));
  every(POLL_MS, signal, async () => {
    if (shown.status !== "waiting" && shown.status !== "playing") return;
    const now = await get(`/v1/championships/${id}`).catch(() => shown);
    if (now.seq > shown.seq) fill(body, page((shown = now)));
  });
  return { title: "Championship", body };
}
