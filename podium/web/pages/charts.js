// Each game's chart.

import { gameInfo } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { address, Problem } from "../core/api.js";
import { empty, heading } from "../parts/feedback.js";
import { gameTabs, tabs } from "../parts/forms.js";
import { dataTable, medal, paged, playerLink } from "../parts/lists.js";

/** @param {{rank: number, player: string, name: string | null, points: number, wins: number, matches: number, rating: number, provisional: boolean}} row */
const chartRow = ({ rank, player, name, points, wins, matches, rating, provisional }) =>
  h(
    player === me()?.id ? "tr.mine" : "tr",
    h("td", medal(rank)),
    h("th", { scope: "row" }, playerLink(player, name)),
    [
      points,
      provisional ? h("abbr", { title: "Provisional" }, `${rating}?`) : rating,
      wins,
      matches,
    ].map((figure) => h("td", figure)),
  );

/** @type {View} */
export async function chartsPage({ parts: [id], query }) {
  const game = await gameInfo(id);
  const sort = query.get("sort") === "rating" ? "rating" : "points";
  const around = query.has("me") ? me()?.id : null;
  const established = query.has("established") ? 1 : null;
  const rows = h("tbody");
  const more = await paged(
    rows,
    `/v1/charts/${game.id}`,
    { sort, around, provisional: !established, limit: 50 },
    chartRow,
  ).catch((error) => {
    if (around && error instanceof Problem && error.status === 404) return null;
    throw error;
  });
  const link = (/** @type {Record<string, unknown>} */ wanted) =>
    address(`#/charts/${game.id}`, { sort, established, ...wanted });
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
      "div.panel",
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
