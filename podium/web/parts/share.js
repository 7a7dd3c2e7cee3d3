// A link to pass on.

import { h } from "../core/dom.js";
import { absolute } from "../core/navigation.js";
import { button, copy } from "./feedback.js";

/** @param {string} hash */
export const shareBox = (hash) =>
  h(
    "div.share",
    h("input", { readonly: true, value: absolute(hash), "aria-label": "Link to share" }),
    button("", "Copy link", () => copy(absolute(hash))),
  );
