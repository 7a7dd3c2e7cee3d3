// Cards from discreet check-ins, which wait outside the public record until they are published.

import { getAll, post } from "../core/api.js";
import { gameInfo } from "../core/catalogue.js";
import { me } from "../core/session.js";
import { count } from "../core/words.js";
import { confirmed } from "./feedback.js";

/** @typedef {{set: string, card: string, site: string, publish_at: string}} PendingCard */

/** @type {(set: unknown) => Promise<PendingCard[]>} */
export const pendingCards = async (set) =>
  me() ? (await getAll("/v1/me/pending-cards")).filter((each) => each.set === set) : [];

/** @param {string} instant */
export const whenPublic = (instant) =>
  new Date(instant).toLocaleString("en", { weekday: "long", hour: "numeric", minute: "2-digit" });

/** Asks first, and says whether the cards were published. @param {PendingCard[]} cards */
export async function askToPublish(cards) {
  const agreed = await confirmed(
    `Play your ${count(cards.length, "new card")} now?`,
    "A match deals only cards that are on the public record. Anyone could then see which places " +
      "you have visited in the last two days. If you wait, they go on the record by themselves.",
    "Publish them now",
    "Not yet",
  );
  if (agreed) await post("/v1/me/pending-cards/publish");
  return agreed;
}

/**
 * Call it before the visitor takes a seat, since decks are drawn when a match starts.
 * @param {{game: string, options?: Record<string, unknown>}} terms
 */
export async function offerNewCards({ game, options }) {
  const set = options?.set ?? (await gameInfo(game)).options.properties?.set?.default;
  const cards = set ? await pendingCards(set) : [];
  if (cards.length) await askToPublish(cards);
}
