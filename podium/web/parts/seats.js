// A seat's colour and number, its row among the standings, and the podium.

import { h } from "../core/dom.js";
import { ordinal, seatNames } from "../core/words.js";
import { timedOut } from "./countdown.js";
import { playerLink } from "./lists.js";
import { ratingChange } from "./rating-change.js";

const COLOURS = 12;

/** @param {number} seat */
export const seatClass = (seat) => `seat-${seat % COLOURS}`;

/** @param {number} seat */
export const token = (seat) =>
  h(`span.token.${seatClass(seat)}`, { "aria-hidden": true }, seat + 1);

/** @type {(match: MatchSummary, seat: number) => HTMLElement} */
function nameOf(match, seat) {
  const { player, name } = match.seats[seat];
  return player ? playerLink(player, name) : h("bdi", seatNames(match)[seat]);
}

/** @type {(match: Match, seat: number, figure?: Child, ...details: Child[]) => HTMLElement} */
export const seatRow = (match, seat, figure, ...details) =>
  h(
    `li.seat.${match.to_act.includes(seat) ? "acting" : ""}`,
    { "data-person": match.seats[seat].type === "player" && seat !== match.you ? seat : null },
    token(seat),
    h(
      "span.who",
      nameOf(match, seat),
      seat === match.you && h("span.tag", "you"),
      match.resigned.includes(seat) &&
        h("span.tag", timedOut(match, seat) ? "timed out" : "resigned"),
    ),
    h("span.figure", figure),
    details.length > 0 && h("span.details", details),
  );

/** @type {Record<string, string>} */
const REASONS = {
  resigned: "By resignation.",
  timeout: "Ended by a time-out.",
  limit: "Stopped before the finish.",
};

/** @param {Match} match */
export function podium(match) {
  const places = match.result?.podium ?? [];
  const mine = places.find(({ seat }) => seat === match.you);
  const winners = places.filter(({ place }) => place === 1);
  let verdict = winners.length > 1 ? "A tie" : `${seatNames(match)[winners[0]?.seat]} wins`;
  if (mine && winners.length === 1)
    verdict = mine.place === 1 ? "You win!" : `You finish ${ordinal(mine.place)}`;
  return [
    h("h2", verdict),
    REASONS[match.result?.reason ?? ""] && h("p.hint", REASONS[match.result?.reason ?? ""]),
    ratingChange(match),
    h(
      "ol.podium",
      places
        .slice(0, 3)
        .map(({ seat, place }) =>
          h(`li.place-${place}`, token(seat), nameOf(match, seat), h("span.step", place)),
        ),
    ),
  ];
}
