// The player's place in the queue, as the lobby shows it.

import { send } from "../core/api.js";
import { gameName } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { refreshQueue } from "../core/inbox.js";
import { count, terms } from "../core/words.js";
import { button } from "./feedback.js";

/** @type {(entry: QueueEntry, label: string) => HTMLElement} */
export const leaveButton = ({ id }, label) =>
  button("", label, () => send("DELETE", `/v1/queue/${id}`).finally(refreshQueue));

/** @param {QueueEntry} entry */
export const queueRow = (entry) =>
  h(
    "li.item",
    h(
      "span.what",
      h("a", { href: `#/queue/${entry.game}` }, h("strong", gameName(entry.game))),
      h("span", `Waiting for ${count(entry.seats - 1, "rival")}`),
      h("small", terms(entry)),
    ),
    leaveButton(entry, "Leave"),
  );
