// Labelled fields, and forms that keep what was typed when they are refused.

import { games } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { explain } from "./feedback.js";

/** @typedef {[value: string | number, label: string]} Choice */

/** @type {(label: string, control: Child, hint?: string) => HTMLElement} */
export const field = (label, control, hint) =>
  h("label.field", h("span", label), control, hint && h("small", hint));

/** @type {(name: string, choices: Choice[], chosen?: unknown, attributes?: Record<string, unknown>) => HTMLSelectElement} */
export const select = (name, choices, chosen, attributes) =>
  /** @type {HTMLSelectElement} */ (
    h(
      "select",
      { name, ...attributes },
      choices.map(([value, label]) =>
        h("option", { value, selected: `${value}` === `${chosen}` }, label),
      ),
    )
  );

/** @type {(label: string, attributes: Record<string, unknown>) => HTMLElement} */
export const checkbox = (label, attributes) =>
  h("label.check", h("input", { type: "checkbox", ...attributes }), label);

/** @type {(element: HTMLElement) => Record<string, string>} */
export const valuesOf = (element) =>
  Object.fromEntries(
    [...new FormData(/** @type {HTMLFormElement} */ (element))].map(([name, value]) => [
      name,
      `${value}`,
    ]),
  );

/** @type {(verb: string, submit: (values: Record<string, string>) => unknown, ...fields: Child[]) => HTMLElement} */
export function form(verb, submit, ...fields) {
  const problem = h("p.problem", { role: "alert" });
  const go = h("button.primary", verb);
  const element = h("form", { onsubmit }, fields, problem, go);
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (go.ariaBusy === "true") return;
    go.ariaBusy = "true";
    fill(problem);
    try {
      await submit(valuesOf(element));
    } catch (error) {
      fill(problem, explain(error));
    }
    go.ariaBusy = null;
  }
  return element;
}

/** @type {(label: string, links: [href: string, text: string, current: boolean][]) => HTMLElement} */
export const tabs = (label, links) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    links.map(([href, text, current]) =>
      h("a", { href, "aria-current": current ? "page" : null }, text),
    ),
  );

/** @type {(current: GameInfo, href: (game: string) => string) => Promise<HTMLElement>} */
export const gameTabs = async (current, href) =>
  tabs(
    "Game",
    (await games()).map(({ id, name }) => [href(id), name, id === current.id]),
  );
