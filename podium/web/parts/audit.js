// An audit's report: the verdict, what was proved, and this browser's checks beside the server's.

import { anyFails, askServer, couldNot } from "../audit/lines.js";
import { note, seen } from "../audit/memory.js";
import { fill, h } from "../core/dom.js";
import { sentence } from "../core/words.js";
import { button, loading, panel } from "./feedback.js";

/** @typedef {import("../audit/lines.js").Line} Line */
/** @typedef {import("../audit/lines.js").Findings} Findings */

/**
 * Notes the seed's commitment while a match runs, so that the server cannot swap it afterwards.
 * @param {Match} match
 */
export function witness({ id, seed_commitment }) {
  if (!seen("commitments", id)) note("commitments", id, seed_commitment);
}

const MARKS = {
  pass: ["✓", "Passed"],
  fail: ["✕", "Failed"],
  open: ["–", "Not checked"],
  stuck: ["?", "Could not be checked"],
  limit: ["!", "Not proved"],
};
const ORDER = ["fail", "stuck", "pass", "open", "limit"];

/** @param {Line[]} lines */
const list = (lines) =>
  h(
    "ul.findings",
    lines
      .toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state))
      .map(({ state, name, detail, remedy }) =>
        h(
          `li.${state}`,
          h("span.mark", { role: "img", "aria-label": MARKS[state][1] }, MARKS[state][0]),
          h(
            "span",
            h(
              "strong",
              sentence(name),
              (state === "open" || state === "stuck") && " (not checked)",
            ),
            detail,
            remedy && h("span.row", remedy),
          ),
        ),
      ),
  );

/** @type {(lines: Line[]) => [Line["state"], string, string]} */
function verdict(lines) {
  const [failed, stuck] = ["fail", "stuck"].map((state) =>
    lines.find((line) => line.state === state),
  );
  if (failed)
    return ["fail", "This record does not hold", `${sentence(failed.name)}. ${failed.detail}`];
  if (stuck)
    return [
      "stuck",
      "The audit is incomplete",
      `No check failed, but one could not run. ${stuck.detail}`,
    ];
  return [
    "pass",
    "This record holds",
    "Every check that was made has passed, here and on the server.",
  ];
}

/** Saves the very file that was checked, which the server might not send again. @param {unknown} file */
function save(file) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(file)], { type: "application/json" }));
  h("a", { href, download: "export.json" }).click();
}

/** @type {(findings: Findings, there: Line[] | null) => Child} */
function report({ lines: here, file, proved }, there) {
  const all = [...here, ...(there ?? [])];
  const [state, title, text] = verdict(all);
  return [
    there || state === "fail"
      ? h(
          `div.verdict.${state}`,
          h("span.mark", { "aria-hidden": true }, MARKS[state][0]),
          h("div", h("h2", title), h("p", text)),
        )
      : loading("Waiting for the server's own checks…"),
    there &&
      proved &&
      !anyFails(all) &&
      h(
        "section.panel.proved",
        h("h2", state === "pass" ? "What was proved" : "What the file says"),
        proved,
      ),
    h(
      "div.columns",
      panel("Checked in your browser", h("p.hint", "Worked out on this device."), list(here)),
      !!there?.length &&
        panel(
          "Checked by the server",
          h("p.hint", "The server's own word, which includes the rules."),
          list(there.filter(({ state }) => state !== "limit")),
        ),
      file &&
        panel(
          state === "fail" ? "Keep the evidence" : "What this does not prove",
          h(
            "p.hint",
            "This page also came from the server. To check without it, save the file and run ",
            h("code", "podium verify export.json"),
            ".",
          ),
          h(
            "div.row",
            button("", "Save the file", () => save(file)),
          ),
          state !== "fail" && list(all.filter(({ state }) => state === "limit")),
        ),
    ),
  ];
}

/** Shows this browser's findings, and adds the server's when they come. @param {Findings} findings */
export function auditReport(findings) {
  const element = h("div.audit", { "aria-live": "polite" }, report(findings, null));
  (findings.path ? askServer(findings.path) : Promise.resolve([]))
    .catch((error) => [couldNot("the server's audit", error)])
    .then((there) => fill(element, report(findings, there)));
  return element;
}
