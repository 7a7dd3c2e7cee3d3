// Blocking a player, and the list of those who are blocked.

import { getAll, send } from "../core/api.js";
import { h } from "../core/dom.js";
import { reload } from "../core/navigation.js";
import { me } from "../core/session.js";
import { button, confirmed, empty, panel } from "./feedback.js";
import { playerLink } from "./lists.js";

/** @type {() => Promise<{player: string, name: string | null}[]>} */
const blocked = () => getAll("/v1/me/blocks");

/** @param {string} id */
const unblockButton = (id) =>
  button("", "Unblock", () => send("DELETE", `/v1/me/blocks/${id}`).then(reload));

/** @param {string} id */
export const blockButton = (id) =>
  button("quiet", "Block", async () => {
    const consequence =
      "Their open challenges are declined. Neither of you can challenge the other, and the queue keeps you apart.";
    if (await confirmed("Block this player?", consequence, "Block"))
      await send("PUT", `/v1/me/blocks/${id}`).then(reload);
  });

/** The button that suits another player's page. @param {string} id */
export async function blockToggle(id) {
  if (!me() || id === me()?.id) return null;
  return (await blocked()).some(({ player }) => player === id)
    ? unblockButton(id)
    : blockButton(id);
}

export async function blocksPanel() {
  const rows = (await blocked()).map(({ player, name }) =>
    h("li.item", h("span.what", playerLink(player, name)), unblockButton(player)),
  );
  return panel(
    "Blocked players",
    rows.length ? h("ul.items", rows) : empty("Nobody. You can block a player on their page."),
  );
}
