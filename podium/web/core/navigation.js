// Moving between pages. `main.js` draws a page whenever the address's hash changes.

import { address } from "./api.js";

export const reload = () => void dispatchEvent(new Event("hashchange"));

/** @param {string} hash */
export function go(hash) {
  if (location.hash === hash) reload();
  else location.hash = hash;
}

/** @param {string} hash */
export const absolute = (hash) => new URL(`/${hash}`, location.href).href;

/** The address for signing in, which then leads back to this page. */
export const signInLink = () =>
  location.hash.startsWith("#/account")
    ? location.hash
    : address("#/account", { next: location.hash.slice(2) });

export const leaveSignIn = () =>
  go(`#/${new URLSearchParams(location.hash.split("?")[1]).get("next") ?? ""}`);

/**
 * How far the visitor got on a page: the scroll, and how many pages of each list were showing.
 * @typedef {{scroll?: number, pages: Map<string, number>}} Place
 */

/** There is one for each entry of the tab's history. @type {Map<number, Place>} */
const places = new Map();
/** @type {Place} */
let current = { pages: new Map() };

export const place = () => current;

/** Takes up the place of the history's present entry. Only Back and Forward find an old one. */
export function arrive() {
  if (!history.state) history.replaceState(Math.random(), "");
  const known = places.get(history.state);
  current = known && known !== current ? known : { pages: new Map() };
  places.set(history.state, current);
}
