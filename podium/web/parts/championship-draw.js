// A championship's matches: a calendar, a tournament's rounds, or a knockout's bracket.

import { h, range } from "../core/dom.js";
import { listed, ordinal, sentence, titled } from "../core/words.js";

/** @typedef {Championship["fixtures"][number]} Fixture */
/** @typedef {{championship: Championship, names: string[], places: Map<string, number>}} Draw */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @type {(championship: Championship, fixture: Fixture) => string | null} */
const linkTo = ({ id }, { match, status }) =>
  match && (status === "playing" ? `#/match/${match}?championship=${id}` : `#/replay/${match}`);

/** @type {(championship: Championship, round: number) => string} */
function venue({ rounds }, round) {
  const { track } = rounds[round].options;
  return track ? `: ${titled(track)}` : "";
}

/** @param {Draw} draw */
function calendar({ championship, names, places }) {
  const { fixtures, format, reason } = championship;
  /** @type {Record<string, string>} */
  const labels = { finished: "Replay", scheduled: reason ? "Not played" : "Scheduled" };
  return h(
    "ul.items.across",
    fixtures.map((each) => {
      const { fixture, round, entrants, status } = each;
      const winners = entrants.filter((entrant) => places.get(`${fixture} ${entrant}`) === 1);
      const href = linkTo(championship, each);
      return h(
        "li",
        h(
          href ? "a.item" : "div.item",
          { href, "data-key": `fixture-${fixture}` },
          h(
            "span.what",
            h("strong", `Round ${round + 1}${venue(championship, round)}`),
            format === "round_robin" &&
              h("span", entrants.map((entrant) => names[entrant]).join(" v ")),
            winners.length > 0 && h("small", `First: ${listed(winners.map((n) => names[n]))}`),
          ),
          h(`span.tag.${status}`, labels[status] ?? sentence(status)),
        ),
      );
    }),
  );
}

/** @type {(draw: Draw, fixture: Fixture) => string} */
function caption({ championship, places }, { fixture, entrants, status, replay_of }) {
  if (status === "walkover") return entrants.length === 1 ? "Bye" : "Walkover";
  if (status === "playing") return championship.reason ? "Not counted" : "Live";
  const drawn = entrants.every((entrant) => places.get(`${fixture} ${entrant}`) === 1);
  if (replay_of === undefined) return drawn ? "Drawn" : "Finished";
  return drawn ? "Drawn again: the better seed goes on" : "Second match";
}

/** One match, with a line for each entrant. @type {(draw: Draw, fixture: Fixture) => HTMLElement} */
function card(draw, each) {
  const { championship, names, places } = draw;
  const { fixture, entrants, replay_of } = each;
  const { you, format, fixtures } = championship;
  const placeOf = (/** @type {number} */ entrant) => places.get(`${fixture} ${entrant}`) ?? 0;
  const { through } = fixtures[replay_of ?? fixture];
  const href = linkTo(championship, each);
  const lines = entrants
    .toSorted((a, b) => (format === "heats" ? placeOf(a) - placeOf(b) : 0))
    .map((entrant) => {
      const won = format === "knockout" ? through === entrant : placeOf(entrant) === 1;
      const number = format === "knockout" ? championship.entrants[entrant].seed : null;
      return h(
        `span.line.${won ? "won" : ""}.${entrant === you ? "mine" : ""}`,
        number && h("small", { title: "Seed" }, number),
        h("bdi", names[entrant]),
        format === "heats"
          ? placeOf(entrant) > 0 && h("span", ordinal(placeOf(entrant)))
          : won && h("span", { role: "img", "aria-label": "won" }, "✓"),
      );
    });
  return h(
    `${href ? "a" : "div"}.fixture.${each.status}`,
    { href, "data-key": `fixture-${fixture}` },
    lines,
    h("small", caption(draw, each)),
  );
}

/** The newest round comes first. @param {Draw} draw */
function roundByRound(draw) {
  const { championship } = draw;
  const last = championship.fixtures.at(-1)?.round ?? -1;
  return range(0, last)
    .reverse()
    .map((round) => {
      const own = championship.fixtures.filter((fixture) => fixture.round === round);
      return [
        h("h3", own[0].final ? "Final" : `Round ${round + 1}`, venue(championship, round)),
        h(
          "div.tables",
          own.map((fixture) => card(draw, fixture)),
        ),
      ];
    });
}

/** A column for each round, with rounds still to come drawn empty. @param {Draw} draw */
function bracket(draw) {
  const { fixtures } = draw.championship;
  const ties = fixtures.filter(({ replay_of }) => replay_of === undefined);
  const depth = Math.log2(ties.filter(({ round }) => round === 0).length);
  const columns = range(0, depth).map((round) => {
    const own = ties.filter((tie) => tie.round === round);
    const before = ties.filter((tie) => tie.round === round - 1);
    const slots = range(0, 2 ** (depth - round) - 1).map((slot) => {
      const tie = own[slot];
      if (tie) {
        const again = fixtures.find(({ replay_of }) => replay_of === tie.fixture);
        return h("li", card(draw, tie), again && card(draw, again));
      }
      const coming = [0, 1].map((side) => before[2 * slot + side]?.through);
      const lines = coming.map((n) => h("span.line", h("bdi", draw.names[n ?? -1] ?? "…")));
      return h("li", h("div.fixture", lines, h("small", "To come")));
    });
    return h("div", h("h3", LAST_ROUNDS[depth - round] ?? `Round ${round + 1}`), h("ol", slots));
  });
  return h("div.scroll.bracket", { tabindex: 0, role: "group", "aria-label": "Bracket" }, columns);
}

/** @type {(championship: Championship, names: string[]) => Child} */
export function drawOf(championship, names) {
  const places = new Map(
    championship.standings.flatMap(({ entrant, matches }) =>
      matches.map(({ fixture, place }) => [`${fixture} ${entrant}`, place]),
    ),
  );
  const draw = { championship, names, places };
  if (!championship.seeding) return calendar(draw);
  return championship.format === "knockout" ? bracket(draw) : roundByRound(draw);
}
