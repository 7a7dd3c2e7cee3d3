// Server-Sent Events over fetch which, unlike EventSource, can send the token and see heartbeats.

import { address, credentials, Problem, refusal } from "./api.js";
import { pause } from "./dom.js";

/** The server sends a heartbeat every 10 seconds. */
const SILENCE_MS = 25_000;
const LONGEST_RETRY_MS = 5000;

/** @typedef {{id?: string, event?: string, data?: string}} Message */

/**
 * Reads one connection to its end. Resolves to false if the stream has nothing left to send.
 * @type {(url: string, signal: AbortSignal, receive: (message: Message) => void, opened?: () => void) => Promise<boolean>}
 */
export async function readStream(url, signal, receive, opened) {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const headers = credentials();
    const response = await fetch(url, {
      headers,
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (!response.ok) throw await refusal(response, headers);
    opened?.();
    if (response.status === 204 || !response.body) return false;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      const blocks = (rest + chunk.value).split("\n\n");
      rest = blocks.pop() ?? "";
      for (const block of blocks) {
        const fields = block
          .split("\n")
          .map((line) => [line.split(":", 1)[0], line.slice(line.indexOf(":") + 1).trim()]);
        receive(Object.fromEntries(fields));
      }
    }
    return true;
  } finally {
    clearTimeout(watchdog);
  }
}

/**
 * Follows a stream until it ends or `signal` aborts, resuming after the last message when cut off.
 * A hidden tab lets go of its connection unless it is `wanted`, since a browser allows only six to a host.
 * @param {string} path
 * @param {Record<string, unknown>} query
 * @param {AbortSignal} signal
 * @param {(event: string, data: any) => void} receive
 * @param {(connected: boolean) => void} [report]
 * @param {() => boolean} [wanted]
 */
export async function follow(
  path,
  query,
  signal,
  receive,
  report,
  wanted = () => !document.hidden,
) {
  let [after, failures] = [query.after, 0];
  const take = (/** @type {Message} */ { id, event, data }) => {
    after = id ?? after;
    // Anything on the page may be of entries that the server has lost.
    if (event === "failover") location.reload();
    else if (event && data) receive(event, JSON.parse(data));
  };
  const opened = () => {
    failures = 0;
    report?.(true);
  };
  while (!signal.aborted) {
    const cut = new AbortController();
    const until = AbortSignal.any([signal, cut.signal]);
    const connecting = wanted();
    const reconsider = () => wanted() === connecting || cut.abort();
    // A phone may have cut the connection of a sleeping tab without a word.
    const waking = () => (document.hidden ? reconsider() : cut.abort());
    document.addEventListener("visibilitychange", waking, { signal: until });
    addEventListener("storage", reconsider, { signal: until });
    addEventListener("offline", () => cut.abort(), { signal: until });
    try {
      if (!connecting) await new Promise((resolve) => until.addEventListener("abort", resolve));
      else if (!(await readStream(address(path, { ...query, after }), until, take, opened))) return;
    } catch (error) {
      if (error instanceof Problem && error.status === 401 && error.body.code) return;
      if (!until.aborted) report?.(false);
    } finally {
      if (!cut.signal.aborted)
        await pause(Math.min(LONGEST_RETRY_MS, 250 * 2 ** failures++) * (0.5 + Math.random() / 2));
      cut.abort();
    }
  }
}
