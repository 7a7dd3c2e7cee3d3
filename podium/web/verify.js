// Checks a Podium export as docs/ledger.md specifies it, in a browser or in Node 20 and later.
// It knows no game's rules: `podium verify` also decides every command again.

/** @typedef {{check: string, stream: string, seq: number | null, reason: string}} Failure */
/** @typedef {{name: string, detail: string}} Finding */
/** @typedef {{ok: boolean, checked: Finding[], notChecked: Finding[], failure: Failure | null}} Verdict */
/** @typedef {{stream: string, seq: number, hash: string}} Place */
/** @typedef {{name: string, id: string, material: Uint8Array}} NoteKey */
/** @typedef {(bound: number) => Promise<number>} Below */
/** @typedef {(event: any, below: Below) => Promise<[unknown, unknown] | void>} Redraw */

class Fault extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.reason);
    this.failure = failure;
  }
}

/** @type {(holds: unknown, check: string, at: {stream: string, seq?: number}, reason: string) => void} */
const demand = (holds, check, { stream, seq }, reason) => {
  if (!holds) throw new Fault({ check, stream, seq: seq ?? null, reason });
};

const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);
const toHex = (/** @type {Uint8Array} */ bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (/** @type {string} */ hex) =>
  Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const fromBase64 = (/** @type {string} */ text) =>
  Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
const isHash = (/** @type {unknown} */ text) =>
  typeof text === "string" && /^[0-9a-f]{64}$/.test(text);
export const same = (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
  canonical(a) === canonical(b);

/** @param {...ArrayLike<number>} parts */
async function sha256(...parts) {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((offset, part) => (joined.set(part, offset), offset + part.length), 0);
  return new Uint8Array(await crypto.subtle.digest("SHA-256", joined));
}

/** @type {(value: any) => string} */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const member = (/** @type {string} */ key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

/** @type {(stream: string, entries: any[]) => Promise<void>} */
export async function checkChain(stream, entries) {
  let previous = { hash: "0".repeat(64), at: "" };
  for (const [index, { hash, ...entry }] of entries.entries()) {
    const at = { stream, seq: index + 1 };
    demand(entry.seq === at.seq, "chain", at, "An entry is missing, repeated or out of order.");
    const due = toHex(await sha256(fromHex(previous.hash), utf8(canonical(entry))));
    demand(hash === due, "chain", at, "Its hash does not follow from it and the hash before it.");
    demand(
      entry.v === 1 && entry.stream === stream,
      "chain",
      at,
      "It is of another stream or version.",
    );
    demand(entry.at >= previous.at, "chain", at, "Its time is before that of the entry before it.");
    previous = { hash, at: entry.at };
  }
}

/** @type {(content: any, digests: string[], at: Place) => Promise<void>} */
async function checkContent(content, digests, at) {
  for (const digest of digests) {
    const found =
      Object.hasOwn(content, digest) && toHex(await sha256(utf8(canonical(content[digest]))));
    demand(found === digest, "content", at, "The file lacks a document that it pins.");
  }
}

/** @type {(seed: CryptoKey, mix: Uint8Array, seq: number) => Below} */
function drawsOf(seed, mix, seq) {
  /** @type {number[]} */
  let words = [];
  let blocks = 0;
  const nextWord = async () => {
    if (!words.length) {
      const message = new Uint8Array([...mix, ...new Uint8Array(12)]);
      new DataView(message.buffer).setBigUint64(32, BigInt(seq));
      new DataView(message.buffer).setUint32(40, blocks++);
      const block = new DataView(await crypto.subtle.sign("HMAC", seed, message));
      words = Array.from({ length: 8 }, (_, n) => block.getUint32(4 * n));
    }
    return /** @type {number} */ (words.shift());
  };
  return async (bound) => {
    if (!(bound >= 1)) throw new RangeError("nothing is left to draw");
    for (;;) {
      const word = await nextWord();
      if (word < 2 ** 32 - (2 ** 32 % bound)) return word % bound;
    }
  };
}

/** @type {(faces: unknown[], below: Below) => Promise<[unknown, unknown]>} */
async function dice(faces, below) {
  const due = [];
  while (due.length < faces.length) due.push((await below(6)) + 1);
  return [faces, due];
}

/** @type {(ids: string[], below: Below) => Promise<string>} */
const takeOne = async (ids, below) => ids.splice(await below(ids.length), 1)[0];

// Each game and rules version has a function here. Given an event that records a random draw, it
// returns what the event says was drawn and what should have been drawn.
/** @type {Record<string, (terms: any, content: any) => Redraw>} */
const GAMES = {
  "formula-elf/1": (terms) => async (event, below) => {
    if (event.type === "elf.dice_rolled") return dice(event.faces, below);
    if (event.type !== "elf.lined_up" || terms.options.grid !== "random") return;
    const order = [...terms.seats.keys()];
    for (let i = order.length - 1; i > 0; i--) {
      const j = await below(i + 1);
      [order[i], order[j]] = [order[j], order[i]];
    }
    return [event.order, order];
  },
  "florence/1": (terms, content) => {
    /** @type {{id: string, base?: boolean}[]} */
    const cards = content[terms.content.cards].cards;
    const base = cards.filter((card) => card.base).map((card) => card.id);
    /** @type {string[][]} */
    let undrawn = [];
    return async (event, below) => {
      if (event.type === "florence.drew")
        return [event.card, await takeOne(undrawn[event.seat], below)];
      if (event.type === "florence.began") return [event.seat, await below(2)];
      if (event.type === "match.started")
        undrawn = [0, 1].map((seat) => [...base, ...event.facts.pools[seat].collected].sort());
    };
  },
  "cfr/1": (terms, content) => {
    /** @type {{id: string}[]} */
    const drivers = content[terms.content.drivers].drivers;
    const named = new Set(terms.seats.map((/** @type {any} */ seat) => seat.driver));
    const spare = drivers
      .map((driver) => driver.id)
      .filter((id) => !named.has(id))
      .sort();
    return async (event, below) => {
      if (/^cfr\.(tie_|tactic_)?rolled$/.test(event.type)) return dice(event.dice, below);
      if (event.type === "cfr.bid_paid" && event.die !== null) return dice([event.die], below);
      if (event.type === "cfr.driver_seated" && !terms.seats[event.seat].driver)
        return [event.historical.driver, await takeOne(spare, below)];
    };
  },
  "cfr/2": (terms, content) => GAMES["cfr/1"](terms, content),
};

/** @type {(file: any, redraw: Redraw) => Promise<number>} */
async function checkDraws(file, redraw) {
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const seed = await crypto.subtle.importKey("raw", fromHex(file.seed), hmac, false, ["sign"]);
  let mix = new Uint8Array(32);
  let draws = 0;
  for (const entry of file.entries) {
    if (entry.command.entropy) mix = await sha256(mix, utf8(entry.command.entropy));
    const below = drawsOf(seed, mix, entry.seq);
    for (const event of entry.events) {
      const pair = await redraw(event, (bound) => (draws++, below(bound)));
      demand(!pair || same(...pair), "draws", entry, `${event.type} is not what the seed gives.`);
    }
  }
  return draws;
}

/**
 * A log's key has the type 1, and a witness's the type 4. It gives null for any other text.
 * @param {string} key
 * @param {number} type
 */
async function parseKey(key, type) {
  const [, name, id, encoded] = /^([^+\s]+)\+([0-9a-f]{8})\+([\w+/]{44})$/.exec(key) ?? [];
  const material = fromBase64(encoded ?? "");
  const dueId = toHex(await sha256(utf8(`${name}\n`), material)).slice(0, 8);
  return material[0] === type && id === dueId ? { name, id, material } : null;
}

/**
 * Whether the key signed a note. A witness's signature begins with a time, which it also covers.
 * @type {(note: string, key: NoteKey) => Promise<boolean>}
 */
async function signedNote(note, { name, id, material }) {
  const end = note.lastIndexOf("\n\n") + 1;
  const signature = note
    .slice(end)
    .split("\n")
    .filter((line) => line.startsWith(`\u2014 ${name} `))
    .map((line) => fromBase64(line.split(" ")[2]))
    .find((bytes) => toHex(bytes.slice(0, 4)) === id);
  const cosigns = material[0] === 4;
  if (signature?.length !== (cosigns ? 76 : 68)) return false;
  const time = new DataView(signature.buffer).getBigUint64(4);
  const text = (cosigns ? `cosignature/v1\ntime ${time}\n` : "") + note.slice(0, end);
  const signer = await crypto.subtle.importKey("raw", material.slice(1), "Ed25519", false, [
    "verify",
  ]);
  return crypto.subtle.verify("Ed25519", signer, signature.slice(-64), utf8(text));
}

/** @type {(witnesses: string[], quorum?: number) => Promise<{keys: NoteKey[], needed: number}>} */
async function parseQuorum(witnesses, quorum) {
  /** @type {Map<string, NoteKey>} */
  const keys = new Map();
  for (const text of witnesses) {
    const key = await parseKey(text.trim(), 4);
    if (!key) throw new Error("A witness's key is a verifier key of type 0x04.");
    keys.set(toHex(key.material), key);
  }
  const needed = quorum ?? keys.size;
  if (quorum !== undefined && !(needed > keys.size / 2 && needed <= keys.size))
    throw new RangeError("A quorum is over half of the witnesses given, and at most all.");
  return { keys: [...keys.values()], needed };
}

/**
 * Rejects unless `key` signed the checkpoint. `last` is what a failure is blamed on.
 * @type {(checkpoint: string, key: string, last: {stream: string}) => Promise<{size: number, root: string}>}
 */
export async function openCheckpoint(checkpoint, key, last) {
  const signer = await parseKey(key, 1);
  demand(signer, "proof", last, "The key is not a verifier key.");
  const signed = signer && (await signedNote(checkpoint, signer));
  demand(signed, "proof", last, "The key did not sign its checkpoint.");
  const [origin, size, root] = checkpoint.split("\n");
  demand(
    origin === signer?.name && size === `${parseInt(size)}`,
    "proof",
    last,
    "Its checkpoint is of another log.",
  );
  return { size: Number(size), root: toHex(fromBase64(root)) };
}

/**
 * Whether `hashes` prove that the later log begins with the earlier (RFC 9162, 2.1.4.2).
 * @type {(earlier: {size: number, root: string}, later: {size: number, root: string}, hashes: string[]) => Promise<boolean>}
 */
export async function isConsistent(earlier, later, hashes) {
  if (earlier.size === later.size) return earlier.root === later.root;
  if (earlier.size === 0 || earlier.size > later.size) return earlier.size === 0;
  const half = (/** @type {number} */ n) => Math.floor(n / 2);
  const path = hashes.map(fromHex);
  let [i, edge] = [earlier.size - 1, later.size - 1];
  while (i % 2) [i, edge] = [half(i), half(edge)];
  let before = (i ? path.shift() : fromHex(earlier.root)) ?? new Uint8Array();
  let after = before;
  for (; edge > 0; i = half(i), edge = half(edge)) {
    if (i % 2 === 0 && i === edge) continue;
    const sibling = path.shift();
    if (!sibling) return false;
    if (i % 2) before = await sha256([1], sibling, before);
    after = await (i % 2 ? sha256([1], sibling, after) : sha256([1], after, sibling));
  }
  return !path.length && toHex(before) === earlier.root && toHex(after) === later.root;
}

/** @type {(proof: any, kind: string, last: Place, key: string) => Promise<void>} */
async function checkProof(proof, kind, last, key) {
  demand(proof.key === key, "proof", last, "Its proof is signed by another key.");
  const { size, root } = await openCheckpoint(proof.checkpoint, key, last);
  const { index } = proof;
  const inRange =
    Number.isSafeInteger(proof.size) && Number.isInteger(index) && index >= 0 && index < proof.size;
  demand(inRange && size === proof.size, "proof", last, "Its checkpoint is of another log.");

  let node = await sha256([0], utf8(`${kind} ${last.stream} ${last.seq} ${last.hash}`));
  let used = 0;
  for (
    let i = index, edge = proof.size - 1;
    edge > 0;
    i = Math.floor(i / 2), edge = Math.floor(edge / 2)
  ) {
    if (i % 2 === 0 && i === edge) continue;
    const sibling = fromHex(proof.hashes[used++] ?? "");
    node = await (i % 2 ? sha256([1], sibling, node) : sha256([1], node, sibling));
  }
  const arrives = used === proof.hashes.length && toHex(node) === root;
  demand(
    arrives && proof.hashes.every(isHash),
    "proof",
    last,
    "Its proof does not lead to the signed root.",
  );
}

const fromBase64url = (/** @type {string} */ text) =>
  fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
const PRIME = 2n ** 255n - 19n;
const Y_OF_ORDER_8 = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;

// Anyone can sign for a key of small order, so such a key has signed nothing.
/** @type {(key: string, text: string, signature: BufferSource) => Promise<boolean>} */
async function hasSigned(key, text, signature) {
  if (!isHash(key)) return false;
  const y = (BigInt(`0x${toHex(fromHex(key).reverse())}`) % 2n ** 255n) % PRIME;
  if ([0n, 1n, PRIME - 1n, Y_OF_ORDER_8, PRIME - Y_OF_ORDER_8].includes(y)) return false;
  const signer = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", signer, signature, utf8(text));
}

/** The file's keys, each as `<player> <key>`. @type {(file: any, pinned: boolean) => Promise<Set<string>>} */
async function checkPlayerKeys(file, pinned) {
  const known = new Set();
  for (const { entry, previous, proof } of file.keys ?? []) {
    const { hash, ...rest } = entry;
    const { actor, command } = entry;
    const registers =
      hash === toHex(await sha256(fromHex(previous), utf8(canonical(rest)))) &&
      entry.stream === `keys:${actor}` &&
      command.type === "register_key" &&
      (await hasSigned(command.public_key, `podium-key ${actor}`, fromHex(command.proof)));
    demand(registers, "signatures", entry, "It does not register a key of that player's.");
    demand(proof || !pinned, "proof", entry, "The key has no proof that it is public.");
    if (proof) {
      // The second log has the first one's public key, and `/records` added to its name.
      const bare = (/** @type {string} */ key) => key.replace(/\+[0-9a-f]{8}\+/, " ");
      const due = file.proof && bare(file.proof.key).replace(" ", "/records ");
      demand(!due || bare(proof.key) === due, "proof", entry, "Its proof is of another log.");
      await checkProof(proof, "keyed", entry, proof.key);
    }
    known.add(`${actor} ${command.public_key}`);
  }
  return known;
}

/** Whether two actions differ only in fields that one leaves out. @type {(a: any, b: any) => boolean} */
const agree = (a, b) =>
  a?.constructor === Object && b?.constructor === Object
    ? Object.keys(a).every((name) => !Object.hasOwn(b, name) || agree(a[name], b[name]))
    : same(a, b);

/** @type {(file: any, pinned: boolean, playerKeys: Record<string, string[]>, verdict: Verdict) => Promise<void>} */
async function checkSignatures(file, pinned, playerKeys, { checked, notChecked }) {
  const known = await checkPlayerKeys(file, pinned);
  const [lastEntryBy, seated, promised] = [new Map(), new Map(), new Set()];
  let [signed, shortened] = [0, 0];
  for (const entry of file.entries) {
    const { actor, command } = entry;
    const must = (/** @type {unknown} */ holds, /** @type {string} */ reason) =>
      demand(holds, "signatures", entry, reason);
    if (command.signature === undefined)
      must(!promised.has(actor), "Its seat promised to sign it.");
    else {
      const parts = /^([\w-]+)\.([\w-]+)\.([\w-]{85}[AQgw])$/.exec(command.signature) ?? [];
      must(parts.length, "Its signature is not a compact JWS.");
      const [{ alg, kid }, claim] = [parts[1], parts[2]].map((part) =>
        JSON.parse(new TextDecoder().decode(fromBase64url(part))),
      );
      must(known.has(`${actor} ${kid}`), "Its key is not one of the player's.");
      const accepted = !Object.hasOwn(playerKeys, actor) || playerKeys[actor].includes(kid);
      must(accepted, "Its key is not one that you pinned.");
      const holds = await hasSigned(kid, `${parts[1]}.${parts[2]}`, fromBase64url(parts[3]));
      must(alg === "EdDSA" && holds, "Its signature does not fit its payload.");
      const meant =
        claim.stream === entry.stream &&
        claim.type === command.type &&
        (claim.entropy || undefined) === command.entropy &&
        agree(claim.action ?? null, command.action ?? null);
      must(meant, "Its signature is for another command.");
      const seen = claim.seq < entry.seq && file.entries[claim.seq - 1];
      must(seen && seen.hash === claim.hash, "Its signer saw other entries than the file has.");
      must(
        claim.seq >= (lastEntryBy.get(actor) ?? 0),
        "It is from before the player's last entry.",
      );
      if (claim.sign_all) promised.add(actor);
      if (!same(claim.action ?? null, command.action ?? null)) shortened++;
      signed++;
    }
    lastEntryBy.set(actor, entry.seq);
    for (const { type, seat, player } of entry.events) {
      if (type === "match.seat_taken") seated.set(seat, player);
      if (type === "match.seat_freed") promised.delete(seated.get(seat));
    }
  }
  if (signed) {
    const detail = `Each of ${signed} signatures is by its player's key, over what they had seen.`;
    checked.push({ name: "signatures", detail });
  }
  if (shortened) {
    const detail = `That the fields which ${shortened} signed actions leave out have their defaults.`;
    notChecked.push({ name: "defaults", detail });
  }
}

/**
 * The entry that fills a match whose people all asked for a fair deal, and those people.
 * @type {(entries: any[]) => {filled: any, people: string[]} | null}
 */
function dealIn(entries) {
  const { actor: creator, command: terms } = entries[0];
  const places = terms.seats.filter((/** @type {any} */ { type }) =>
    ["me", "open", "invite"].includes(type),
  ).length;
  const [seated, ready] = [new Map(), new Set([creator])];
  for (const entry of terms.ready_seconds && places ? entries : []) {
    if (entry.command.ready) ready.add(entry.actor);
    for (const { type, seat, player } of entry.events) {
      if (type === "match.seat_taken") seated.set(seat, player);
      if (type === "match.seat_freed") seated.delete(seat);
    }
    const people = [...seated.values()];
    if (people.length === places)
      return people.every((player) => ready.has(player)) ? { filled: entry, people } : null;
  }
  return null;
}

/** Call it once the signatures are known to hold. @type {(entries: any[], verdict: Verdict) => void} */
function checkDeal(entries, { checked, notChecked }) {
  const deal = dealIn(entries);
  if (!deal) return;
  const isStart = (/** @type {any} */ { type }) => type === "match.started";
  const start = entries.find(({ events }) => events.some(isStart)) ?? entries.at(-1);
  const until = Date.parse(deal.filled.at) + 1000 * entries[0].command.ready_seconds;
  const toStir = new Set(deal.people);
  const between = entries.slice(deal.filled.seq, start.seq - 1);
  for (const entry of between) {
    const { type, entropy } = entry.command;
    const stirs = type === "stir" && entropy && toStir.delete(entry.actor);
    demand(stirs, "deal", entry, "A deal takes one `stir` from each person, and nothing else.");
  }
  const isDue = start.events.some(isStart) && (!toStir.size || Date.parse(start.at) >= until);
  demand(isDue, "deal", start, "The deal ends before a player's entropy, and before the time.");
  if (!toStir.size && between.every(({ command }) => command.signature))
    checked.push({ name: "deal", detail: "The deal waited for every person's signed entropy." });
  else
    notChecked.push({ name: "deal", detail: "That the deal was fair: it lacks a signed `stir`." });
}

/** @type {(file: any, stream: string, verdict: Verdict) => Promise<string | null>} */
async function checkMatch(file, stream, { checked, notChecked }) {
  const [first, last] = [file.entries[0], file.entries.at(-1)];
  demand(first, "complete", { stream, seq: 1 }, "The file has no entries.");
  const terms = first.command;
  const committed = isHash(file.seed) && toHex(await sha256(fromHex(file.seed)));
  demand(
    committed && committed === first.events[0].seed_commitment,
    "seed",
    first,
    "It commits to another seed.",
  );
  checked.push({ name: "seed", detail: "The seed is the one that entry 1 committed to." });
  await checkContent(file.content, Object.values(terms.content), first);
  checked.push({ name: "content", detail: "The content has the digests that entry 1 pins." });

  const game = GAMES[`${terms.game}/${terms.rules}`];
  if (game) {
    const draws = await checkDraws(file, game(terms, file.content));
    checked.push({
      name: "draws",
      detail: `All ${draws} draws follow from the seed and the players' entropy.`,
    });
  } else
    notChecked.push({
      name: "draws",
      detail: "This module does not know the draws of these rules.",
    });

  const ended = last.events.at(-1);
  demand(
    ended?.type === "match.ended",
    "complete",
    { stream, seq: last.seq + 1 },
    "The match is not over.",
  );
  // Every match that started has a leaf in the public log, so one without a leaf can have no result.
  const started = file.entries.some((/** @type {any} */ { events }) =>
    events.some((/** @type {any} */ { type }) => type === "match.started"),
  );
  const fits = started ? ended.status === "finished" : ended.status === "aborted" && !ended.result;
  demand(fits, "complete", last, "Its ending does not fit with whether it started.");
  const { game: id, rules } = terms;
  const summary = {
    id: file.match.id,
    game: id,
    rules,
    seq: last.seq,
    hash: last.hash,
    result: ended.result,
  };
  demand(same(file.match, summary), "summary", last, "`match` is not what the last entry says.");
  checked.push({ name: "summary", detail: "The result is the one in the last entry." });
  if (Object.keys(file.collections ?? {}).length || terms.content.cards)
    notChecked.push({
      name: "pools",
      detail: "That the players had collected the cards of their pools.",
    });
  return started ? "ended" : null;
}

/** @type {(file: any, stream: string, verdict: Verdict) => Promise<string | null>} */
async function checkCollection(file, stream, { checked }) {
  const [cards, seen] = [/** @type {object[]} */ ([]), new Set()];
  for (const entry of file.entries) {
    if (!seen.has(entry.command.content))
      await checkContent(file.content, [entry.command.content], entry);
    seen.add(entry.command.content);
    for (const { set, cards: granted } of entry.events)
      for (const card of granted) cards.push({ set, card, seq: entry.seq });
  }
  checked.push({ name: "content", detail: "The card sets have the digests that the entries pin." });
  demand(same(file.cards, cards), "summary", { stream }, "`cards` is not what the entries grant.");
  checked.push({ name: "summary", detail: "The cards are those that the entries grant." });
  return file.entries.length ? "granted" : null;
}

/**
 * Checks a parsed match or collection export. A failure's texts are plain text, not HTML.
 * Rejects if the file is no export, or if the platform lacks WebCrypto or its Ed25519.
 * @param {any} file
 * @param {{playerKeys?: Record<string, string[]>, key?: string, witnesses?: string[], quorum?: number}} [options] `key` pins the server's verifier key, and demands a proof.
 *   `playerKeys` has, by player id, the only signing keys to accept for them.
 *   `quorum` of the `witnesses`, or else all, must have cosigned the proof's checkpoint.
 * @returns {Promise<Verdict>}
 */
export async function verifyExport(file, { playerKeys = {}, key, witnesses = [], quorum } = {}) {
  if (!globalThis.crypto?.subtle)
    throw new Error("Checking needs WebCrypto: use HTTPS or localhost.");
  const isMatch = ["podium-match/1", "podium-match/2"].includes(file?.format);
  if (!isMatch && !["podium-collection/1", "podium-collection/2"].includes(file?.format))
    throw new Error("This is not an export of Podium.");
  const { keys, needed } = await parseQuorum(witnesses, quorum);
  const stream = isMatch ? `match:${file.match?.id}` : `player:${file.player}`;
  const rules =
    "That each actor had the right, that each move was legal, and what the moves led to.";
  /** @type {Verdict} */
  const verdict = {
    ok: true,
    checked: [],
    notChecked: [{ name: "rules", detail: rules }],
    failure: null,
  };
  const { checked, notChecked } = verdict;
  try {
    await checkChain(stream, file.entries);
    checked.push({
      name: "chain",
      detail: `Each of ${file.entries.length} entries is hashed onto the one before.`,
    });
    const kind = await (isMatch ? checkMatch : checkCollection)(file, stream, verdict);
    if (isMatch) {
      await checkSignatures(file, key !== undefined, playerKeys, verdict);
      checkDeal(file.entries, verdict);
    }
    const last = file.entries.at(-1);
    if (file.proof) {
      demand(kind, "proof", { stream }, "The file has a proof, and no entry that the log records.");
      await checkProof(file.proof, `${kind}`, last, key?.trim() ?? file.proof.key);
      checked.push({
        name: "proof",
        detail: `The last entry is leaf ${file.proof.index} of the signed log.`,
      });
      if (key === undefined)
        notChecked.push({ name: "key", detail: "Who signed: the key came with the file." });
    } else {
      demand(
        key === undefined || !kind,
        "proof",
        last ?? { stream },
        "The file has no proof for the key to sign.",
      );
      notChecked.push({
        name: "proof",
        detail: "That the file is in the public log: it has no proof.",
      });
    }
    if (needed) {
      const words = await Promise.all(keys.map((k) => signedNote(file.proof?.checkpoint ?? "", k)));
      const signed = words.filter(Boolean).length;
      const detail = `Its checkpoint has ${signed} cosignatures by your witnesses, and needs ${needed}.`;
      demand(signed >= needed, "witnesses", { stream }, detail);
      checked.push({ name: "witnesses", detail });
    }
    return verdict;
  } catch (error) {
    if (error instanceof Error && error.name === "NotSupportedError") throw error;
    const misshapen = {
      check: "format",
      stream,
      seq: null,
      reason: `The file is misshapen: ${error}`,
    };
    return { ...verdict, ok: false, failure: error instanceof Fault ? error.failure : misshapen };
  }
}
