// What a match asks of its visitor now: a choice, patience, or a look at the podium.

import { get } from "../core/api.js";
import { command } from "../core/commands.js";
import { fill, focus, h } from "../core/dom.js";
import { go } from "../core/navigation.js";
import { listed, seatNames } from "../core/words.js";
import { plainChoices } from "../games/plain.js";
import { button, explain } from "./feedback.js";
import { offerNewCards } from "./new-cards.js";
import { podium } from "./seats.js";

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

/** @param {Match} match */
function waiting(match) {
  const names = match.legal_actions.length
    ? []
    : match.to_act.map((seat) => seatNames(match)[seat]);
  return [
    h("h2.waiting", names.length ? `Waiting for ${listed(names)}` : "Playing…"),
    match.you === null && h("p.hint", "You are watching live."),
  ];
}

/** @type {(table: Table, championship: string | null) => {element: HTMLElement, show(match: Match, open: boolean): void, clearProblem(): void}} */
export function turnPanel(table, championship) {
  const [controls, problem] = [h("div.stack"), h("p.problem", { role: "alert" })];
  const element = h(
    "section.panel.turn",
    { tabindex: -1, "aria-label": "Your turn" },
    controls,
    problem,
  );
  /** The controls for this decision are showing. They are not redrawn while other seats choose. @type {string | null} */
  let offered = null;

  /** @type {(match: Match) => Act} */
  const actIn = (match) => async (action) => {
    const { id, decision } = match;
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    fill(problem);
    try {
      await command(`/v1/matches/${id}/actions`, { action, decision }, match);
    } catch (error) {
      if (offered !== decision) return;
      element.ariaBusy = null;
      fill(problem, explain(error));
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
      fill(controls, table.offer(match, choices, act), plainChoices(unknown, act));
    } catch (error) {
      if (offered !== decision) return;
      const retry = { type: "button", onclick: () => offer(match) };
      fill(controls, h("h2", "Your move"), h("button", retry, "Show my choices"));
      fill(problem, explain(error));
    }
    element.ariaBusy = null;
  }

  return {
    element,
    clearProblem: () => void fill(problem),
    show(match, open) {
      const decision = open && match.legal_actions.length ? match.decision : null;
      if (decision && decision === offered) return;
      const hadFocus = element.contains(document.activeElement);
      offered = decision;
      table.withdraw();
      element.ariaBusy = null;
      element.classList.toggle("yours", Boolean(decision));
      fill(problem);
      fill(controls, match.result ? ending(match, championship) : waiting(match));
      if (decision) offer(match);
      if (hadFocus) focus(element);
    },
  };
}
