// Copies of replies, for pages that must open with a poor connection.

import { Problem } from "./api.js";
import { pause } from "./dom.js";
import { me, sessionEvents } from "./session.js";
import { recall, remember } from "./storage.js";

const PATIENCE_MS = 3000;

/** @typedef {"public" | "own"} Shelf */

/** A player's copies tell where they have been, so they go when the player does. */
function forgetOtherPlayers() {
  const own = recall("saved.own");
  if (own && own.player !== me()?.id) remember("saved.own", null);
}
sessionEvents.addEventListener("change", forgetOtherPlayers);
forgetOtherPlayers();

/**
 * Loads a value and saves a copy, unless the player has changed meanwhile.
 * @template T
 * @param {Shelf} shelf @param {string} key @param {() => Promise<T>} load
 */
export async function loadAndSave(shelf, key, load) {
  const player = shelf === "own" ? me()?.id : undefined;
  const value = await load();
  if (shelf === "public" || (player && player === recall("session")?.id)) {
    const copies = { ...recall(`saved.${shelf}`)?.copies, [key]: { value, savedAt: Date.now() } };
    remember(`saved.${shelf}`, { player, copies });
  }
  return value;
}

/**
 * Gives the saved copy, with its time, if the server is slow or away. A refusal is still thrown.
 * @template T
 * @param {Shelf} shelf @param {string} key @param {() => Promise<T>} load
 * @returns {Promise<{value: T, savedAt?: number}>}
 */
export function freshOrSaved(shelf, key, load) {
  const copy = recall(`saved.${shelf}`)?.copies[key];
  const fresh = loadAndSave(shelf, key, load).then((value) => ({ value }));
  if (!copy) return fresh;
  return Promise.race([
    fresh.catch((error) => {
      if (error instanceof Problem && (error.status === 0 || error.status >= 500)) return copy;
      throw error;
    }),
    pause(navigator.onLine ? PATIENCE_MS : 0).then(() => copy),
  ]);
}
