// The audit: what this browser could check for itself, beside what the server says.

import { get } from "../core/api.js";
import { lastReceipt } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { recall, remember } from "../core/storage.js";
import { sentence } from "../core/words.js";
import { verifyExport } from "../verify.js";
import { explain, loading, panel } from "./feedback.js";

const COMMITMENTS_KEPT = 200;

/** @type {() => Record<string, string>} */
const commitments = () => recall("commitments") ?? {};

/**
 * Notes the seed's commitment while a match runs, so that the server cannot swap it afterwards.
 * @param {Match} match
 */
export function witness({ id, seed_commitment }) {
  const earlier = Object.entries(commitments()).slice(-COMMITMENTS_KEPT);
  remember("commitments", { [id]: seed_commitment, ...Object.fromEntries(earlier) });
}

/** @typedef {{state: "pass" | "fail" | "open" | "limit", name: string, detail: string}} Line */

/** @type {(file: any, match?: Match) => Promise<Line[]>} */
async function checkHere(file, match) {
  const { checked, notChecked, failure } = await verifyExport(file);
  /** @type {Line[]} */
  const lines = checked.map((finding) => ({ ...finding, state: "pass" }));
  if (failure) {
    const where = failure.seq == null ? "" : `Entry ${failure.seq}: `;
    return [...lines, { state: "fail", name: failure.check, detail: where + failure.reason }];
  }
  /** @type {(name: string, holds: boolean, yes: string, no: string) => void} */
  const compare = (name, holds, yes, no) =>
    void lines.push({ name, state: holds ? "pass" : "fail", detail: holds ? yes : no });
  if (match) {
    const same = file.match.id === match.id && file.match.hash === match.hash;
    compare(
      "this page",
      same,
      "The file ends in the hash that this page was given.",
      "The file is not the match that this page was given.",
    );
    const receipt = lastReceipt(match.id);
    if (receipt) {
      /** @type {{hash: string, command: {signature?: string}}[]} */
      const entries = file.entries;
      const { seq, hash, signature } = receipt;
      const signed = !signature || entries.some((entry) => entry.command.signature === signature);
      compare(
        "receipt",
        entries[seq - 1]?.hash === hash && signed,
        "The file has this browser's last command, and all that came before it.",
        "The file lacks this browser's last command, or something before it has changed.",
      );
    }
    const seen = commitments()[match.id];
    const kept = seen === file.entries[0].events[0].seed_commitment;
    if (seen)
      compare(
        "commitment",
        kept,
        "The seed's commitment is the one that this browser saw during play.",
        "This browser saw another commitment during play.",
      );
  }
  return [
    ...lines,
    ...notChecked.map(({ name, detail }) => /** @type {Line} */ ({ state: "open", name, detail })),
  ];
}

/** @type {(path: string) => Promise<Line[]>} */
async function askServer(path) {
  /** @type {{checks: {name: string, ok: boolean, detail: string}[], not_proved?: {code: string, detail: string}[]}} */
  const report = await get(`${path}/audit`);
  return [
    ...report.checks.map(
      ({ name, ok, detail }) => /** @type {Line} */ ({ state: ok ? "pass" : "fail", name, detail }),
    ),
    ...(report.not_proved ?? []).map(
      ({ code, detail }) => /** @type {Line} */ ({ state: "limit", name: code, detail }),
    ),
  ];
}

/** @type {(error: unknown) => Line[]} */
const unavailable = (error) => [{ state: "open", name: "could not run", detail: explain(error) }];

const MARKS = {
  pass: ["✓", "Passed"],
  fail: ["✕", "Failed"],
  open: ["–", "Not checked"],
  limit: ["!", "Not proved"],
};

/** @param {Line[]} lines */
const findings = (lines) =>
  h(
    "ul.findings",
    lines.map(({ state, name, detail }) =>
      h(
        `li.${state}`,
        h("span.mark", { role: "img", "aria-label": MARKS[state][1] }, MARKS[state][0]),
        h("span", h("strong", sentence(name), state === "open" && " (not checked)"), detail),
      ),
    ),
  );

/** @type {(here: Line[], there: Line[]) => [Line["state"], string, string]} */
function verdict(here, there) {
  const has = (/** @type {Line[]} */ lines, /** @type {string} */ state) =>
    lines.some((line) => line.state === state);
  if (has([...here, ...there], "fail"))
    return [
      "fail",
      "This record does not hold",
      "A check failed. Keep the file: it is the evidence.",
    ];
  if (has(here, "pass") && has(there, "pass"))
    return [
      "pass",
      "This record holds",
      "Every check that was made has passed, here and on the server.",
    ];
  return ["open", "The audit is incomplete", "Some checks could not run. The lists below say why."];
}

/**
 * Starts an audit, and gives the element that will hold its report.
 * @param {string} path A match or a collection in the API.
 * @param {Match} [match]
 */
export function audit(path, match) {
  const element = h("div.audit", { "aria-live": "polite" }, loading("Recomputing every hash…"));
  const checking = get(`${path}/export`).then((file) => checkHere(file, match));
  Promise.all([checking.catch(unavailable), askServer(path).catch(unavailable)]).then(
    ([here, there]) => {
      const [state, title, text] = verdict(here, there);
      fill(
        element,
        h(
          `div.verdict.${state}`,
          h("span.mark", { "aria-hidden": true }, MARKS[state][0]),
          h("div", h("h2", title), h("p", text)),
        ),
        h(
          "div.columns",
          panel(
            "Checked in your browser",
            h("p.hint", "Worked out on this device, from the exported file."),
            findings(here),
          ),
          panel(
            "Checked by the server",
            h("p.hint", "The server's own word, which includes the rules."),
            findings(there.filter(({ state }) => state !== "limit")),
          ),
          panel(
            "What this does not prove",
            h(
              "p.hint",
              "This page also came from the server. To check without it, save the file and run ",
              h("code", "podium verify export.json"),
              ".",
            ),
            h("a.button", { href: `${path}/export`, download: "export.json" }, "Download the file"),
            findings(there.filter(({ state }) => state === "limit")),
          ),
        ),
      );
    },
  );
  return element;
}
