// "How to play", and the hints of a first match.

import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { recall, remember } from "../core/storage.js";
import { checkbox } from "./forms.js";
import { ignoreStrayTaps } from "./taps.js";

/** A hint that only a learner sees. @param {Child} text */
export const tip = (text) => h("p.tip", text);

/** Hints show until the player has seen a match of the game to its end. @param {string} game */
export const isLearning = (game) => !recall(`learnt.${game}`);

/** @type {(game: string, learning: boolean) => void} */
export function setLearning(game, learning) {
  remember(`learnt.${game}`, !learning);
  document.querySelector(".match.live")?.classList.toggle("learning", learning);
}

/** @type {(table: Table, rule: string | undefined) => Lesson | undefined} */
export const lessonOn = (table, rule) =>
  table.lessons?.().find(({ rules }) => rules.includes(rule ?? ""));

/** Opens at the lesson that covers `rule`, if one is given. @type {(game: string, table: Table, rule?: string) => void} */
export function openGuide(game, table, rule) {
  const sections = (table.lessons?.() ?? []).map(({ title, rules, picture, text }) =>
    h(
      rules.includes(rule ?? "") ? "section.asked" : "section",
      h("h3", title),
      picture && h("div.picture", { "aria-hidden": true }, picture),
      text.map((paragraph) => h("p", paragraph)),
    ),
  );
  const title = `How to play ${gameName(game)}`;
  const dialog = /** @type {HTMLDialogElement} */ (
    h(
      "dialog.guide",
      { "aria-label": title, onclose: () => dialog.remove() },
      h(
        "div.spread",
        h("h2", "How to play"),
        h("button.primary", { type: "button", onclick: () => dialog.close() }, "Close"),
      ),
      h(
        "div.lessons",
        { tabindex: 0, role: "region", "aria-label": "The rules" },
        sections,
        checkbox("Show hints while I play", {
          checked: isLearning(game),
          onchange: () => setLearning(game, !isLearning(game)),
        }),
      ),
    )
  );
  addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
  ignoreStrayTaps(dialog);
  dialog.querySelector(".asked")?.scrollIntoView();
}

/** @type {(game: string, table: Table) => Child} */
export const guideButton = (game, table) =>
  table.lessons &&
  h("button", { type: "button", onclick: () => openGuide(game, table) }, "How to play");
