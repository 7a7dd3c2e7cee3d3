// Requests to the public API.

import { pause } from "./dom.js";
import { isOutdated, me, sessionEvents, setSession } from "./session.js";

const ATTEMPTS = 3;
const TIMEOUT_MS = 20_000;
/** `Authorization` is left to the browser, for a proxy that asks for a password. */
const TOKEN_HEADER = "podium-authorization";

/** A refusal by the server, or status 0 if it could not be reached. */
export class Problem extends Error {
  /** @param {number} status @param {{code?: string, detail?: string, rule?: string, distance_m?: number}} body */
  constructor(status, body) {
    super(body.detail ?? `The server answered with status ${status}. Try again in a moment.`);
    this.status = status;
    this.body = body;
  }
}

export const entropy = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/** @type {() => Record<string, string>} */
export function credentials() {
  if (isOutdated()) throw new Problem(0, { detail: "Another tab has changed who is signed in." });
  const session = me();
  return session ? { [TOKEN_HEADER]: `Bearer ${session.token}` } : {};
}

/** @type {(path: string, query?: Record<string, unknown>) => string} */
export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`
    : path;
}

/**
 * Forgets the session if the token that was `sent` is no longer good.
 * @type {(response: Response, sent: Record<string, string>) => Promise<Problem>}
 */
export async function refusal(response, sent) {
  const problem = new Problem(response.status, await response.json().catch(() => ({})));
  const ours = sent[TOKEN_HEADER] === `Bearer ${me()?.token}`;
  // A refusal with no code is a proxy's, and says nothing about the token.
  const { code } = problem.body;
  if (ours && response.status === 401 && code && code !== "wrong_credentials") {
    setSession(null);
    sessionEvents.dispatchEvent(new Event("expired"));
  }
  return problem;
}

/** This is the ledger position of the page's newest write, which every later read must see. */
let position = 0;

/**
 * A POST carries an idempotency key, so it is safe to send again when its reply is lost.
 * @type {(method: string, path: string, body?: unknown) => Promise<any>}
 */
export async function send(method, path, body) {
  const headers = credentials();
  if (body) headers["content-type"] = "application/json";
  if (method === "POST") headers["idempotency-key"] = entropy();
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const request = {
      method,
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    const response = await fetch(path, request).catch(() => null);
    if (response && !response.ok) throw await refusal(response, headers);
    if (response?.status === 204) return null;
    const reply = await response?.json().catch(() => null);
    if (reply) {
      if (method === "POST") position = Math.max(position, reply.position ?? 0);
      return reply;
    }
    if (attempt < ATTEMPTS) await pause(400 * attempt);
  }
  throw new Problem(0, {
    detail: "The server cannot be reached. Check your connection and try again.",
  });
}

/** @type {(path: string, query?: Record<string, unknown>) => Promise<any>} */
export const get = (path, query) => send("GET", address(path, query));

/** @type {(path: string, body?: unknown) => Promise<any>} */
export const post = (path, body = {}) => send("POST", path, body);

/** @type {(path: string, query?: Record<string, unknown>) => Promise<Page<any>>} */
export const getPage = (path, query) => get(path, { min_position: position || null, ...query });

/** @type {(path: string, query?: Record<string, unknown>) => Promise<any[]>} */
export async function getAll(path, query) {
  let page = await getPage(path, query);
  const items = page.items;
  while (page.next) {
    page = await getPage(path, { ...query, cursor: page.next });
    items.push(...page.items);
  }
  return items;
}

/** Null in place of a 404. @type {<T>(request: Promise<T>) => Promise<T | null>} */
export const ifFound = (request) =>
  request.catch((error) => {
    if (error instanceof Problem && error.status === 404) return null;
    throw error;
  });
