// The fields that a new match and a new championship share: who plays, and on what terms.

import { getPage } from "../core/api.js";
import { contentOf } from "../core/catalogue.js";
import { h, range } from "../core/dom.js";
import { me } from "../core/session.js";
import { duration, sentence, titled } from "../core/words.js";
import { checkbox, field, select } from "./forms.js";
import { token } from "./seats.js";

/** @typedef {import("./forms.js").Choice} Choice */

const CLOCKS = [15, 30, 60, 300, 86_400];
/** Strangers get this many seconds for a move, unless they choose another clock. */
export const STRANGERS_CLOCK = 60;
const LEVELS = ["introductory", "intermediate", "advanced"];
const LONGEST_LIST = 20;

/** The content that an option names. @type {(game: GameInfo, option: string) => string[]} */
export const contentIds = (game, option) =>
  game.content
    .filter(({ kind }) => kind === (option === "set" ? "cards" : option))
    .map(({ id }) => id);

/**
 * A field for each option in the game's schema that leaves a choice.
 * @type {(game: GameInfo, chosen?: Record<string, unknown>, except?: string[]) => Child}
 */
export function optionFields(game, chosen = {}, except = []) {
  return Object.entries(game.options.properties ?? {}).map(([name, schema]) => {
    const [key, value, { minimum = 0, maximum = Infinity }] = [
      `option.${name}`,
      chosen[name] ?? schema.default,
      schema,
    ];
    const ids = contentIds(game, name);
    if (except.includes(name) || ids.length === 1) return null;
    /** @type {Choice[]} */
    let choices = ids.map((id) => [id, titled(id)]);
    if (schema.enum)
      choices = schema.enum
        .toSorted((a, b) => LEVELS.indexOf(a) - LEVELS.indexOf(b))
        .map((id) => [id, sentence(`${id}`)]);
    if (schema.type === "boolean")
      choices = [
        ["true", "Yes"],
        ["false", "No"],
      ];
    if (schema.type === "integer" && maximum - minimum < LONGEST_LIST)
      choices = range(minimum, maximum).map((n) => [n, `${n}`]);
    const type = schema.type === "integer" ? "number" : "text";
    return field(
      sentence(name),
      choices.length
        ? select(key, choices, value)
        : h("input", { name: key, type, value, min: schema.minimum, max: schema.maximum }),
    );
  });
}

/**
 * Without `noClock`, the label for having none, a clock must be chosen.
 * @type {(noClock?: string, seconds?: number) => HTMLElement}
 */
export const clockField = (noClock, seconds = STRANGERS_CLOCK) =>
  field(
    "Clock",
    select(
      "clock",
      [
        ...(noClock ? [/** @type {Choice} */ (["", noClock])] : []),
        ...CLOCKS.map((each) => /** @type {Choice} */ ([each, `${duration(each)} a move`])),
      ],
      noClock ? "" : seconds,
    ),
  );

/** @param {boolean} checked */
export const ratedField = (checked) =>
  checkbox("Rated: counts for the charts if only people play", { name: "rated", checked });

/** @type {(game: GameInfo, values: Record<string, string>) => {game: string, options: Record<string, unknown>, rated: boolean, clock?: object}} */
export function termsFrom(game, values) {
  const options = Object.entries(game.options.properties ?? {}).flatMap(([name, { type }]) => {
    const text = values[`option.${name}`];
    return text
      ? [[name, type === "integer" ? Number(text) : type === "boolean" ? text === "true" : text]]
      : [];
  });
  const clock = values.clock ? { seconds_per_decision: Number(values.clock) } : undefined;
  return { game: game.id, options: Object.fromEntries(options), rated: "rated" in values, clock };
}

/** @type {(game: GameInfo) => Promise<Choice[]>} */
async function sitters(game) {
  /** @type {{id: string, name: string}[]} */
  const drivers = game.historical_seats
    ? (await contentOf(game, "drivers", game.options.properties?.drivers?.default)).drivers
    : [];
  return /** @type {Choice[]} */ ([
    ["me", "You"],
    ["open", "Anyone with the link"],
    ["invite", "A player, by name"],
    ...game.bots.map((level) => [`bot:${level}`, `${sentence(level)} bot`]),
    ...(drivers.length ? [["historical", "Any historical driver"]] : []),
    ...drivers.map(({ id, name }) => [`historical:${id}`, name]),
  ]);
}

/**
 * A list of seats that can grow and shrink. `seatsFrom` reads it.
 * @type {(game: GameInfo, kinds: string[], least: number, most: number, invitee?: string | null) => Promise<HTMLElement>}
 */
export async function seatFields(game, kinds, least, most, invitee) {
  const choices = await sitters(game);
  const rows = h("div.seating");
  const add = h(
    "button",
    { type: "button", onclick: () => addSeat(kinds[kinds.length - 1]) },
    "Add a seat",
  );
  const remove = h(
    "button.quiet",
    { type: "button", onclick: () => (rows.lastElementChild?.remove(), limit()) },
    "Remove the last",
  );
  function limit() {
    add.toggleAttribute("disabled", rows.childElementCount >= most);
    remove.toggleAttribute("disabled", rows.childElementCount <= least);
  }
  /** @param {string} kind */
  function addSeat(kind) {
    const seat = rows.childElementCount;
    const name = h("input", {
      name: `name.${seat}`,
      value: invitee,
      maxlength: 40,
      placeholder: "Their name",
      "aria-label": `Name for seat ${seat + 1}`,
      hidden: kind !== "invite",
    });
    const picker = select(`seat.${seat}`, choices, kind, {
      "aria-label": `Seat ${seat + 1}`,
      onchange: () => (name.hidden = picker.value !== "invite"),
    });
    rows.append(h("div", token(seat), picker, name));
    limit();
  }
  kinds.forEach(addSeat);
  return h("fieldset", h("legend", "Seats"), rows, least < most && h("div.row", add, remove));
}

/** @param {string} name */
export async function invitationFor(name) {
  const [found] = (await getPage("/v1/players", { name })).items;
  if (!found)
    throw new Error(`Nobody here is called “${name}”. Check the name, or send them a link.`);
  if (found.id === me()?.id) throw new Error(`“${name}” is you, and you need no invitation.`);
  return { type: "invite", player: found.id };
}

/** @type {(values: Record<string, string>) => Promise<object[]>} */
export function seatsFrom(values) {
  const kinds = Object.keys(values)
    .filter((key) => key.startsWith("seat."))
    .map((key) => values[key]);
  return Promise.all(
    kinds.map(async (kind, seat) => {
      const [type, detail] = kind.split(":");
      if (type !== "invite") return { type, [type === "bot" ? "level" : "driver"]: detail };
      const name = values[`name.${seat}`].trim();
      if (!name) throw new Error(`Give a name for seat ${seat + 1}.`);
      return invitationFor(name);
    }),
  );
}
