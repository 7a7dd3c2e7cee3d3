// The one way in which a page plays. It adds entropy, signs, and asks for and answers fair deals.

import { entropy, get, post, Problem } from "./api.js";
import { deviceKey, doubtKey, sign } from "./signing.js";
import { recall, remember } from "./storage.js";

const READY_SECONDS = 10;
const MATCHES_REMEMBERED = 200;

/** @typedef {{seq: number, hash: string, signature?: string}} Receipt */

/** @type {(name: string, id: string, value: unknown) => void} */
function rememberOfMatch(name, id, value) {
  const others = Object.entries(recall(name) ?? {}).filter(([other]) => other !== id);
  remember(name, Object.fromEntries([...others.slice(-MATCHES_REMEMBERED), [id, value]]));
}

/** What the server answered to this device's last command. @type {(id: string) => Receipt | undefined} */
export const lastReceipt = (id) => recall("receipts")?.[id];

/**
 * Posts a command to a match, or a request that leads to matches: a new match or championship, an
 * entry in the queue, or a championship's `join`.
 * @param {string} path
 * @param {Record<string, unknown>} [fields]
 * @param {Match} [seen] The view that the player chose from. Without it, the present is signed.
 * @returns {Promise<any>}
 */
export async function command(path, fields = {}, seen) {
  const [area, id, verb] = path.split("/").slice(2);
  const key = await deviceKey();
  /** @type {Record<string, unknown>} */
  const body = { ...fields };
  if (key && (!id || verb === "rematch")) body.ready_seconds = READY_SECONDS;
  if (key && verb === "join") body.ready = true;
  if (area !== "matches") return post(path, body);

  body.entropy = entropy();
  const head =
    key && id && (verb === "rematch" ? await offerToJoin(path) : await present(id, seen));
  let signature;
  if (key && head) {
    signature = await sign(key, {
      stream: `match:${head.id}`,
      seq: head.seq,
      hash: head.hash,
      type: { actions: "act", rematch: "join" }[verb] ?? verb,
      action: body.action,
      entropy: body.entropy,
      sign_all: true,
    });
  }
  /** @type {Match} */
  const reply = await post(path, { ...body, signature }).catch((error) => {
    if (error instanceof Problem && error.body.code === "bad_signature") doubtKey();
    throw error;
  });
  rememberOfMatch("receipts", reply.id, { seq: reply.seq, hash: reply.hash, signature });
  return answerDeal(reply);
}

/** @type {(id: string, seen?: Match) => Promise<Match>} */
const present = async (id, seen) => seen ?? get(`/v1/matches/${id}`);

/** @type {(path: string) => Promise<Match | null>} */
async function offerToJoin(path) {
  const { match } = await get(path);
  return match?.you === null ? match : null;
}

/**
 * Sends this player's part of a fair deal, if the match waits for it. All tabs together send one
 * at most, or the server could choose between them.
 * @type {(match: Match) => Promise<Match>}
 */
export async function answerDeal(match) {
  if (match.you === null || !match.to_stir?.includes(match.you)) return match;
  const seat = `${match.id} ${match.you}`;
  const claim = () => {
    const first = !recall("deals")?.[seat];
    rememberOfMatch("deals", seat, true);
    return first;
  };
  if (!(await (navigator.locks?.request("podium.deal", claim) ?? claim()))) return match;
  // A deal that gets no answer starts when its time is up, and its audit says so.
  return command(`/v1/matches/${match.id}/stir`, {}, match).catch(() => match);
}
