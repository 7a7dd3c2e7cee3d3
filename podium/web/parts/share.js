// A link to pass on, or other text to copy.

import { h } from "../core/dom.js";
import { absolute } from "../core/navigation.js";
import { button, copy } from "./feedback.js";

/** @type {(label: string, value: string, verb?: string) => HTMLElement} */
export const copyBox = (label, value, verb = "Copy") =>
  h(
    "div.share",
    h("input", { readonly: true, value, "aria-label": label }),
    button("", verb, () => copy(value)),
  );

/** @param {string} hash */
export const shareBox = (hash) => copyBox("Link to share", absolute(hash), "Copy link");
