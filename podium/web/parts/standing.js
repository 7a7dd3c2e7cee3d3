// Where a player stands in one game's chart, and how their rating got there.

import { getPage, ifFound } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, ordinal } from "../core/words.js";
import { panel } from "./feedback.js";
import { ratingPlot } from "./plot.js";

const PLOTTED = 100;

/** @param {ChartRow} row */
export const ratingOf = ({ rating, provisional }) =>
  provisional ? h("abbr", { title: "Provisional" }, `${rating}?`) : rating;

/** @type {(label: string, value: Child) => HTMLElement} */
const figure = (label, value) => h("div", h("dt", label), h("dd", value));

/** Null if the player has no rated match of this game. @type {(player: string, game: GameInfo) => Promise<Child>} */
export async function standing(player, game) {
  /** @type {Page<RatingChange>} */
  const history = await getPage(`/v1/players/${player}/ratings`, { game: game.id, limit: PLOTTED });
  if (!history.items.length) return null;
  const chart = await ifFound(getPage(`/v1/charts/${game.id}`, { around: player, limit: 1 }));
  /** @type {ChartRow | undefined} */
  const row = chart?.items[0];
  if (!row)
    return panel(game.name, h("p.hint", "The operator has taken this player off the chart."));
  const changes = history.items.toReversed();
  const ratings = [changes[0].rating - changes[0].change, ...changes.map(({ rating }) => rating)];
  const span = `${history.next ? "the last " : ""}${count(changes.length, "match", "matches")}`;
  return panel(
    game.name,
    h(
      "dl.figures",
      figure("Rank", h("a", { href: `#/charts/${game.id}?around=${player}` }, ordinal(row.rank))),
      figure("Points", row.points),
      figure("Rating", ratingOf(row)),
      figure("Won", `${row.wins} of ${row.matches}`),
    ),
    ratingPlot(`Rating over ${span}`, ratings),
    row.provisional &&
      h("p.hint", "The rating is provisional, until five different rivals have been met."),
  );
}
