// Shows the page that the address's hash names.

import { Problem } from "./core/api.js";
import { games } from "./core/catalogue.js";
import { revokeLeftovers } from "./core/device.js";
import { fill, focus, h } from "./core/dom.js";
import { championships, followInbox, inbox, inboxEvents, invitesMe } from "./core/inbox.js";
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
let visit = new AbortController();

/** @param {unknown} error */
function failure(error) {
  const missing = error instanceof Problem && error.status === 404;
  const title = missing ? "Off the track" : "That did not load";
  const back = h("a.button", { href: "#/" }, "Back to the lobby");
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
    // The account page needs no games, and must open offline for signing out.
    if (view !== accountPage) await games();
    return view({ parts, query: new URLSearchParams(search), signal });
  })().catch(failure);
  clearTimeout(slow);
  if (signal.aborted) return;
  document.title = `${title} · Podium`;
  main.inert = false;
  fill(main, body);
  scrollTo(0, 0);
  focus(main);
  showIdentity();
}

function showIdentity() {
  const session = me();
  const invitations = [...championships.values()].filter(invitesMe).map(({ id }) => id);
  const waiting = [...inbox.keys(), ...invitations].filter(
    (id) => !location.hash.includes(id),
  ).length;
  fill(
    /** @type {HTMLElement} */ (document.getElementById("identity")),
    waiting > 0 && h("a.tag.urgent", { href: "#/", "data-key": "inbox" }, `${waiting} waiting`),
    h(
      "a.me",
      { href: session ? `#/player/${session.id}` : "#/account", "data-key": "me" },
      h("bdi", session?.name ?? "Sign in"),
    ),
  );
}

addEventListener("hashchange", navigate);
inboxEvents.addEventListener("change", showIdentity);
sessionEvents.addEventListener("change", () => {
  followInbox();
  showIdentity();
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
showIdentity();
navigate();
