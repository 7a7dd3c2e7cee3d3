// Tells the player, on any page, what waits elsewhere: in the tab's title, the masthead and a banner.

import { gameName, games } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { championships, inbox, inboxEvents, invitesMe, markRead } from "../core/inbox.js";
import { isListening } from "../core/listener.js";
import { signInLink } from "../core/navigation.js";
import { me } from "../core/session.js";
import { toast } from "./feedback.js";
import { matchLink } from "./lists.js";

/** @typedef {{id: string, key: string, game: string, href: string, label: string, text: string}} Item */

const BANNER_MS = 8000;

// An outdated tab empties its body, and a late notice must still find its place.
const identity = /** @type {HTMLElement} */ (document.getElementById("identity"));
const banner = h("div.news", { role: "status" });
document.body.append(banner);
/** A banner shows once for each key. @type {Set<string>} */
const announced = new Set();
/** @type {Item | undefined} */
let showing;
let [pageTitle, timer] = ["Podium", 0];

/** The newest comes last. @type {() => Item[]} */
const items = () => [
  ...[...championships.values()].filter(invitesMe).map(({ id, game }) => ({
    id,
    key: id,
    game,
    href: `#/championship/${id}`,
    label: "Invitation",
    text: "You are invited to a championship",
  })),
  ...[...inbox.values()].map(({ match, label, text }) => ({
    id: match.id,
    key: `${match.id} ${label} ${match.decision}`,
    game: match.game,
    href: matchLink(match),
    label,
    text,
  })),
];

/** @param {Item} item */
const isOpen = ({ href }) => location.hash.split("?")[0] === href.split("?")[0];

/** @param {Item} [item] */
function announce(item) {
  clearTimeout(timer);
  showing = item;
  if (!item) return fill(banner);
  fill(
    banner,
    h(
      "a",
      { href: item.href },
      h("strong", item.text),
      h("small", `${gameName(item.game)} · Open`),
    ),
    h("button.icon", { type: "button", "aria-label": "Dismiss", onclick: () => announce() }, "×"),
  );
  timer = window.setTimeout(announce, BANNER_MS);
}

/** @param {Item[]} all */
function showTitle(all) {
  // A tab that is not listening cannot tell what still waits.
  const first = isListening() && (all.find(isOpen) ?? all.at(-1));
  const prefix = first ? `(${all.length}) ${first.label} · ` : "";
  document.title = prefix + pageTitle;
}

/** @param {Item[]} elsewhere */
function showMasthead(elsewhere) {
  const session = me();
  const { href, label } =
    elsewhere.length === 1 ? elsewhere[0] : { href: "#/", label: `${elsewhere.length} waiting` };
  fill(
    identity,
    elsewhere.length > 0 && h("a.tag.urgent", { href, "data-key": "inbox" }, label),
    h(
      "a.me",
      { href: session ? `#/player/${session.id}` : signInLink(), "data-key": "me" },
      h("bdi", session?.name ?? "Sign in"),
    ),
  );
}

/** @param {string} [title] The title of a page that has just been drawn. */
export function showNotices(title) {
  if (title) pageTitle = `${title} · Podium`;
  const here = document.hidden ? undefined : items().find(isOpen);
  if (here) {
    announced.add(here.key);
    markRead(here.id);
  }
  const all = items();
  const elsewhere = all.filter((item) => !isOpen(item));
  showTitle(all);
  showMasthead(elsewhere);
  if (document.hidden) return;
  const fresh = elsewhere.findLast(({ key }) => !announced.has(key));
  for (const { key } of elsewhere) announced.add(key);
  if (fresh || !elsewhere.some(({ key }) => key === showing?.key)) announce(fresh);
}

const redraw = () => showNotices();
// A notice names its game.
inboxEvents.addEventListener("change", () => games().then(redraw, redraw));
document.addEventListener("visibilitychange", redraw);
addEventListener("storage", redraw);
inboxEvents.addEventListener("unmatched", (event) => {
  const { game, failure } = /** @type {CustomEvent<QueueEntry>} */ (event).detail;
  const why =
    failure === "too_many_matches" ? "You have too many matches open" : "You could not be seated";
  toast(`${failure ? why : "No rival came"}, so you have left the queue for ${gameName(game)}.`);
});
