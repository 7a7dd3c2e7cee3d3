// Hashes that this browser has seen, so that the server cannot swap them afterwards.

import { recall, remember } from "../core/storage.js";

const KEPT = 200;

/** @type {(kind: string, id: string) => any} */
export const seen = (kind, id) => recall(kind)?.[id];

/** @type {(kind: string, id: string, value: unknown) => void} */
export function note(kind, id, value) {
  const earlier = Object.entries(recall(kind) ?? {}).slice(-KEPT);
  remember(kind, { ...Object.fromEntries(earlier), [id]: value });
}
