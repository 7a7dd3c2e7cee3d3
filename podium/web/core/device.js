// This browser's own token: what it is called, and giving it up.

import { me, setSession } from "./session.js";
import { recall, remember } from "./storage.js";

// Each browser also claims to be those after it, and so does each system.
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  "Samsung Internet": /SamsungBrowser/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  Android: /Android/,
  iPhone: /iPhone/,
  iPad: /iPad/,
  Windows: /Windows/,
  Chromebook: /CrOS/,
  Mac: /Mac/,
  Linux: /Linux/,
};

/** @param {Record<string, RegExp>} kinds */
const recognised = (kinds) =>
  Object.keys(kinds).find((kind) => kinds[kind].test(navigator.userAgent));

export const deviceLabel = () =>
  [recognised(BROWSERS) ?? "A browser", recognised(SYSTEMS)].filter(Boolean).join(" on ");

/** @type {() => string[]} */
const unrevoked = () => recall("unrevoked") ?? [];

/** The browser forgets the player at once. The server is told as soon as it can be reached. */
export function signOut() {
  const session = me();
  if (session) remember("unrevoked", [...unrevoked(), session.token]);
  setSession(null);
  revokeLeftovers();
}

export async function revokeLeftovers() {
  for (const token of unrevoked()) {
    const request = { method: "POST", body: new URLSearchParams({ token }), keepalive: true };
    const response = await fetch("/oauth/revoke", request).catch(() => null);
    if (response?.ok)
      remember(
        "unrevoked",
        unrevoked().filter((each) => each !== token),
      );
  }
}
