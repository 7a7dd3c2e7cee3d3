// Who is playing in this tab. All tabs share one stored session, and follow it when it changes.

import { recall, remember } from "./storage.js";

/**
 * This target sends `change` for a new player or name, `expired` when the token is refused, and
 * `outdated` when another tab has changed the player.
 */
export const sessionEvents = new EventTarget();

/** @type {() => Session | null} */
const stored = () => (recall("session")?.token ? recall("session") : null);

let session = stored();
let outdated = false;

export const me = () => session;

/**
 * A tab never takes on another tab's player, or a form or a question that it still shows would
 * act on the wrong account. It falls silent instead, until it has been loaded again.
 */
export function isOutdated() {
  if (outdated) return true;
  const shared = stored();
  if (shared?.id !== session?.id) {
    outdated = true;
    sessionEvents.dispatchEvent(new Event("outdated"));
  } else if (shared?.token !== session?.token || shared?.name !== session?.name) {
    session = shared;
    sessionEvents.dispatchEvent(new Event("change"));
  }
  return outdated;
}

/** @param {Session | null} next */
export function setSession(next) {
  if (isOutdated()) return;
  session = next && { id: next.id, name: next.name, token: next.token };
  remember("session", session);
  sessionEvents.dispatchEvent(new Event("change"));
}

// A tab that was asleep or in the history may have missed a `storage` event.
for (const moment of ["storage", "pageshow", "focus"]) addEventListener(moment, isOutdated);
