// The keys that can sign your moves. An operator can add one only in public, so each is shown.

import { get, send } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { doubtKey, storedKey } from "../core/signing.js";
import { button, confirmed, panel } from "../parts/feedback.js";

/** @typedef {{public_key: string, label?: string, registered_at: string, retired_at: string | null}} PlayerKey */

const day = (/** @type {string} */ instant) => new Date(instant).toLocaleDateString();

/** @param {string} player */
export async function keysPanel(player) {
  const list = h("ul.items");
  /** @param {string} key */
  async function retire(key) {
    const consequence = "It signs nothing more. A device that is still signed in makes a new one.";
    if (!(await confirmed("Retire this key?", consequence, "Retire"))) return;
    await send("DELETE", `/v1/me/keys/${key}`);
    doubtKey();
    await redraw();
  }
  /** @type {(key: PlayerKey, own: boolean) => HTMLElement} */
  const row = ({ public_key, label, registered_at, retired_at }, own) =>
    h(
      "li.item.token-row",
      h(
        "span.what",
        h("strong", h("bdi", label ?? "No label")),
        h("small", own ? "This device made it" : "Not this device's key"),
        h("small", `From ${day(registered_at)}`, retired_at && `, retired ${day(retired_at)}`),
        h(
          "small",
          h(
            "code",
            public_key.match(/.{16}/g)?.flatMap((part) => [part, h("wbr")]),
          ),
        ),
      ),
      !retired_at && button("danger", "Retire", () => retire(public_key)),
    );
  async function redraw() {
    /** @type {[PlayerKey[], {hex: string} | undefined]} */
    const [keys, own] = await Promise.all([
      get(`/v1/players/${player}/keys`).then((page) => page.items),
      storedKey(player),
    ]);
    const rows = keys.reverse().map((key) => row(key, key.public_key === own?.hex));
    fill(list, rows.length ? rows : h("li.hint", "Your first match makes one."));
  }
  await redraw();
  return panel(
    "Signing keys",
    h(
      "p.hint",
      "Each device signs your moves with a key of its own. Retire any that you do not know.",
    ),
    list,
  );
}
