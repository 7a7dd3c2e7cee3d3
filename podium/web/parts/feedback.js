// Telling the visitor what happened: messages, questions, and empty or failed states.

import { h } from "../core/dom.js";
import { plainly } from "../core/plain-words.js";
import { ignoreStrayTaps } from "./taps.js";

const TOAST_MS = 6000;

/** @param {unknown} error */
export const explain = (error) => plainly(error instanceof Error ? error.message : String(error));

/** @type {(text: string, tone?: "bad") => void} */
export function toast(text, tone) {
  const note = h(`p.toast.${tone ?? ""}`, text);
  document.getElementById("toasts")?.replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * A button that ignores clicks until its work is done, and reports a failure.
 * @type {(style: string, label: Child, work: () => unknown) => HTMLElement}
 */
export function button(style, label, work) {
  const element = h(`button.${style}`, { type: "button", onclick }, label);
  async function onclick() {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      toast(explain(error), "bad");
    }
    element.ariaBusy = null;
  }
  return element;
}

/** @type {(question: string, consequence: string, verb: string, refusal?: string) => Promise<boolean>} */
export function confirmed(question, consequence, verb, refusal = "Cancel") {
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog", { "aria-label": question }, h("h2", question), h("p", consequence))
  );
  dialog.append(
    h(
      "div.row",
      button("", refusal, () => dialog.close()),
      button("primary", verb, () => dialog.close("yes")),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  ignoreStrayTaps(dialog);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** @type {(...children: Child[]) => HTMLElement} */
export const empty = (...children) => h("p.empty", ...children);

/** @param {string} text */
export const loading = (text) => h("p.loading", h("span.bars", h("i"), h("i"), h("i")), text);

/** @type {(title: string, lead?: Child, ...tools: Child[]) => HTMLElement} */
export const heading = (title, lead, ...tools) =>
  h("div.heading", h("div", h("h1", title), lead ? h("p.lead", lead) : null), h("div.row", tools));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const panel = (title, ...children) => h("section.panel", h("h2", title), children);

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    toast(`Copy this: ${text}`);
  }
}
