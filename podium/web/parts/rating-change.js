// Whether a result counted for the chart, and what it did to the visitor's rating.

import { getPage } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { me } from "../core/session.js";
import { count } from "../core/words.js";

/** @param {number} change */
const signed = (change) =>
  h(`span.${change < 0 ? "fall" : "rise"}`, `${change < 0 ? "−" : "+"}${Math.abs(change)}`);

/** @param {MatchSummary} match */
function whyNotCounted({ rated, seats, void: voided }) {
  if (voided) return "the operator has voided it";
  if (seats.length < 2) return "there was no rival";
  if (seats.some(({ player, bot }) => !player || bot)) return "only matches between people do";
  return rated ? null : "it was not rated";
}

/** @type {(match: Match) => Promise<RatingChange | undefined>} */
async function changeIn({ id, game, position }) {
  const query = { game, min_position: position };
  for (let cursor = null; ;) {
    /** @type {Page<RatingChange>} */
    const { items, next } = await getPage(`/v1/players/${me()?.id}/ratings`, { ...query, cursor });
    const found = items.find(({ match }) => match === id);
    if (found || !next || items.some((each) => each.position < position)) return found;
    cursor = next;
  }
}

/** @param {RatingChange} change */
const told = ({ rating, change, points }) =>
  change || points
    ? [
        ["Rating ", h("strong", rating), " (", signed(change), ")"],
        points > 0 && `, and ${count(points, "point")}`,
        ". ",
      ]
    : `Your rating stays at ${rating}: there was too little play to count. `;

/** @param {Match} match */
export function ratingChange(match) {
  const why = whyNotCounted(match);
  if (why) return h("p.counted.hint", `This does not count for the chart: ${why}.`);
  const link = (query = "") => h("a", { href: `#/charts/${match.game}${query}` }, "See the chart");
  const element = h("p.counted", "This was a rated match. ", link());
  if (match.seats.some(({ player }) => player === me()?.id))
    changeIn(match).then(
      (change) => change && fill(element, told(change), link("?me=1")),
      () => {},
    );
  return element;
}
