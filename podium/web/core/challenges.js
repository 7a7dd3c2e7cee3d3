// Who made a challenge, whether it is a rematch, and what became of it.

import { get, getPage } from "./api.js";
import { me } from "./session.js";
import { recall, remember } from "./storage.js";
import { personName } from "./words.js";

const RECENT = 5;
const MOST_REMEMBERED = 20;

/** @type {(match: MatchSummary, player: string | null) => string} */
export const nameIn = ({ seats }, player) => {
  const seat = seats.find((each) => each.player === player);
  return seat ? personName(seat.name) : "Someone";
};

/** A rematch is known to the match that it follows. @param {MatchSummary} challenge */
export async function isRematch({ id, game, creator }) {
  const query = { player: me()?.id, game, status: "finished", limit: RECENT };
  /** @type {MatchSummary[]} */
  const recent = (await getPage("/v1/matches", query)).items;
  for (const played of recent.filter(({ seats }) => seats.some(({ player }) => player === creator)))
    if ((await get(`/v1/matches/${played.id}/rematch`)).match?.id === id) return true;
  return false;
}

/**
 * Why a match never started, as a sentence, and who ended it, unless the server did.
 * @type {(match: Match) => Promise<{by: string | null, text: string}>}
 */
export async function calledOff(match) {
  const { items } = await get(`/v1/matches/${match.id}/events`, { after: match.seq - 1 });
  const { actor } = items[0];
  if (actor === "engine") return { by: null, text: "The seats were not filled in time" };
  const who = actor === me()?.id ? "You" : nameIn(match, actor);
  const deed = actor === match.creator ? "called the match off" : "declined the challenge";
  return { by: actor, text: `${who} ${deed}` };
}

/**
 * The player's stream leaves out what ended while no tab was open. So the browser remembers the
 * matches that its player waits for, until the player has learnt what became of them.
 * @type {() => string[]}
 */
export const awaited = () =>
  recall("awaited")?.player === me()?.id ? (recall("awaited")?.matches ?? []) : [];

/** @type {(id: string, waiting: boolean) => void} */
export function setAwaited(id, waiting) {
  if (awaited().includes(id) === waiting) return;
  const matches = waiting ? [...awaited(), id] : awaited().filter((each) => each !== id);
  remember("awaited", { player: me()?.id, matches: matches.slice(-MOST_REMEMBERED) });
}
