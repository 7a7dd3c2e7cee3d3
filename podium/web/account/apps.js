// The apps that you have registered, for other players to allow.

import { getAll, post, send } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { button, confirmed, panel } from "../parts/feedback.js";
import { field, form } from "../parts/forms.js";

export async function registeredAppsPanel() {
  const list = h("ul.items");
  /** @param {{id: string, name: string, redirect_uris: string[]}} app */
  const row = ({ id, name, redirect_uris }) =>
    h(
      "li.item.token-row",
      h(
        "span.what",
        h("strong", h("bdi", name)),
        h("small", "Client id: ", h("code", id)),
        redirect_uris.map((uri) => h("small", uri)),
      ),
      button("danger", "Delete", async () => {
        const consequence = "It stops working for every player who has allowed it.";
        if (await confirmed(`Delete ${name}?`, consequence, "Delete"))
          await send("DELETE", `/v1/me/apps/${id}`).then(redraw);
      }),
    );
  const redraw = async () => fill(list, (await getAll("/v1/me/apps")).map(row));
  /** @param {Record<string, string>} values */
  async function register({ title, uris }) {
    await post("/v1/me/apps", { name: title.trim(), redirect_uris: uris.trim().split(/\s+/) });
    /** @type {HTMLFormElement} */ (registration).reset();
    await redraw();
  }
  const registration = form(
    "Register the app",
    register,
    field(
      "What players see it called",
      h("input", { name: "title", required: true, maxlength: 40 }),
    ),
    field(
      "Redirect addresses",
      h("input", { name: "uris", required: true, inputmode: "url", autocapitalize: "none" }),
      "Such as https://club.example/back or http://127.0.0.1/back, with spaces between.",
    ),
  );
  await redraw();
  return panel(
    "Apps that you wrote",
    h("p.hint", "An app asks each player for consent, by OAuth 2, and never sees a password."),
    list,
    registration,
  );
}
