// What waits for this player: challenges, turns, news of matches, championships and the queue.

import { get, getPage } from "./api.js";
import { awaited, calledOff, isRematch, nameIn, setAwaited } from "./challenges.js";
import { answerDeal } from "./commands.js";
import { isListening } from "./listener.js";
import { me } from "./session.js";
import { follow } from "./stream.js";

const QUEUE_POLL_MS = 5000;

/** By match. A notice with `once` goes when it has been read. @type {Map<string, Notice>} */
export const inbox = new Map();

/** The player's championships that are not over, by id. @type {Map<string, Championship>} */
export const championships = new Map();

/** The player's waiting entries in the queue. @type {QueueEntry[]} */
export let queued = [];

/** This target sends `change` when any of those changes, and `unmatched` with a lapsed entry. */
export const inboxEvents = new EventTarget();
const changed = () => inboxEvents.dispatchEvent(new Event("change"));

/** @param {Championship} championship */
export const invitesMe = ({ entrants }) =>
  entrants.some(({ type, player }) => type === "invite" && player === me()?.id);

/** @param {Championship} championship */
function noteChampionship(championship) {
  const { id, reason, you, creator, entrants } = championship;
  const entered = you !== null && !entrants[you].withdrawn;
  const mine = entered || creator === me()?.id || invitesMe(championship);
  if (mine && !reason) championships.set(id, championship);
  else championships.delete(id);
}

/** @type {(event: string, match: Match) => Promise<Notice | null>} */
async function noticeOf(event, match) {
  const awaiting = awaited().includes(match.id);
  if (event === "challenge") {
    const who = nameIn(match, match.creator);
    return (await isRematch(match).catch(() => false))
      ? { match, label: "Rematch", text: `${who} offers a rematch` }
      : { match, label: "Challenge", text: `${who} challenges you` };
  }
  if (event === "turn") {
    const text = awaiting ? "Your match has started, and it is your turn" : "It is your turn";
    return { match, label: "Your turn", text };
  }
  if (event === "started")
    return { match, label: "Started", text: "Your match has started", once: true };
  if (match.status === "aborted" && (awaiting || match.you !== null)) {
    const { by, text } = await calledOff(match);
    const label = by && by !== match.creator ? "Declined" : "Called off";
    if (by !== me()?.id) return { match, label, text, once: true };
  }
  return null;
}

/** @type {(event: string, match: Match) => Promise<void>} */
async function noteMatch(event, match) {
  const player = me()?.id;
  if (queued.some(({ game }) => game === match.game)) await refreshQueue().catch(() => {});
  const notice = await noticeOf(event, match).catch(() => null);
  if (player !== me()?.id) return;
  inbox.delete(match.id);
  if (notice) inbox.set(match.id, notice);
  if (match.status !== "waiting" && !notice?.once) setAwaited(match.id, false);
  changed();
}

/** The player has seen this match. @param {string} id */
export function markRead(id) {
  if (!inbox.get(id)?.once) return;
  inbox.delete(id);
  setAwaited(id, false);
  changed();
}

/** Gives all of the player's recent entries. @type {() => Promise<QueueEntry[]>} */
export async function refreshQueue() {
  const player = me()?.id;
  /** @type {QueueEntry[]} */
  const entries = player ? (await getPage("/v1/queue")).items : [];
  if (player !== me()?.id) return [];
  for (const entry of entries.filter(({ id }) => queued.some((each) => each.id === id))) {
    if (entry.match) setAwaited(entry.match, true);
    else if (entry.status === "expired" || entry.status === "failed")
      inboxEvents.dispatchEvent(new CustomEvent("unmatched", { detail: entry }));
  }
  queued = entries.filter(({ status }) => status === "waiting");
  changed();
  return entries;
}

/** A notice can need a request of its own, and must not be overtaken by a later one. */
let noting = Promise.resolve();
/** @param {() => Promise<unknown>} work */
const inOrder = (work) => void (noting = noting.then(work).then(noop, noop));
const noop = () => {};

/** @param {string} id */
async function catchUpOn(id) {
  /** @type {Match} */
  const match = await get(`/v1/matches/${id}`);
  if (match.status !== "waiting" && !match.decision)
    await noteMatch(match.status === "playing" ? "started" : "closed", match);
}

let following = new AbortController();
/** @type {string | undefined} */
let token;

export function followInbox() {
  if (token === me()?.token) return;
  token = me()?.token;
  following.abort();
  following = new AbortController();
  inbox.clear();
  championships.clear();
  queued = [];
  if (!token) return;
  inOrder(refreshQueue);
  for (const id of awaited()) inOrder(() => catchUpOn(id));
  /** @type {(event: string, data: any) => void} */
  const receive = (event, { match, championship }) => {
    if (event === "deal") answerDeal(match);
    if (match) return inOrder(() => noteMatch(event, match));
    if (championship) noteChampionship(championship);
    changed();
  };
  const query = { championships: true };
  follow("/v1/me/stream", query, following.signal, receive, undefined, isListening);
}

// No stream tells of an entry that lapses.
setInterval(() => queued.length && isListening() && inOrder(refreshQueue), QUEUE_POLL_MS);
