// What a match asks of its visitor now: a choice, patience, or a look at the podium.

import { get, Problem } from "../core/api.js";
import { command } from "../core/commands.js";
import { fill, focus, h } from "../core/dom.js";
import { go } from "../core/navigation.js";
import { listed, seatNames } from "../core/words.js";
import { plainChoices } from "../games/plain.js";
import { timedOut, timeoutWarning } from "./countdown.js";
import { button, explain } from "./feedback.js";
import { lessonOn, openGuide } from "./guide.js";
import { offerNewCards } from "./new-cards.js";
import { podium } from "./seats.js";
import { ignoreStrayTaps } from "./taps.js";

/** @type {(match: Match, championship: string | null) => Child} */
function ending(match, championship) {
  const rematch = async () => {
    await offerNewCards(match);
    go(`#/match/${(await command(`/v1/matches/${match.id}/rematch`, { rotate: true })).id}`);
  };
  const onward = championship
    ? h("a.button.primary", { href: `#/championship/${championship}` }, "Back to the championship")
    : match.you !== null && button("primary", "Rematch", rematch);
  return [
    podium(match),
    h(
      "div.row",
      onward,
      h("a.button", { href: `#/replay/${match.id}` }, "Replay"),
      h("a.button", { href: `#/audit/${match.id}` }, "Audit"),
    ),
  ];
}

/** Why the visitor has no more to do, if they are out of the match. @type {(match: Match, table: Table) => string | null} */
function fateOf(match, table) {
  if (match.you === null) return null;
  if (timedOut(match, match.you)) return "You ran out of time too often, and are out.";
  return match.resigned.includes(match.you) ? "You resigned." : (table.fate?.(match) ?? null);
}

/** @param {Match} match */
function awaited(match) {
  if (match.result) return "The match is over";
  const others = match.to_act.filter((seat) => seat !== match.you);
  if (match.legal_actions.length || !others.length) return "Playing…";
  return `Waiting for ${listed(others.map((seat) => seatNames(match)[seat]))}`;
}

/**
 * `skip` asks the page to stop acting out the entries that it has yet to show.
 * @param {{game: string, table: Table, championship: string | null, clock: Element, skip: () => void}} parts
 */
export function turnPanel({ game, table, championship, clock, skip }) {
  const [controls, problem] = [h("div.stack"), h("p.problem", { role: "alert" })];
  const [whose, warning] = [h("strong"), h("p.warning", { role: "alert" })];
  const element = h(
    "section.panel.turn",
    { tabindex: -1, "aria-label": "The turn" },
    h("div.whose", whose, clock),
    warning,
    controls,
    problem,
    table.caption,
  );
  /** The controls for this decision are showing. They are not redrawn while other seats choose. @type {string | null} */
  let offered = null;
  /** The fate that is showing. Its button stays in place while the others play on. @type {string | null} */
  let announced = null;

  /** @param {Child[]} children */
  function present(...children) {
    fill(controls, children);
    ignoreStrayTaps(controls, table.board);
  }

  /** @type {Refuse} */
  function refuse(text, rule) {
    const link = { type: "button", onclick: () => openGuide(game, table, rule) };
    fill(
      problem,
      text,
      text && lessonOn(table, rule) && [" ", h("button.link", link, "See the rule")],
    );
  }

  /** @type {(match: Match) => Act} */
  const actIn = (match) => async (action) => {
    const { id, decision } = match;
    if (element.ariaBusy === "true" || offered !== decision) return;
    element.ariaBusy = "true";
    fill(problem);
    try {
      await command(`/v1/matches/${id}/actions`, { action, decision }, match);
    } catch (error) {
      if (offered !== decision) return;
      element.ariaBusy = null;
      refuse(explain(error), error instanceof Problem ? error.body.rule : undefined);
    }
  };

  /** Asks what each move means, and then offers them. @param {Match} match */
  async function offer(match) {
    const { id, decision } = match;
    element.ariaBusy = "true";
    fill(problem);
    try {
      /** @type {{decision: string | null, items: Choice[]}} */
      const reply = await get(`/v1/matches/${id}/choices`);
      // The match may have moved on meanwhile. Its stream then brings the next decision.
      if (offered !== decision || reply.decision !== decision) return;
      const [choices, act] = [reply.items, actIn(match)];
      const unknown = choices.filter(({ action }) => !table.handles.includes(action.type));
      present(table.offer(match, choices, act, refuse), plainChoices(unknown, act));
      // Someone who is reading the log would not see that their clock is running.
      if (element.getBoundingClientRect().top < 0) scrollTo(0, 0);
    } catch (error) {
      if (offered !== decision) return;
      present(h("button", { type: "button", onclick: () => offer(match) }, "Show my choices"));
      fill(problem, explain(error));
    }
    element.ariaBusy = null;
  }

  /** @type {(match: Match, fate: string | null) => void} */
  function standBy(match, fate) {
    if (match.result) present(fate && h("p.fate", fate), ending(match, championship));
    else if (!fate) fill(controls, match.you === null && h("p.hint", "You are watching live."));
    else if (fate !== announced)
      present(
        h("h2.fate", fate),
        h(
          "div.row",
          button("primary", "Skip to the result", skip),
          h("a.button", { href: "#/" }, "Back to the lobby"),
        ),
      );
    announced = fate;
  }

  return {
    element,
    clearProblem: () => void fill(problem),
    /** @type {(match: Match, open: boolean) => void} */
    show(match, open) {
      const decision = open && match.legal_actions.length ? match.decision : null;
      if (decision && decision === offered) return;
      const hadFocus = element.contains(document.activeElement);
      offered = decision;
      table.withdraw();
      element.ariaBusy = null;
      element.classList.toggle("yours", Boolean(decision));
      fill(whose, decision ? "Your turn" : awaited(match));
      fill(warning, timeoutWarning(match));
      fill(problem);
      standBy(match, fateOf(match, table));
      if (decision) offer(match);
      if (hadFocus) focus(element);
    },
  };
}
