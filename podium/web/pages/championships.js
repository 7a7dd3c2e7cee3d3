// The list of championships, and making one.

import { address } from "../core/api.js";
import { gameInfo } from "../core/catalogue.js";
import { command } from "../core/commands.js";
import { h, range } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { go } from "../core/navigation.js";
import { sentence } from "../core/words.js";
import { championshipRow } from "../parts/championship-row.js";
import { FORMATS } from "../parts/championship-terms.js";
import { empty, heading } from "../parts/feedback.js";
import { offerNewCards } from "../parts/new-cards.js";
import { checkbox, field, form, gameTabs, select, tabs } from "../parts/forms.js";
import { paged } from "../parts/lists.js";
import {
  clockField,
  contentIds,
  invitationFor,
  optionFields,
  ratedField,
  seatFields,
  seatsFrom,
  termsFrom,
} from "../parts/seating.js";
import { quickOptions, quickSeats } from "./lobby.js";

const [MOST_ENTRANTS, MOST_PLACES, MOST_ROUNDS] = [16, 256, 24];
const DAY_S = 86_400;
const SEASON =
  "If everyone fits into one match, it is a series that tours the tracks. If not, each pair meets in every round.";

/** @type {(from: number, to: number) => import("../parts/forms.js").Choice[]} */
const numbers = (from, to) => range(from, to).map((n) => [n, `${n}`]);

/** @type {(name: string, value: number, min: number) => HTMLElement} */
const placesInput = (name, value, min) =>
  h("input", { name, value, min, max: MOST_PLACES, type: "number", required: true });

/** @type {(game: GameInfo, format: string) => Child} */
function tournamentFields(game, format) {
  const largest = Math.min(game.max_seats, MOST_ENTRANTS);
  return [
    h(
      "div.fields",
      field("Places", placesInput("places", 16, 2)),
      game.bots.includes("casual") && field("Bots among them", placesInput("bots", 0, 0)),
      format === "heats" && field("Most at a table", select("table_size", numbers(3, largest), 4)),
      field(
        "Seeding",
        select("seeding", [
          ["rating", "By rating"],
          ["lot", "By lot"],
        ]),
      ),
    ),
    field(
      "Invite players",
      h("textarea", { name: "invited", rows: 3, autocapitalize: "none" }),
      "Optional: one name on each line. The other places go to whoever has the link.",
    ),
    field(
      "Starts at",
      h("input", { name: "starts_at", type: "datetime-local" }),
      "It starts then with whoever has entered. Leave this empty to start when it is full, or when you say.",
    ),
    checkbox("I play too", { name: "plays", checked: true }),
  ];
}

/** @type {(format: string, values: Record<string, string>) => Promise<object>} */
async function tournamentFrom(format, values) {
  const names = [...new Set(values.invited.split("\n").map((name) => name.trim()))].filter(Boolean);
  const [own, bots] = [Number("plays" in values), Number(values.bots ?? 0)];
  const free = Number(values.places) - own - names.length - bots;
  if (free < 0) throw new Error(`That needs ${Number(values.places) - free} places or more.`);
  return {
    format,
    entrants: [
      ...Array(own).fill({ type: "me" }),
      ...(await Promise.all(names.map(invitationFor))),
      ...Array(bots).fill({ type: "bot" }),
      ...Array(free).fill({ type: "open" }),
    ],
    seeding: values.seeding,
    table_size: values.table_size && Number(values.table_size),
    starts_at: values.starts_at ? new Date(values.starts_at).toISOString() : undefined,
  };
}

/** A `format` of null is a season. @type {(game: GameInfo, format: string | null) => Promise<Child>} */
async function newChampionship(game, format) {
  const tracks = contentIds(game, "track");
  /** @param {Record<string, string>} values */
  async function create(values) {
    const own = format
      ? await tournamentFrom(format, values)
      : { entrants: await seatsFrom(values) };
    // A knockout takes as many of its rounds as it needs.
    const rounds = range(0, Number(values.rounds ?? MOST_ROUNDS) - 1).map((round) => ({
      options: tracks.length ? { track: tracks[round % tracks.length] } : {},
    }));
    const open = Boolean(format) || Object.values(values).includes("open");
    await ensurePlayer();
    await offerNewCards(termsFrom(game, values));
    const { id } = await command("/v1/championships", {
      ...termsFrom(game, values),
      ...own,
      rounds,
      name: values.title.trim() || null,
      private: open && !("listed" in values),
    });
    go(`#/championship/${id}`);
  }
  /** @type {(id: string, kind: string | null) => string} */
  const href = (id, kind) => address(`#/championships/new/${id}`, { format: kind });
  return h(
    "div.narrow",
    heading("New championship", format ? FORMATS[format] : SEASON),
    await gameTabs(game, (other) => href(other, format)),
    tabs(
      "Format",
      [null, ...formatsOf(game)].map((each) => [
        href(game.id, each),
        sentence(each ?? "season"),
        each === format,
      ]),
    ),
    h(
      "div.panel",
      form(
        "Create the championship",
        create,
        field("Name", h("input", { name: "title", maxlength: 40 }), "Optional. Anyone can see it."),
        format
          ? tournamentFields(game, format)
          : await seatFields(game, quickSeats(game), 2, MOST_ENTRANTS),
        h(
          "div.fields",
          format !== "knockout" &&
            field(
              format === "heats" ? "Rounds, with the final" : "Rounds",
              select("rounds", numbers(format === "heats" ? 2 : 1, MOST_ROUNDS), format ? 4 : 3),
            ),
          optionFields(game, quickOptions(game), ["track", "grid"]),
          format ? clockField(undefined, DAY_S) : clockField("The usual"),
        ),
        ratedField(false),
        checkbox("List open places, for anyone to take", { name: "listed" }),
      ),
    ),
  );
}

/** @param {GameInfo} game */
const formatsOf = ({ min_seats, max_seats }) => [
  ...(min_seats <= 2 ? ["swiss", "knockout"] : []),
  ...(max_seats > 2 ? ["heats"] : []),
];

/** @type {View} */
export async function championshipsPage({ parts: [verb, id], query }) {
  if (verb === "new") {
    const game = await gameInfo(id);
    const format = formatsOf(game).find((each) => each === query.get("format")) ?? null;
    return { title: "New championship", body: await newChampionship(game, format) };
  }
  const rows = h("ul.items");
  const more = await paged(rows, "/v1/championships", { limit: 20 }, (each) =>
    championshipRow(each),
  );
  const body = [
    heading(
      "Championships",
      "Seasons, Swiss tournaments, knockouts and heats.",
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
