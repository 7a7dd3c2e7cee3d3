// The lines of an audit's report, and the checks that every kind of record shares.

import { credentials, get, Problem, refusal } from "../core/api.js";
import { explain } from "../parts/feedback.js";
import { verifyExport } from "../verify.js";

/**
 * `open` is beyond what a browser checks, `stuck` could not be checked this time, and `limit` is
 * what no check proves.
 * @typedef {{state: "pass" | "fail" | "open" | "stuck" | "limit", name: string, detail: string, remedy?: Child}} Line
 */
/**
 * `proved` is the result as the file has it, shown only if no check fails.
 * @typedef {{lines: Line[], path: string, file?: any, proved?: Child}} Findings
 */

/** @type {(name: string, holds: unknown, yes: string, no: string) => Line} */
export const compared = (name, holds, yes, no) => ({
  name,
  state: holds ? "pass" : "fail",
  detail: holds ? yes : no,
});

/** A server that calls its own record damaged has given a verdict. @type {(name: string, error: unknown) => Line} */
export const couldNot = (name, error) => ({
  name,
  state: error instanceof Problem && error.body.code === "damaged_record" ? "fail" : "stuck",
  detail: explain(error),
});

/**
 * Runs one step, so that its trouble becomes a line and the other steps still run.
 * @template T
 * @param {Line[]} lines @param {string} name @param {() => Promise<T>} step
 */
export async function attempt(lines, name, step) {
  try {
    return await step();
  } catch (error) {
    lines.push(couldNot(name, error));
  }
}

/** Asks past the browser's cache, which keeps an export for a minute. @param {string} path */
export async function fetchAfresh(path) {
  const headers = credentials();
  const response = await fetch(path, { headers, cache: "no-store" }).catch(() => null);
  if (!response) throw new Problem(0, { detail: "The server cannot be reached." });
  if (!response.ok) throw await refusal(response, headers);
  return response;
}

/** @type {(path: string) => Promise<any>} */
export const fetchExport = async (path) => (await fetchAfresh(path)).json();

/** @type {(file: any, key?: string) => Promise<Line[]>} */
export async function checkFile(file, key) {
  const { checked, notChecked, failure } = await verifyExport(file, { key });
  /** @type {Line[]} */
  const lines = checked.map((finding) => ({ ...finding, state: "pass" }));
  if (!failure) return lines.concat(notChecked.map((finding) => ({ ...finding, state: "open" })));
  const where = failure.seq == null ? "" : `Entry ${failure.seq}: `;
  return [...lines, { state: "fail", name: failure.check, detail: where + failure.reason }];
}

/** @type {(path: string) => Promise<Line[]>} */
export async function askServer(path) {
  /** @type {{checks: {name: string, ok: boolean, detail: string}[], not_proved?: {code: string, detail: string}[]}} */
  const report = await get(path);
  return [
    ...report.checks.map(({ name, ok, detail }) => compared(name, ok, detail, detail)),
    ...(report.not_proved ?? []).map(
      ({ code, detail }) => /** @type {Line} */ ({ state: "limit", name: code, detail }),
    ),
  ];
}

/** @param {Line[]} lines */
export const anyFails = (lines) => lines.some(({ state }) => state === "fail");
