// Lists of matches, and any list that the API gives a page at a time.

import { getPage } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { championships } from "../core/inbox.js";
import { place } from "../core/navigation.js";
import { me } from "../core/session.js";
import { ago, count, personName, seatNames, terms } from "../core/words.js";
import { button, empty } from "./feedback.js";

/** @param {MatchSummary} match */
function outcome(match) {
  const names = seatNames(match);
  const winners = match.result?.podium.filter(({ place }) => place === 1) ?? [];
  if (winners.length) return winners.length > 1 ? "A tie" : `${names[winners[0].seat]} won`;
  const open = match.seats.filter(({ type }) => type === "open").length;
  if (match.status === "waiting" && open) return `${names[0]} · ${count(open, "open seat")}`;
  const person =
    names[
      Math.max(
        0,
        match.seats.findIndex(({ player }) => player),
      )
    ];
  return names.length > 2 ? `${person} and ${names.length - 1} others` : names.join(" v ");
}

/** @param {MatchSummary} match */
export function matchLink({ id, status }) {
  if (status === "finished") return `#/replay/${id}`;
  const cup = [...championships.values()].find(({ current_match }) => current_match === id);
  return `#/match/${id}${cup ? `?championship=${cup.id}` : ""}`;
}

/** @type {(match: MatchSummary, verb?: string, news?: string) => HTMLElement} */
export function matchRow(match, verb, news) {
  const { id, status } = match;
  const mine = match.seats.some(({ player }) => player && player === me()?.id);
  const label =
    verb ??
    {
      waiting: mine ? "Waiting" : match.private ? "Private" : "Join",
      playing: mine ? "Resume" : "Watch",
      finished: "Replay",
      aborted: "Called off",
    }[status];
  const details = [terms(match), ago(match.finished_at ?? match.created_at)]
    .filter(Boolean)
    .join(" · ");
  return h(
    "li",
    h(
      "a.item",
      { href: matchLink(match), "data-key": id },
      h(
        "span.what",
        h("strong", gameName(match.game)),
        h("span", news ?? outcome(match)),
        h("small", details),
      ),
      h(`span.tag.${verb ? "urgent" : status}`, label),
    ),
  );
}

/** @type {(matches: MatchSummary[], ifNone: string) => HTMLElement} */
export const matchList = (matches, ifNone) =>
  matches.length
    ? h(
        "ul.items",
        matches.map((match) => matchRow(match)),
      )
    : empty(ifNone);

/** A bot account is known by its id. @param {string} id */
export const botTag = (id) => id.startsWith("bot-") && [" ", h("span.tag", "bot")];

/** @type {(id: string, name: string | null) => HTMLElement} */
export const playerLink = (id, name) =>
  h("a", { href: `#/player/${id}` }, h("bdi", personName(name)), botTag(id));

/**
 * Puts the first page's rows into `rows`. Gives the button that adds more, or null if there are none at all.
 * @type {(rows: Element, path: string, query: Record<string, unknown>, row: (item: any) => Node) => Promise<HTMLElement | null>}
 */
export async function paged(rows, path, query, row) {
  /** @type {string | null} */
  let cursor = null;
  let loaded = 0;
  const { pages } = place();
  const before = pages.get(path) ?? 1;
  const more = button("more", "Show more", load);
  async function load() {
    const page = await getPage(path, { ...query, ...(cursor && { around: null, cursor }) });
    rows.append(...page.items.map(row));
    cursor = page.next;
    more.hidden = !cursor;
    pages.set(path, ++loaded);
  }
  do await load();
  while (cursor && loaded < before);
  return rows.childElementCount ? more : null;
}

/** @type {(label: string, columns: string[], rows: Element) => HTMLElement} */
export const dataTable = (label, columns, rows) =>
  h(
    "div.scroll",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          columns.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      rows,
    ),
  );

/** @param {number} place */
export const medal = (place) => h(`span.medal.place-${place}`, place);
