// Shows the page that the address's hash names.

import { Problem } from "./core/api.js";
import { games } from "./core/catalogue.js";
import { revokeLeftovers } from "./core/device.js";
import { fill, focus, h } from "./core/dom.js";
import { followInbox } from "./core/inbox.js";
import { arrive, place } from "./core/navigation.js";
import { readServerTime } from "./core/server-time.js";
import { me, sessionEvents } from "./core/session.js";
import { accountPage } from "./pages/account.js";
import { auditPage } from "./pages/audit.js";
import { authorizePage } from "./pages/authorize.js";
import { championshipPage } from "./pages/championship.js";
import { championshipsPage } from "./pages/championships.js";
import { chartsPage } from "./pages/charts.js";
import { collectionPage } from "./pages/collection.js";
import { lobbyPage } from "./pages/lobby.js";
import { mapPage } from "./pages/map.js";
import { matchPage } from "./pages/match.js";
import { newMatchPage } from "./pages/new-match.js";
import { playerPage } from "./pages/player.js";
import { queuePage } from "./pages/queue.js";
import { replayPage } from "./pages/replay.js";
import { button, explain, loading, toast } from "./parts/feedback.js";
import { showNotices } from "./parts/notices.js";

/** Each page, and the link of the main menu that it belongs under. @type {Map<string, [View, string?]>} */
const PAGES = new Map([
  ["", [lobbyPage, "#/"]],
  ["new", [newMatchPage, "#/"]],
  ["queue", [queuePage, "#/"]],
  ["match", [matchPage, "#/"]],
  ["replay", [replayPage]],
  ["audit", [auditPage]],
  ["map", [mapPage, "#/map"]],
  ["collection", [collectionPage, "#/map"]],
  ["charts", [chartsPage, "#/charts"]],
  ["championships", [championshipsPage, "#/championships"]],
  ["championship", [championshipPage, "#/championships"]],
  ["player", [playerPage]],
  ["account", [accountPage]],
  ["authorize", [authorizePage]],
]);
const SLOW_MS = 150;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const timeKnown = readServerTime();
let visit = new AbortController();

/** @param {unknown} error */
function failure(error) {
  const missing = error instanceof Problem && error.status === 404;
  const title = missing ? "Off the track" : "That did not load";
  const damaged = error instanceof Problem && error.body.code === "damaged_record";
  const match = damaged && /^#\/(?:match|replay)\/([\w-]+)/.exec(location.hash)?.[1];
  const back = match
    ? h("a.button", { href: `#/audit/${match}` }, "Audit")
    : h("a.button", { href: "#/" }, "Back to the lobby");
  return {
    title,
    body: h(
      "div.notice",
      h("h1", title),
      h("p.lead", explain(error)),
      h("div.row", !missing && button("primary", "Try again", navigate), back),
      !missing && me() && h("a", { href: "#/account" }, "Your account"),
    ),
  };
}

async function navigate() {
  visit.abort();
  if (!main.inert) place().scroll = scrollY;
  arrive();
  const { signal } = (visit = new AbortController());
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...parts] = path.split("/").filter(Boolean);
  const [view, section] = PAGES.get(name ?? "") ?? [];
  for (const link of document.querySelectorAll(".masthead nav a"))
    link.ariaCurrent = link.getAttribute("href") === section ? "page" : null;
  main.inert = true;
  const slow = setTimeout(() => signal.aborted || fill(main, loading("Loading…")), SLOW_MS);
  const { title, body } = await (async () => {
    if (!view || !parts.every((part) => /^[\w-]+$/.test(part)))
      throw new Problem(404, { detail: "There is no page at this address." });
    // Three pages need no games, and must open offline: for a walk, and for signing out.
    if (![mapPage, collectionPage].includes(view))
      await Promise.all([timeKnown, view !== accountPage && games()]);
    return view({ parts, query: new URLSearchParams(search), signal });
  })().catch(failure);
  clearTimeout(slow);
  if (signal.aborted) return;
  main.inert = false;
  fill(main, body);
  scrollToPlace();
  focus(main);
  showNotices(title);
}

/** A page opens at its top, or at the element that it marks. Back returns to where the visitor was. */
function scrollToPlace() {
  const { scroll } = place();
  scrollTo(0, scroll ?? 0);
  if (scroll === undefined)
    main.querySelector("[data-sought]")?.scrollIntoView({ block: "center" });
}

// The browser would scroll before the page has been drawn.
history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
sessionEvents.addEventListener("change", () => {
  followInbox();
  showNotices();
});
sessionEvents.addEventListener("expired", () => {
  toast("You have been signed out. Sign in again, or play as a new guest.");
  navigate();
});
sessionEvents.addEventListener("outdated", () => {
  visit.abort();
  fill(document.body, h("main", h("p.notice", "Another tab has changed who is signed in.")));
  if (navigator.onLine) location.reload();
  else addEventListener("online", () => location.reload());
});
addEventListener("online", revokeLeftovers);
revokeLeftovers();
followInbox();
showNotices();
navigate();
