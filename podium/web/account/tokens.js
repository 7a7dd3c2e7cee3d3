// Everything that is signed in as you, and new tokens for scripts.

import { getAll, post, Problem, send } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { ago, day, listed, sentence } from "../core/words.js";
import { button, empty, panel, toast } from "../parts/feedback.js";
import { checkbox, field, form, select } from "../parts/forms.js";
import { copyBox } from "../parts/share.js";
import { SCOPES } from "./scopes.js";

const DAY_SECONDS = 86_400;

/** @param {Token} token */
function facts({ current, scopes, created_at, last_used_at, expires_at }) {
  const use = last_used_at ? `Last used ${ago(last_used_at)}` : "No use recorded";
  const everything = ["read", "play", "collect", "account"].every((each) => scopes.includes(each));
  return [
    current ? "This device" : use,
    `since ${day(created_at)}`,
    expires_at && `until ${day(expires_at)}`,
    !everything && `only ${listed(scopes)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @type {(token: Token, redraw: () => Promise<void>) => HTMLElement} */
function row(token, redraw) {
  const label = token.label ?? "No label";
  const signOut = button("", "Sign out", async () => {
    await send("DELETE", `/v1/me/tokens/${token.id}`).catch((error) => {
      // Another tab, or an attempt whose reply was lost, has done it already.
      if (!(error instanceof Problem && error.status === 404)) throw error;
    });
    toast(`“${label}” is signed out.`);
    await redraw();
  });
  signOut.ariaLabel = `Sign out ${label}`;
  return h(
    "li.item.token-row",
    h("span.what", h("strong", h("bdi", label)), h("small", facts(token))),
    !token.current && signOut,
  );
}

/** @param {() => Promise<void>} redraw */
function scriptsPanel(redraw) {
  const secret = h("div.stack", { role: "status" });
  /** @param {Record<string, string>} values */
  async function make({ label, days, ...ticked }) {
    const scopes = Object.keys(ticked);
    if (!scopes.length) throw new Error("Tick at least one thing that it may do.");
    const expires_in = Number(days) * DAY_SECONDS || null;
    const { token } = await post("/v1/me/tokens", { label: label.trim(), scopes, expires_in });
    const warning = "Copy it now: it is shown this once. Whoever has it can act as you.";
    fill(secret, h("p.success", warning), copyBox("Your new token", token));
    await redraw();
  }
  return panel(
    "A token for a script",
    form(
      "Make a token",
      make,
      field("Label", h("input", { name: "label", required: true, maxlength: 40 })),
      h(
        "fieldset",
        h("legend", "It may"),
        Object.entries(SCOPES).map(([name, words]) =>
          checkbox(`${sentence(name)}: ${words}`, { name, checked: name === "notify" }),
        ),
      ),
      field(
        "It lasts",
        select(
          "days",
          [
            [1, "a day"],
            [30, "30 days"],
            [365, "a year"],
            [0, "until it is signed out"],
          ],
          30,
        ),
      ),
    ),
    secret,
  );
}

export async function tokenPanels() {
  const [devices, apps] = [h("div"), h("div")];
  async function redraw() {
    /** @type {Token[]} */
    const tokens = await getAll("/v1/me/tokens");
    /** @param {boolean} ofApps */
    const rows = (ofApps) =>
      tokens.filter(({ app }) => Boolean(app) === ofApps).map((token) => row(token, redraw));
    const allowed = rows(true);
    fill(devices, h("ul.items", rows(false)));
    fill(apps, allowed.length ? h("ul.items", allowed) : empty("No app may act for you."));
  }
  await redraw();
  return {
    devices: panel("Devices and scripts", devices),
    apps: panel("Apps that you allowed", apps),
    scripts: scriptsPanel(redraw),
  };
}
