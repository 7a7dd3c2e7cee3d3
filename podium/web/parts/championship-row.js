// A championship in a list.

import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { ago, count, seatNames, spaced } from "../core/words.js";

/** @type {Record<string, string>} */
export const STATUSES = {
  waiting: "Taking entries",
  playing: "Under way",
  finished: "Finished",
  aborted: "Called off",
};

/** @param {Championship} championship */
export const kindOf = ({ game, format }) =>
  `${gameName(game)} ${format === "swiss" ? "Swiss" : spaced(format)}`;

/** @type {(championship: Championship, verb?: string) => HTMLElement} */
export function championshipRow(championship, verb) {
  const { id, name, status, entrants, seeding, fixtures_settled, fixtures_total } = championship;
  const kind = kindOf(championship);
  const names = seatNames({ seats: entrants }).filter(
    (_, entrant) => !seeding || !["open", "invite"].includes(entrants[entrant].type),
  );
  const field =
    status === "waiting"
      ? `${names.length} of ${count(entrants.length, "place")} taken`
      : count(names.length, "entrant");
  const progress = seeding
    ? field
    : `${fixtures_settled} of ${count(fixtures_total, "match", "matches")} played`;
  const details = [
    name && kind,
    championship.rated && "rated",
    progress,
    ago(championship.created_at),
  ];
  return h(
    "li",
    h(
      "a.item",
      { href: `#/championship/${id}`, "data-key": id },
      h(
        "span.what",
        h("strong", h("bdi", name ?? kind)),
        h("span", names.join(", ")),
        h("small", details.filter(Boolean).join(" · ")),
      ),
      h(`span.tag.${verb ? "urgent" : status}`, verb ?? STATUSES[status]),
    ),
  );
}
