// Which tab listens for news while it is hidden. A browser allows only six connections to a host,
// so the tab that was used last does it for all.

import { recall, remember } from "./storage.js";

const tab = Math.random();

export const isListening = () => !document.hidden || recall("listener") === tab;

function claim() {
  if (!document.hidden || !recall("listener")) remember("listener", tab);
}

document.addEventListener("visibilitychange", claim);
addEventListener("focus", claim);
addEventListener("storage", () => recall("listener") || claim());
// A page that closes is hidden after this event, and must not claim again.
addEventListener("pagehide", () => {
  document.removeEventListener("visibilitychange", claim);
  if (recall("listener") === tab) remember("listener", null);
});
addEventListener("pageshow", () => {
  document.addEventListener("visibilitychange", claim);
  claim();
});
