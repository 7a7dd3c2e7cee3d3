// Formula Elf's events as sentences.

import { count, listed, ordinal } from "../core/words.js";
import { plainEvent } from "./plain.js";

/** @type {Record<string, (event: Tagged, who: string, names: string[]) => string | null>} */
const SENTENCES = {
  lined_up: ({ order }, _, names) =>
    `The grid: ${listed(order.map((/** @type {number} */ seat) => names[seat]))}.`,
  round_started: ({ round }) => `Round ${round}.`,
  gear_chosen: (_, who) => `${who} picks a gear.`,
  gears_revealed: ({ gears }, _, names) =>
    `Gears: ${names.flatMap((name, seat) => (gears[seat] ? `${name} in ${ordinal(gears[seat])}` : [])).join(", ")}.`,
  gears_returned: (_, who) => `${who} takes back four gear cards.`,
  turn_started: () => null,
  dice_rolled: ({ faces, kept }, who) =>
    `${who} ${kept.length ? `keeps ${kept.join(" ")} and ` : ""}rolls ${faces.join(" ")}.`,
  die_removed: () => "A 1 is set aside.",
  boost_changed: ({ boost }) => `Boost is now ${boost}.`,
  bumped: ({ by }, who, names) => `${names[by]} bumps ${who}.`,
  moved: ({ path, spun }, who) =>
    `${who} drives ${count(path.length, "space")}${spun ? " and spins out" : ""}.`,
  vroom_offered: () => null,
  vroom_answered: ({ taken }, who) =>
    taken ? `Vroom! ${who} takes another turn.` : `${who} saves the Boost.`,
  placed: ({ place, resigned }, who) =>
    `${who} ${resigned ? "is placed" : "finishes"} ${ordinal(place)}.`,
};

/** @type {Table["describe"]} */
export function describeElf(event, names) {
  const tell = SENTENCES[event.type.replace("elf.", "")];
  return tell ? tell(event, names[event.seat], names) : plainEvent(event, names);
}
