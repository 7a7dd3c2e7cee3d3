// A player's podiums and matches.

import { address, get } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { day, ordinal } from "../core/words.js";
import { blockToggle } from "../parts/blocks.js";
import { empty, heading, panel } from "../parts/feedback.js";
import { matchRow, medal, paged } from "../parts/lists.js";

const PAGE = 12;

/** @param {{match: string, game: string, place: number, rated: boolean, finished_at: string, hash: string, void?: boolean}} finish */
const podiumRow = ({ match, game, place, rated, finished_at, hash, void: voided }) =>
  h(
    "li.item",
    medal(place),
    h(
      "span.what",
      h("a", { href: `#/replay/${match}` }, h("strong", `${ordinal(place)} in ${gameName(game)}`)),
      h(
        "small",
        day(finished_at),
        rated && " · rated",
        voided && " · void",
        " · ",
        h("code", hash.slice(0, 10)),
      ),
    ),
    h("a.button", { href: `#/audit/${match}` }, "Audit"),
  );

/** @type {View} */
export async function playerPage({ parts: [id] }) {
  const { name, created_at, bot } = await get(`/v1/players/${id}`);
  const [podiums, matches] = [h("ul.items"), h("ul.items")];
  const [morePodiums, moreMatches] = await Promise.all([
    paged(podiums, `/v1/players/${id}/podiums`, { limit: PAGE }, podiumRow),
    paged(matches, "/v1/matches", { player: id, limit: PAGE }, (match) => matchRow(match)),
  ]);
  const body = [
    heading(
      name,
      `${bot ? "A bot, playing unrated" : "Playing"} since ${day(created_at)}`,
      h("a.button", { href: `#/collection/${id}` }, "Collection"),
      await blockToggle(id),
      id === me()?.id
        ? h("a.button.primary", { href: "#/account" }, "Name and account")
        : h("a.button.primary", { href: address("#/new", { invite: name }) }, "Challenge"),
    ),
    h(
      "div.columns",
      panel("Podiums", morePodiums ? [podiums, morePodiums] : empty("No finished match yet.")),
      panel("Matches", moreMatches ? [matches, moreMatches] : empty("No match yet.")),
    ),
  ];
  return { title: name, body };
}
