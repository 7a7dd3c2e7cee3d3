// A city's places and a player's cards there, from the server or else from this device's copy.

import { get, getAll } from "../core/api.js";
import { content } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { reload } from "../core/navigation.js";
import { freshOrSaved, loadAndSave } from "../core/saved.js";
import { me } from "../core/session.js";
import { ago } from "../core/words.js";
import { button } from "../parts/feedback.js";
import { pendingCards } from "../parts/new-cards.js";

/** @typedef {{items: Owned[], pending: import("../parts/new-cards.js").PendingCard[]}} Holdings */

/** @type {(set: string) => Promise<Holdings>} */
async function fetchHoldings(set) {
  const player = me()?.id;
  if (!player) return { items: [], pending: [] };
  // Cards only ever move from pending to public, so in this order none is missed.
  const pending = await pendingCards(set);
  return { pending, items: await getAll(`/v1/players/${player}/collection`, { set }) };
}

/** @param {string} set */
export const refreshHoldings = (set) => loadAndSave("own", set, () => fetchHoldings(set));

/** @type {(holdings: Holdings) => string[]} */
export const cardsIn = ({ items, pending }) => [...items, ...pending].map(({ card }) => card);

/** Only those who open the map or a collection download the whole client. */
function keepTheClient() {
  const rules = { createScriptURL: () => "/worker.js" };
  const policy = /** @type {any} */ (window).trustedTypes?.createPolicy("worker", rules) ?? rules;
  navigator.serviceWorker?.register(policy.createScriptURL("")).catch(() => {});
}

/** @param {string | null} wanted The id of a card set. */
export async function openCity(wanted) {
  const id = wanted || "florence";
  const [city, holdings] = await Promise.all([
    freshOrSaved("public", id, async () => {
      const sites = await get("/v1/sites", { set: id });
      return { sites, set: /** @type {CardSet} */ (await content(sites.content)) };
    }),
    freshOrSaved("own", id, () => fetchHoldings(id)),
  ]);
  keepTheClient();
  const savedAt = (me() && holdings.savedAt) || city.savedAt;
  const staleness =
    savedAt !== undefined &&
    h(
      "p.saved",
      `No answer from the server. This was saved ${ago(savedAt, Date.now())}.`,
      button("", "Try again", reload),
    );
  return { ...city.value, holdings: holdings.value, staleness };
}
