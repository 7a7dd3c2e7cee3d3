// Who is playing in this browser.

import { recall, remember } from "./storage.js";

/** This target sends `change` for a new player or name, and `expired` when the token is refused. */
export const sessionEvents = new EventTarget();

/** @type {() => Session | null} */
export const me = () => (recall("session")?.token ? recall("session") : null);

/** @param {Session | null} session */
export function setSession(session) {
  remember("session", session && { id: session.id, name: session.name, token: session.token });
  sessionEvents.dispatchEvent(new Event("change"));
}

addEventListener("storage", ({ key }) => {
  if (key === "podium.session") sessionEvents.dispatchEvent(new Event("change"));
});
