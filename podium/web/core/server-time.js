// The server's time, since a device's own clock can be minutes out.

/** The Date header is rounded down. Guessing late makes a countdown err on the safe side. */
const ROUNDING_MS = 1000;

let ahead = 0;

export const serverNow = () => Date.now() + ahead;

/** Keeps the last reading if the server cannot be reached. */
export async function readServerTime() {
  const request = { cache: /** @type {const} */ ("no-store"), signal: AbortSignal.timeout(5000) };
  const reply = await fetch("/healthz", request).catch(() => null);
  const stamp = Date.parse(reply?.headers.get("date") ?? "");
  if (stamp) ahead = stamp + ROUNDING_MS - Date.now();
}
