// What an entrant agrees to, and what the organiser has done since.

import { h } from "../core/dom.js";
import { count, duration, listed, personName, sentence, titled } from "../core/words.js";

/** @type {Record<string, string>} */
export const FORMATS = {
  series: "Everyone meets in one match each round.",
  round_robin: "Each pair meets once in every round.",
  swiss: "Each round you meet a new rival with about your score. Nobody is knocked out.",
  knockout: "The loser is out. A draw is played once more, and then the better seed goes on.",
  heats: "The tables are mixed again each round, and the best meet in a final.",
};

/** @param {string} instant */
const moment = (instant) =>
  new Date(instant).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Each option, with every value that it has in some round. @param {Championship} championship */
function options({ rounds }) {
  return Object.keys(rounds[0].options).map((name) => {
    const values = new Set(rounds.map((round) => round.options[name] ?? "none"));
    const words = [...values].map((value) =>
      typeof value === "boolean" ? (value ? "Yes" : "No") : titled(`${value}`),
    );
    return [sentence(name), listed(words)];
  });
}

/** @param {Championship} championship */
export function termsList(championship) {
  const { format, rated, clock, rounds, points, seeding, table_size, starts_at } = championship;
  const waiting = championship.status === "waiting";
  const when = starts_at ? moment(starts_at) : "Once every place is taken";
  const rows = [
    ["Format", FORMATS[format]],
    ["Rated", rated ? "Yes: matches among people count for the charts" : "No"],
    ["Clock", clock ? `${duration(clock.seconds_per_decision)} a move` : "None"],
    ["Starts", waiting && `${when}${seeding ? ", or sooner if the organiser says" : ""}`],
    ["Rounds", `${seeding && format !== "heats" ? "Up to " : ""}${rounds.length}`],
    ["Tables", table_size && `Up to ${count(table_size, "entrant")}`],
    ["Seeding", seeding && `By ${seeding}`],
    ...options(championship),
    ["Points", format !== "knockout" && `${points.join(", ")}, by place`],
  ];
  return h(
    "dl.terms",
    rows.filter(([, text]) => text).map(([name, text]) => [h("dt", name), h("dd", text)]),
  );
}

/** @param {Championship} championship */
export const actsList = ({ acts = [] }) =>
  h(
    "ul.items",
    acts.map(({ act, at, player, name }) => {
      const what = {
        started: "Started it",
        removed: ["Removed ", h("bdi", player ? personName(name) : "a bot")],
        called_off: "Called it off",
      }[act];
      return h("li", h("div.item", h("span.what", h("span", what), h("small", moment(at)))));
    }),
  );
