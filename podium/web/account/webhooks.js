// The addresses that are told of your turns, challenges, results and championships.

import { get, getAll, post, Problem, send } from "../core/api.js";
import { fill, h, pause } from "../core/dom.js";
import { ago, listed, sentence } from "../core/words.js";
import { button, confirmed, empty, panel } from "../parts/feedback.js";
import { checkbox, field, form } from "../parts/forms.js";
import { copyBox } from "../parts/share.js";

/** @typedef {{type: string, at: string, error: string | null, retry_at: string | null}} Attempt */

const EVENTS = ["turn", "challenge", "result", "championship"];
const LOOKS = 30;
const PAUSE_MS = 500;

/** @param {Attempt} attempt */
const outcome = ({ type, at, error, retry_at }) =>
  h(
    "small",
    `${sentence(type)}, ${ago(at)}: ${error ?? "Delivered."}`,
    retry_at && " It will be tried again.",
  );

/** @type {(webhook: {id: string, url: string, events: string[], app: string | null}, gone: () => Promise<void>) => HTMLElement} */
function row({ id, url, events, app }, gone) {
  const path = `/v1/me/webhooks/${id}`;
  const history = h("div.what", { role: "status" });
  async function showAttempts() {
    /** @type {{items: Attempt[]}} */
    const { items } = await get(`${path}/attempts`);
    fill(history, items.length ? items.map(outcome) : h("small", "Nothing has been tried yet."));
    return items;
  }
  async function test() {
    const asked = Date.parse((await post(`${path}/test`, {})).timestamp);
    for (let look = 0; look < LOOKS && history.isConnected; look++) {
      await pause(PAUSE_MS);
      const attempts = await showAttempts();
      if (attempts.some(({ type, at }) => type === "test" && Date.parse(at) >= asked)) return;
    }
  }
  async function remove() {
    if (!(await confirmed("Delete this webhook?", "It is sent nothing more.", "Delete"))) return;
    await send("DELETE", path).catch((error) => {
      // Another tab, or an attempt whose reply was lost, has done it already.
      if (!(error instanceof Problem && error.status === 404)) throw error;
    });
    await gone();
  }
  return h(
    "li.item.token-row",
    h(
      "div.what",
      h("strong", h("bdi", url)),
      h("small", sentence(listed(events))),
      app && h("small", "For all who allow the app ", h("code", app)),
      h(
        "div.row",
        button("", "Test", test),
        button("", "Attempts", showAttempts),
        button("danger", "Delete", remove),
      ),
      history,
    ),
  );
}

export async function webhooksPanel() {
  const list = h("div");
  const secret = h("div.stack", { role: "status" });
  async function redraw() {
    fill(secret);
    const rows = (await getAll("/v1/me/webhooks")).map((webhook) => row(webhook, redraw));
    fill(list, rows.length ? h("ul.items", rows) : empty("You have none."));
  }
  /** @param {Record<string, string>} values */
  async function add({ url, app, ...ticked }) {
    const events = Object.keys(ticked);
    if (!events.length) throw new Error("Tick at least one thing to be told of.");
    const made = await post("/v1/me/webhooks", { url, events, app: app.trim() || null });
    /** @type {HTMLFormElement} */ (adding).reset();
    try {
      await redraw();
    } finally {
      const warning = "Copy it now: it is shown this once. It signs every message.";
      fill(secret, h("p.success", warning), copyBox("The webhook's secret", made.secret));
    }
  }
  const adding = form(
    "Add the webhook",
    add,
    field(
      "Address to call",
      h("input", { name: "url", type: "url", required: true, maxlength: 2000 }),
      "Signing out on this device deletes it. To keep one, add it with a script's token.",
    ),
    field(
      "Client id, if it is for an app of yours",
      h("input", { name: "app", maxlength: 64, autocapitalize: "none" }),
      "It then hears of every player who allows the app, and lasts as long as the app.",
    ),
    h(
      "fieldset",
      h("legend", "Tell it of each"),
      EVENTS.map((name) => checkbox(sentence(name), { name, checked: true })),
    ),
  );
  await redraw();
  return panel("Webhooks", list, adding, secret);
}
