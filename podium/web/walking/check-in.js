// Checking in at every place within reach, and showing the cards that came of it.

import { entropy, post, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { ensurePlayer } from "../core/guest.js";
import { me } from "../core/session.js";
import { recall, remember } from "../core/storage.js";
import { count, distance, duration, listed } from "../core/words.js";
import { cardFace } from "../parts/card.js";
import { button, confirmed, explain } from "../parts/feedback.js";
import { whenPublic } from "../parts/new-cards.js";
import { cardsIn, refreshHoldings } from "./city.js";

/** @typedef {import("../parts/city-map.js").Pin & {cards: string[]}} Stop */

const DISCREETLY =
  "Nobody sees a check-in at first. In one to two days, or sooner if you choose to play its cards, " +
  "the place goes on the public record under your name, for good. People can then tell the day of " +
  "your visit, but not the time.";
const OPENLY =
  "The place, the time and your distance from it go on the public record under your name, at once " +
  "and for good. Anyone can see where you are.";
const AS_A_NEW_GUEST =
  "This also makes you a guest account, and its starting time is public, so the time of this one " +
  "visit can be guessed.";

/** Says what becomes public, before a player's first check-in of each kind. @param {boolean} discreet */
export async function agreesToCheckIn(discreet) {
  const key = () => `told.${discreet ? "discreet" : "open"}.${me()?.id}`;
  if (recall(key())) return true;
  const consequence = [
    discreet ? DISCREETLY : OPENLY,
    discreet && !me() && AS_A_NEW_GUEST,
    "Where places overlap, you check in at them all. Your coordinates are never stored.",
  ]
    .filter(Boolean)
    .join(" ");
  if (!(await confirmed("What becomes public", consequence, "Check in"))) return false;
  await ensurePlayer();
  remember(key(), true);
  return true;
}

/**
 * Adds what was granted to `owned`. `trouble` is the first thing that went wrong.
 * @type {(set: string, stops: Stop[], fix: GeolocationCoordinates, discreet: boolean, owned: Set<string>) => Promise<{publishAt?: string, trouble?: unknown}>}
 */
export async function checkInAt(set, stops, fix, discreet, owned) {
  const where = { lat: fix.latitude, lon: fix.longitude, accuracy_m: fix.accuracy };
  /** @type {(stop: Stop) => Promise<{publish_at?: string} | undefined>} */
  const visit = (stop) =>
    post("/v1/check-ins", { set, site: stop.id, ...where, entropy: entropy(), discreet }).catch(
      async (error) => {
        // Only the reply may have been lost, and then the player holds the cards.
        const held = isUnanswered(error) && (await refreshHoldings(set).catch(() => null));
        if (!held || !stop.cards.every((card) => cardsIn(held).includes(card))) throw error;
        return held.pending.find(({ site }) => site === stop.id);
      },
    );
  let publishAt, trouble;
  for (const stop of stops) {
    try {
      const reply = await visit(stop);
      publishAt ??= reply?.publish_at;
      // An earlier press whose reply was lost may have had the cards, so `granted` can lack some.
      stop.cards.forEach((card) => owned.add(card));
    } catch (error) {
      trouble ??= error;
      if (isUnanswered(error)) break;
    }
  }
  // This keeps the copy on the device up to date.
  refreshHoldings(set).catch(() => {});
  return { publishAt, trouble };
}

/** @param {unknown} error */
const isUnanswered = (error) =>
  error instanceof Problem && (error.status === 0 || error.status >= 500);

/** @type {(error: unknown, fix: GeolocationCoordinates) => string} */
export function explainTrouble(error, { accuracy }) {
  if (isUnanswered(error))
    return "The server did not answer, so this visit may not have counted. Press again while you are here: it cannot count twice.";
  /** @type {{code?: string, retry_after_s?: number}} */
  const { code, retry_after_s = 1 } = error instanceof Problem ? error.body : {};
  if (code === "too_far")
    return "You are at the very edge of a place. Take a few steps towards it.";
  if (code === "inaccurate")
    return `Your device knows where you are only to ${distance(accuracy)}. Turn on precise location, or try in the open air.`;
  if (code === "too_fast")
    return `That is too soon after your last place. Try again in ${duration(retry_after_s)}.`;
  return explain(error);
}

/** @type {(cards: Card[], places: string[], publishAt?: string) => void} */
export function showNewCards(cards, places, publishAt) {
  const title = `${count(cards.length, "new card")}!`;
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog.haul", { "aria-label": title }));
  dialog.append(
    h("h2", title),
    h(
      "div.stack",
      { tabindex: 0, role: "group", "aria-label": "The cards" },
      h(
        "p.hint",
        `From ${listed(places)}.`,
        publishAt && ` Only you can see this visit until ${whenPublic(publishAt)}.`,
      ),
      h(
        "ul.stack",
        cards.map((card) => h("li", cardFace(card), h("span", h("strong", card.name), card.text))),
      ),
    ),
    button("primary", "Walk on", () => dialog.close()),
  );
  dialog.addEventListener("close", () => dialog.remove());
  addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("button")?.focus();
}
