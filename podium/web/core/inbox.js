// What waits for this player: challenges, turns to take, and championships.

import { answerDeal } from "./commands.js";
import { me } from "./session.js";
import { follow } from "./stream.js";

/** @type {Map<string, {kind: string, match: Match}>} */
export const inbox = new Map();

/** The player's championships that are not over, by id. @type {Map<string, Championship>} */
export const championships = new Map();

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

/** This target sends `change` whenever the inbox changes. */
export const inboxEvents = new EventTarget();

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
  if (!token) return;
  follow("/v1/me/stream", { championships: true }, following.signal, (kind, data) => {
    const { match, championship } = data;
    if (kind === "deal") answerDeal(match);
    if (championship) noteChampionship(championship);
    else if (kind === "challenge" || kind === "turn") inbox.set(match.id, { kind, match });
    else inbox.delete(match.id);
    inboxEvents.dispatchEvent(new Event("change"));
  });
}
