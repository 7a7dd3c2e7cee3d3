// Each game's chart.

import { address, getPage, ifFound } from "../core/api.js";
import { gameInfo, games } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { empty, heading } from "../parts/feedback.js";
import { gameTabs, tabs } from "../parts/forms.js";
import { dataTable, medal, paged, playerLink } from "../parts/lists.js";
import { ratingOf } from "../parts/standing.js";

/** @type {(row: ChartRow, sought: boolean) => HTMLElement} */
const chartRow = (row, sought) =>
  h(
    sought || row.player === me()?.id ? "tr.mine" : "tr",
    { "data-sought": sought },
    h("td", medal(row.rank)),
    h("th", { scope: "row" }, playerLink(row.player, row.name)),
    [row.points, ratingOf(row), row.wins, row.matches].map((figure) => h("td", figure)),
  );

async function lastPlayed() {
  const player = me()?.id;
  const [last] = player ? (await getPage(`/v1/players/${player}/podiums`, { limit: 1 })).items : [];
  return (await games()).find(({ id }) => id === last?.game)?.id;
}

/** @type {View} */
export async function chartsPage({ parts: [id], query }) {
  const game = await gameInfo(id ?? (await lastPlayed()));
  const sort = query.get("sort") === "rating" ? "rating" : "points";
  const around = query.has("me") ? me()?.id : query.get("around");
  const established = query.has("established") ? 1 : null;
  const rows = h("tbody");
  const more = await ifFound(
    paged(
      rows,
      `/v1/charts/${game.id}`,
      { sort, around, provisional: !established, limit: 50 },
      (row) => chartRow(row, row.player === around),
    ),
  );
  const link = (/** @type {Record<string, unknown>} */ wanted) =>
    address(`#/charts/${game.id}`, { sort, established, ...wanted });
  const none = empty(
    around && around === me()?.id ? "You are not" : around ? "That player is not" : "Nobody is",
    " on this chart yet. ",
    h("a", { href: `#/queue/${game.id}` }, "Find a rival"),
    " for a rated match.",
  );
  const body = [
    heading(
      "Charts",
      "Rated matches between people. Every point leads back to a match that you can audit.",
      (around || me()) &&
        h("a.button", { href: link(around ? {} : { me: 1 }) }, around ? "Show the top" : "Find me"),
    ),
    h(
      "div.spread",
      await gameTabs(game, (other) => address(`#/charts/${other}`, { sort, established })),
      tabs("Order", [
        [link({ sort: "points" }), "By points", sort === "points"],
        [link({ sort: "rating" }), "By rating", sort === "rating"],
      ]),
      tabs("Players", [
        [link({ established: null }), "Everyone", !established],
        [link({ established: 1 }), "Established", !!established],
      ]),
    ),
    h(
      "div.panel.chart",
      more
        ? [
            dataTable(game.name, ["Rank", "Player", "Points", "Rating", "Wins", "Played"], rows),
            more,
          ]
        : none,
    ),
    h(
      "p.hint",
      "A rating with a question mark is provisional, until its player has met five different rivals. ",
      "Beating someone who made fewer than three decisions earns nothing.",
    ),
  ];
  return { title: "Charts", body };
}
