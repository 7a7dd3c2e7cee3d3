// The list of championships, and making one.

import { gameInfo } from "../core/catalogue.js";
import { command } from "../core/commands.js";
import { h, range } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { go } from "../core/navigation.js";
import { championshipRow } from "../parts/championship-row.js";
import { empty, heading } from "../parts/feedback.js";
import { offerNewCards } from "../parts/new-cards.js";
import { field, form, gameTabs, select } from "../parts/forms.js";
import { paged } from "../parts/lists.js";
import {
  clockField,
  contentIds,
  optionFields,
  ratedField,
  seatFields,
  seatsFrom,
  termsFrom,
} from "../parts/seating.js";
import { quickOptions, quickSeats } from "./lobby.js";

const [MOST_ENTRANTS, MOST_ROUNDS] = [16, 24];

/** @param {GameInfo} game */
async function newChampionship(game) {
  const tracks = contentIds(game, "track");
  /** @param {Record<string, string>} values */
  async function create(values) {
    const entrants = await seatsFrom(values);
    const rounds = range(0, Number(values.rounds) - 1).map((round) => ({
      options: tracks.length ? { track: tracks[round % tracks.length] } : {},
    }));
    await ensurePlayer();
    await offerNewCards(termsFrom(game, values));
    go(
      `#/championship/${(await command("/v1/championships", { ...termsFrom(game, values), entrants, rounds })).id}`,
    );
  }
  return h(
    "div.narrow",
    heading(
      "New championship",
      "If everyone fits into one match, it is a series that tours the tracks. If not, each pair meets in every round.",
    ),
    await gameTabs(game, (other) => `#/championships/new/${other}`),
    h(
      "div.panel",
      form(
        "Create the championship",
        create,
        await seatFields(game, quickSeats(game), 2, MOST_ENTRANTS),
        h(
          "div.fields",
          field(
            "Rounds",
            select(
              "rounds",
              range(1, MOST_ROUNDS).map((n) => [n, `${n}`]),
              3,
            ),
          ),
          optionFields(game, quickOptions(game), ["track", "grid"]),
          clockField("The usual"),
        ),
        ratedField(false),
      ),
    ),
  );
}

/** @type {View} */
export async function championshipsPage({ parts: [verb, game] }) {
  if (verb === "new")
    return { title: "New championship", body: await newChampionship(await gameInfo(game)) };
  const rows = h("ul.items");
  const more = await paged(rows, "/v1/championships", { limit: 20 }, (each) =>
    championshipRow(each),
  );
  const body = [
    heading(
      "Championships",
      "A run of matches with one points table.",
      h("a.button.primary", { href: "#/championships/new" }, "New championship"),
    ),
    h(
      "div.panel",
      more
        ? [rows, more]
        : empty("There is none yet. Start a season against friends, bots or the great drivers."),
    ),
  ];
  return { title: "Championships", body };
}
