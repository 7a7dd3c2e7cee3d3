// A player's standing in each game, podiums and matches.

import { address, get, ifFound } from "../core/api.js";
import { gameName, games } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { count, day, ordinal, personName } from "../core/words.js";
import { blockToggle } from "../parts/blocks.js";
import { empty, heading, panel } from "../parts/feedback.js";
import { matchRow, medal, paged } from "../parts/lists.js";
import { standing } from "../parts/standing.js";

const PAGE = 12;

/** @param {{match: string, game: string, place: number, score: number, rated: boolean, finished_at: string, hash: string, void?: boolean}} finish */
const podiumRow = ({ match, game, place, score, rated, finished_at, hash, void: voided }) =>
  h(
    "li.item",
    medal(place),
    h(
      "span.what",
      h("a", { href: `#/replay/${match}` }, h("strong", `${ordinal(place)} in ${gameName(game)}`)),
      h(
        "small",
        `Score ${score} · ${day(finished_at)}`,
        rated && " · rated",
        voided && " · void",
        " · ",
        h("code", hash.slice(0, 10)),
      ),
    ),
    h("a.button", { href: `#/audit/${match}` }, "Audit"),
  );

/** How the visitor has done against this player. @param {string} id @param {boolean} erased */
async function record(id, erased) {
  if (!me() || id === me()?.id) return null;
  const { matches, wins, losses, draws } = await get(`/v1/players/${me()?.id}/versus/${id}`);
  if (!matches) return !erased && h("p.record", "You have not played each other yet.");
  const figures = `${wins} won, ${losses} lost${draws ? `, ${draws} drawn` : ""}`;
  return h(
    "p.record",
    `Your ${count(matches, "match", "matches")} against them: `,
    h("strong", figures),
  );
}

/** @type {(id: string, player: {name: string, created_at: string, bot: boolean}) => Promise<Child>} */
const introduction = async (id, { name, created_at, bot }) =>
  heading(
    personName(name),
    `${bot ? "A bot, playing unrated" : "Playing"} since ${day(created_at)}`,
    id === me()?.id
      ? h("a.button.primary", { href: "#/account" }, "Name and account")
      : h("a.button.primary", { href: address("#/new", { invite: name }) }, "Challenge"),
    h("a.button", { href: `#/collection/${id}` }, "Collection"),
    await blockToggle(id),
  );

/** @type {View} */
export async function playerPage({ parts: [id] }) {
  const player = await ifFound(get(`/v1/players/${id}`));
  const [podiums, matches] = [h("ul.items"), h("ul.items")];
  // This is refused only for an id with neither an account nor a match.
  const standings = await Promise.all((await games()).map((game) => standing(id, game)));
  const [versus, morePodiums, moreMatches] = await Promise.all([
    record(id, !player),
    ifFound(paged(podiums, `/v1/players/${id}/podiums`, { limit: PAGE }, podiumRow)),
    paged(matches, "/v1/matches", { player: id, limit: PAGE }, (match) => matchRow(match)),
  ]);
  const title = personName(player?.name);
  const body = [
    player
      ? await introduction(id, player)
      : heading(title, "This account has been erased. Its matches stay on the record."),
    versus,
    standings.some(Boolean) && h("div.columns.ratings", standings),
    h(
      "div.columns",
      panel("Podiums", morePodiums ? [podiums, morePodiums] : empty("No finished match yet.")),
      panel("Matches", moreMatches ? [matches, moreMatches] : empty("No match yet.")),
    ),
  ];
  return { title, body };
}
