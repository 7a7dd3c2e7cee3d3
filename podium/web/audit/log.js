// Holds the server to the key and the checkpoint that it showed this browser before.

import { get, Problem } from "../core/api.js";
import { reload } from "../core/navigation.js";
import { recall, remember } from "../core/storage.js";
import { count, day } from "../core/words.js";
import { button, confirmed } from "../parts/feedback.js";
import { isConsistent, openCheckpoint } from "../verify.js";
import { compared, fetchAfresh } from "./lines.js";

/** @typedef {import("./lines.js").Line} Line */
/** @typedef {{key: string, checkpoint: string, at: string}} Head */

const THE_LOG = { stream: "log" };

/** @param {string} path */
const text = async (path) => (await fetchAfresh(path)).text();

/** Whether the larger of two signed logs begins with the smaller. @type {(key: string, ...checkpoints: string[]) => Promise<boolean>} */
async function agree(key, ...checkpoints) {
  const heads = await Promise.all(checkpoints.map((each) => openCheckpoint(each, key, THE_LOG)));
  const [earlier, later] = heads.sort((a, b) => a.size - b.size);
  if (earlier.size === 0 || earlier.size === later.size) return isConsistent(earlier, later, []);
  try {
    const { hashes } = await get("/v1/log/consistency", { from: earlier.size, to: later.size });
    return await isConsistent(earlier, later, hashes);
  } catch (error) {
    // The server signed both sizes, so it may not deny having them.
    if (error instanceof Problem && [400, 404].includes(error.status)) return false;
    throw error;
  }
}

/** @param {Head} saved */
const startAfresh = (saved) =>
  button("", "Trust the new log…", async () => {
    const consequence =
      "Do this only if the operator has announced a new log, as after a restore from a backup. " +
      `This browser forgets what it saw on ${day(saved.at)}, which is your evidence.`;
    if (!(await confirmed("Trust the new log?", consequence, "Trust it"))) return;
    remember("log", null);
    reload();
  });

/** @type {(saved: Head, now: Head, size: number) => Promise<Line>} */
async function sinceLastTime(saved, now, size) {
  const [name, then] = ["same history", day(saved.at)];
  const remedy = startAfresh(saved);
  if (saved.key !== now.key) {
    const detail = `The server signs with another key than it did on ${then}.`;
    return { name: "same key", state: "fail", detail, remedy };
  }
  const before = (await openCheckpoint(saved.checkpoint, saved.key, THE_LOG)).size;
  const line = compared(
    name,
    size >= before && (await agree(now.key, saved.checkpoint, now.checkpoint)),
    `The key is the one seen on ${then}, and the log still begins with the ${count(before, "record")} that it had then.`,
    `The public log is not the one that this browser saw on ${then}: something was changed or removed.`,
  );
  return line.state === "fail" ? { ...line, remedy } : line;
}

/**
 * Gives the log's head, which covers all that happened before the call, and remembers it if it holds.
 * @type {(lines: Line[]) => Promise<Head | undefined>}
 */
export async function followLog(lines) {
  /** @type {Head | null} */
  const saved = recall("log");
  const key = (await text("/v1/log/key")).trim();
  const checkpoint = await text("/v1/log/checkpoint?min_position=0");
  const now = { key, checkpoint, at: new Date().toISOString() };
  if (!crypto.subtle) throw new Error("Checking needs HTTPS or localhost.");
  const head = await openCheckpoint(checkpoint, key, THE_LOG).catch((error) => {
    if (error.name === "NotSupportedError") throw error;
    lines.push({ name: "log", state: "fail", detail: "The server's key did not sign its log." });
  });
  if (!head) return;
  const first =
    "This is this browser's first audit here. It keeps the server's key and log, and holds the next audit to them.";
  /** @type {Line} */
  const line = saved
    ? await sinceLastTime(saved, now, head.size)
    : { name: "same history", state: "open", detail: first };
  lines.push(line);
  if (line.state !== "fail") remember("log", now);
  return now;
}

/** What the public log holds of one stream. @param {string} stream */
export async function leavesOf(stream, log = "matches") {
  /** @type {{items: string[]}} */
  const { items } = await get("/v1/log/leaves", { stream, log });
  return items
    .map((leaf) => leaf.split(" "))
    .map(([kind, , seq, hash]) => ({ kind, seq: Number(seq), hash }));
}

/** @type {(leaves: {seq: number, hash: string}[], entries: any[]) => Line} */
export function holdsLeaves(leaves, entries) {
  const lost = leaves.find(({ seq, hash }) => entries[seq - 1]?.hash !== hash);
  return compared(
    "public log",
    !lost,
    "The file has every entry that the public log lists for it.",
    `The public log lists an entry ${lost?.seq} that the file lacks, or has changed.`,
  );
}

/** A file's proof must be from the log that this browser follows. @type {(head: Head, files: any[]) => Promise<Line[]>} */
export async function provedInOneLog({ key, checkpoint }, files) {
  const others = new Set(files.flatMap(({ proof }) => proof?.checkpoint ?? []));
  for (const other of others)
    if (!(await agree(key, checkpoint, other)))
      return [
        {
          name: "one log",
          state: "fail",
          detail: "The file is proved in another log than the public one.",
        },
      ];
  return [];
}
