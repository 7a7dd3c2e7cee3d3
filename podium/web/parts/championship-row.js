// A championship in a list.

import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { ago, count, seatNames, sentence } from "../core/words.js";

/** @type {Record<string, string>} */
export const STATUSES = {
  waiting: "Taking entries",
  playing: "Under way",
  finished: "Finished",
  aborted: "Called off",
};

/** @type {(championship: Championship, verb?: string) => HTMLElement} */
export const championshipRow = (
  { id, game, format, status, entrants, fixtures_settled, fixtures_total, created_at },
  verb,
) =>
  h(
    "li",
    h(
      "a.item",
      { href: `#/championship/${id}`, "data-key": id },
      h(
        "span.what",
        h("strong", gameName(game)),
        h("span", seatNames({ seats: entrants }).join(", ")),
        h(
          "small",
          `${sentence(format)} · ${fixtures_settled} of ${count(fixtures_total, "match", "matches")} played · ${ago(created_at)}`,
        ),
      ),
      h(`span.tag.${verb ? "urgent" : status}`, verb ?? STATUSES[status]),
    ),
  );
