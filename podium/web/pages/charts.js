// Each game's chart.

import { gameInfo } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { address, Problem } from "../core/api.js";
import { empty, heading } from "../parts/feedback.js";
import { gameTabs, tabs } from "../parts/forms.js";
import { dataTable, medal, paged, playerLink } from "../parts/lists.js";

/** @param {{rank: number, player: string, name: string | null, points: number, wins: number, matches: number, rating: number}} row */
const chartRow = ({ rank, player, name, points, wins, matches, rating }) =>
  h(
    player === me()?.id ? "tr.mine" : "tr",
    h("td", medal(rank)),
    h("th", { scope: "row" }, playerLink(player, name)),
    [points, rating, wins, matches].map((figure) => h("td", figure)),
  );

/** @type {View} */
export async function chartsPage({ parts: [id], query }) {
  const game = await gameInfo(id);
  const sort = query.get("sort") === "rating" ? "rating" : "points";
  const around = query.has("me") ? me()?.id : null;
  const rows = h("tbody");
  const more = await paged(
    rows,
    `/v1/charts/${game.id}`,
    { sort, around, limit: 50 },
    chartRow,
  ).catch((error) => {
    if (around && error instanceof Problem && error.status === 404) return null;
    throw error;
  });
  const link = (/** @type {Record<string, unknown>} */ wanted) =>
    address(`#/charts/${game.id}`, { sort, ...wanted });
  const none = empty(
    around ? "You are not on this chart yet. " : "Nobody is on this chart yet. ",
    h("a", { href: `#/queue/${game.id}` }, "Find a rival"),
    " for a rated match.",
  );
  const body = [
    heading(
      "Charts",
      "Rated matches between people. Every point leads back to a match that you can audit.",
      me() &&
        h("a.button", { href: link(around ? {} : { me: 1 }) }, around ? "Show the top" : "Find me"),
    ),
    h(
      "div.spread",
      await gameTabs(game, (other) => `#/charts/${other}?sort=${sort}`),
      tabs("Order", [
        [link({ sort: "points" }), "By points", sort === "points"],
        [link({ sort: "rating" }), "By rating", sort === "rating"],
      ]),
    ),
    h(
      "div.panel",
      more
        ? [
            dataTable(game.name, ["Rank", "Player", "Points", "Rating", "Wins", "Played"], rows),
            more,
          ]
        : none,
    ),
  ];
  return { title: "Charts", body };
}
